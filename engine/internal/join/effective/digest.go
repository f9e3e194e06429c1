package effective

import (
	"hash/maphash"

	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

var digestSeed = maphash.MakeSeed()

// Digest is equal for components that have the same settings from the same
// places, and so the same findings, their peers aside. It differs between runs.
func (c *Component) Digest() uint64 {
	return mix(mix(mix(digestOf(c.Root), string(c.Name)), c.Launch.From.Path), c.Why)
}

func mix(sum uint64, text string) uint64 {
	return maphash.Comparable(digestSeed, [2]uint64{sum, maphash.String(digestSeed, text)})
}

func digestOf(s *setting.Setting) uint64 {
	var open, fields, items uint64
	if s.Open {
		open = 1
	}
	for key, field := range s.Fields {
		// A sum is the same in any order.
		fields += mix(digestOf(field), key)
	}
	for _, item := range s.Items {
		items = maphash.Comparable(digestSeed, [2]uint64{items, digestOf(item)})
	}
	return mix(maphash.Comparable(digestSeed, [6]uint64{uint64(s.Kind), uint64(s.Certainty), open, uint64(s.Place().Start), fields, items}), s.Text)
}
