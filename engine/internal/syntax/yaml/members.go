package yaml

import "slices"

// minIndexedKeys is the size from which a map's keys are worth an index.
const minIndexedKeys = 32

// members collects the entries of a map, one for each key.
type members struct {
	entries []Entry
	index   map[string]int
	// inherited marks the entries that come from a merge key (<<). Overriding one does not count as a duplicate key.
	inherited map[int]bool
}

func (m *members) find(key string) int {
	if len(m.entries) < minIndexedKeys {
		return slices.IndexFunc(m.entries, func(e Entry) bool { return e.Key.String() == key })
	}
	if m.index == nil {
		m.index = map[string]int{}
	}
	for i := len(m.index); i < len(m.entries); i++ {
		m.index[m.entries[i].Key.String()] = i
	}
	if at, ok := m.index[key]; ok {
		return at
	}
	return -1
}

// write adds an entry that the map itself holds.
func (m *members) write(entry Entry) {
	at := m.find(entry.Key.String())
	if at >= 0 && !m.inherited[at] {
		entry.Shadowed = m.entries[at].Shadowed
		entry.Shadowed = append(entry.Shadowed, m.entries[at].Key)
	}
	entry.Merged = at >= 0 && (m.inherited[at] || m.entries[at].Merged)
	delete(m.inherited, m.put(at, entry))
}

// writes reports whether the map itself holds a key.
func (m *members) writes(key string) bool {
	at := m.find(key)
	return at >= 0 && !m.inherited[at]
}

// inherit adds an entry of a merged map.
func (m *members) inherit(entry Entry) {
	if m.inherited == nil {
		m.inherited = map[int]bool{}
	}
	at := m.find(entry.Key.String())
	entry.Merged = entry.Merged || at >= 0
	m.inherited[m.put(at, entry)] = true
}

// put replaces the entry at a position, or appends if that is negative. It returns the position.
func (m *members) put(at int, entry Entry) int {
	if at < 0 {
		m.entries = append(m.entries, entry)
		return len(m.entries) - 1
	}
	m.entries[at] = entry
	return at
}
