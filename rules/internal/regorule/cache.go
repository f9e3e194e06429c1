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

// Past these sizes, the cache would cost more than it saves.
const (
	maxPaths   = 256
	maxEntries = 1024
)

// findingsCache remembers a rule's findings by the parts of the input that it read. A rule is a pure function,
// and the machines of a fleet differ in few settings, so most evaluations are repeats.
type findingsCache struct {
	mutex sync.RWMutex
	// paths has all that the cached evaluations read. Keys are made from it, so a new path empties the cache.
	paths   []storage.Path
	entries map[[sha256.Size]byte][]any
}

func (c *findingsCache) find(input map[string]any) ([]any, bool) {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	if len(c.entries) == 0 {
		return nil, false
	}
	findings, ok := c.entries[cacheKey(input, c.paths)]
	return findings, ok
}

func (c *findingsCache) add(input map[string]any, read []storage.Path, findings []any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, path := range read {
		if slices.ContainsFunc(c.paths, path.HasPrefix) {
			continue
		}
		if len(c.paths) == maxPaths {
			return
		}
		c.paths, c.entries = append(c.paths, path), nil
	}
	if c.entries == nil || len(c.entries) == maxEntries {
		c.entries = map[[sha256.Size]byte][]any{}
	}
	c.entries[cacheKey(input, c.paths)] = findings
}

func cacheKey(input map[string]any, paths []storage.Path) [sha256.Size]byte {
	buffer, _ := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	data := (*buffer)[:0]
	for _, path := range paths {
		if value, ok := lookup(input, path); ok {
			data = appendValue(data, value)
		} else {
			data = append(data, '-')
		}
	}
	*buffer = data
	return sha256.Sum256(data)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// appendValue encodes a plain value. No encoding is a prefix of another, so a sequence of them is unambiguous.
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
		keys := slices.AppendSeq(make([]string, 0, len(value)), maps.Keys(value))
		slices.Sort(keys)
		for _, key := range keys {
			data = appendValue(append(head('"', uint64(len(key))), key...), value[key])
		}
		return data
	default:
		return append(data, 'n')
	}
}
