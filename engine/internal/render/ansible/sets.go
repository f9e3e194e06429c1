package ansible

import (
	"slices"
	"sync"
)

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

func fromLast[T any](items []T, look func(T) bool) bool {
	for _, item := range slices.Backward(items) {
		if look(item) {
			return true
		}
	}
	return false
}

// marks is a set that is safe for concurrent use.
type marks[T comparable] struct{ set sync.Map }

func (m *marks[T]) has(item T) bool {
	_, found := m.set.Load(item)
	return found
}

func (m *marks[T]) add(item T) {
	if !m.has(item) {
		m.set.Store(item, nil)
	}
}
