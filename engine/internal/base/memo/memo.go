// Package memo remembers computed values.
package memo

import "sync"

// Map computes each key's value once, and is safe for concurrent use. Its zero
// value is ready, so that nothing runs at start-up.
type Map[K comparable, V any] struct{ values sync.Map }

type entry[V any] struct {
	once  sync.Once
	value V
}

// Get returns the key's value. Callers that ask while it is being computed wait for it.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	stored, ok := m.values.Load(key)
	if !ok {
		stored, _ = m.values.LoadOrStore(key, new(entry[V]))
	}
	e, _ := stored.(*entry[V])
	e.once.Do(func() { e.value = compute() })
	return e.value
}
