package regorule

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/storage"
)

// Past these sizes, a memo would cost more than it saves.
const (
	maxPaths   = 256
	maxEntries = 1024
)

// memo remembers a rule's findings by the parts of the input that it read. A rule is a pure function,
// and the machines of a fleet differ in few settings, so most evaluations are repeats.
type memo struct {
	mutex sync.RWMutex
	// paths covers every read of the evaluations in entries.
	paths   []storage.Path
	entries map[[sha256.Size]byte][]any
}

func (m *memo) find(input map[string]any) ([]any, bool) {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	if len(m.entries) == 0 {
		return nil, false
	}
	findings, ok := m.entries[digest(input, m.paths)]
	return findings, ok
}

func (m *memo) add(input map[string]any, read []storage.Path, findings []any) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, path := range read {
		if slices.ContainsFunc(m.paths, path.HasPrefix) {
			continue
		}
		if len(m.paths) == maxPaths {
			return
		}
		m.paths, m.entries = append(m.paths, path), nil
	}
	if m.entries == nil || len(m.entries) == maxEntries {
		m.entries = map[[sha256.Size]byte][]any{}
	}
	m.entries[digest(input, m.paths)] = findings
}

func digest(input map[string]any, paths []storage.Path) [sha256.Size]byte {
	data := make([]byte, 0, 1024)
	for _, path := range paths {
		if value, ok := lookup(input, path); ok {
			data = appendValue(data, value)
		} else {
			data = append(data, '-')
		}
	}
	return sha256.Sum256(data)
}

// appendValue writes a plain value so that no other gives the same bytes, or starts with them.
func appendValue(data []byte, value any) []byte {
	head := func(tag byte, n uint64) []byte { return binary.AppendUvarint(append(data, tag), n) }
	switch value := value.(type) {
	case bool:
		if value {
			return append(data, 't')
		}
		return append(data, 'f')
	case int64:
		return head('i', uint64(value))
	case float64:
		return head('.', math.Float64bits(value))
	case string:
		return append(head('"', uint64(len(value))), value...)
	case []any:
		data = head('[', uint64(len(value)))
		for _, item := range value {
			data = appendValue(data, item)
		}
		return data
	case map[string]any:
		data = head('{', uint64(len(value)))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			data = appendValue(appendValue(data, key), value[key])
		}
		return data
	default:
		return append(data, 'n')
	}
}
