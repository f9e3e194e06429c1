package effective

import (
	"encoding/binary"
	"hash/maphash"

	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

var digestSeed = maphash.MakeSeed()

// Digest is equal for components that have the same settings from the same
// places, and so the same findings, their peers aside. It differs between runs.
func (c *Component) Digest() uint64 {
	return maphash.Bytes(digestSeed, appendSetting([]byte(string(c.Name)+"\x00"+c.Launch.From.Path+"\x00"+c.Why), c.Root))
}

func appendSetting(data []byte, s *setting.Setting) []byte {
	data = append(append(data, s.Text...), 0, byte(s.Kind), byte(s.Certainty))
	if s.Open {
		data = append(data, 1)
	}
	data = binary.AppendUvarint(data, uint64(s.Place().Start))
	for _, key := range s.Keys() {
		data = appendSetting(append(data, key...), s.Fields[key])
	}
	for _, item := range s.Items {
		data = appendSetting(data, item)
	}
	return append(data, '}')
}
