package eval

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

const standInPrefix = "an item of "

// standIn returns the unknown item that stands for any number of a collection's items.
func (r *Run) standIn(collection Value, at source.Span) Value {
	return r.present(standInPrefix+collection.describe(0), at)
}

// Items is the content of a list.
type Items struct {
	Values []Value
	// Open says that some unknown item stands for any number of items.
	Open bool
}

// Extend appends the items of a list, or one item that stands for those of an unknown value.
func (l *Items) Extend(r *Run, more Value) {
	if more.Kind != List {
		l.Values, l.Open = append(l.Values, r.standIn(more, more.Span())), true
		return
	}
	r.Spend(len(more.List.Values))
	l.Values, l.Open = append(l.Values, more.List.Values...), l.Open || more.List.Open
}

// Entry is a member of a map.
type Entry struct{ Key, Value Value }

// Members is the content of a map, in order of insertion. Keys are compared by
// their text. The methods that read accept nil.
type Members struct {
	// Open says that there may be more members.
	Open    bool
	entries []Entry
	index   map[string]int
	// supply, if set, gives the members that are not among the entries, and name is then what conditions call the map.
	supply Supply
	name   string
}

// Supply returns a member of a map that is too large to be written out. It reports false if the member is not known.
type Supply func(r *Run, key string, at source.Span) (Value, bool)

// NewSupplied returns an open map whose members are computed when [Run.Member] asks for them.
func NewSupplied(name string, at source.Span, supply Supply) Value {
	v := NewMap(at)
	v.Map.Open, v.Map.name, v.Map.supply = true, name, supply
	return v
}

// indexFrom is the size from which a map is worth an index.
const indexFrom = 16

// Entries returns the members, which must not be changed.
func (m *Members) Entries() []Entry {
	if m == nil {
		return nil
	}
	return m.entries
}

func (m *Members) find(key string) int {
	if m == nil || m.index == nil {
		return slices.IndexFunc(m.Entries(), func(e Entry) bool { return e.Key.String() == key })
	}
	return m.index[key] - 1
}

// Get returns the value of a key.
func (m *Members) Get(key string) (Value, bool) {
	if at := m.find(key); at >= 0 {
		return m.entries[at].Value, true
	}
	return Value{}, false
}

// Set adds or replaces a member. A key that is not known makes the map open.
func (m *Members) Set(key, value Value) {
	if at := m.find(key.String()); at >= 0 {
		m.entries[at] = Entry{key, value}
		return
	}
	m.Open = m.Open || !key.Known()
	m.entries = append(m.entries, Entry{key, value})
	if m.index != nil {
		m.index[key.String()] = len(m.entries)
	} else if len(m.entries) >= indexFrom {
		m.index = make(map[string]int)
		for i, entry := range m.entries {
			m.index[entry.Key.String()] = i + 1
		}
	}
}

// Delete removes a member.
func (m *Members) Delete(r *Run, key string) {
	entries := m.entries
	r.Spend(len(entries))
	m.entries, m.index = nil, nil
	for _, entry := range entries {
		if entry.Key.String() != key {
			m.Set(entry.Key, entry.Value)
		}
	}
}

// Update sets the members of another map. Anything unknown makes the map open.
func (m *Members) Update(r *Run, more Value) {
	m.Open = m.Open || more.Missing() || more.Open()
	r.Spend(len(more.Map.Entries()))
	m.entries = slices.Grow(m.entries, len(more.Map.Entries()))
	for _, entry := range more.Map.Entries() {
		m.Set(entry.Key, entry.Value)
	}
}

// Copy returns a list or map that can be changed without changing v. Members are shared.
func (r *Run) Copy(v Value) Value {
	original := v
	switch v.Kind {
	case List:
		v.List = &Items{}
		v.List.Extend(r, original)
	case Map:
		v.Map = &Members{}
		v.Map.Update(r, original)
	}
	return v
}

// Merge returns a map with the members of both, where patch wins. If deep, it
// merges the maps that both have under one key.
func (r *Run) Merge(base, patch Value, deep bool) Value {
	defer r.Enter(base.Span())()
	merged := NewMap(base.Span())
	merged.Map.Update(r, base)
	merged.Map.Update(r, patch)
	for _, entry := range patch.Map.Entries() {
		if old, _ := base.Map.Get(entry.Key.String()); deep && old.Kind == Map && entry.Value.Kind == Map {
			merged.Map.Set(entry.Key, r.Merge(old, entry.Value, true))
		}
	}
	return merged
}
