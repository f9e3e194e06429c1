package effective

import (
	"encoding/binary"
	"hash/fnv"
	"io"

	"github.com/kubevet/kubevet/engine/internal/effective/setting"
)

// Digest is equal for components that have the same settings from the same
// places, and so the same findings, their peers aside.
func (c *Component) Digest() uint64 {
	hash := fnv.New64a()
	io.WriteString(hash, string(c.Name)+"\x00"+c.Launch.From.Path+"\x00"+c.Why)
	digest(hash, c.Root, make([]byte, 0, 128))
	return hash.Sum64()
}

func digest(hash io.Writer, s *setting.Setting, buffer []byte) {
	buffer = append(append(buffer[:0], s.Text...), 0, byte(s.Kind), byte(s.Sight))
	if s.Open {
		buffer = append(buffer, 1)
	}
	hash.Write(binary.AppendUvarint(buffer, uint64(s.Place().Start)))
	for _, key := range s.Keys() {
		io.WriteString(hash, key)
		digest(hash, s.Fields[key], buffer)
	}
	for _, item := range s.Items {
		digest(hash, item, buffer)
	}
	hash.Write([]byte{'}'})
}
