package secret

import (
	"fmt"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Value returns a masked copy of a value of the rule input, which has a name
// and comes from some files.
func (m *Masker) Value(name string, value any, from ...*source.File) any {
	switch value := value.(type) {
	case nil, bool:
		return value
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = m.Value(name, item, from...)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			name := key
			if label, ok := value["name"].(string); ok && key == "value" {
				name = label
			}
			fields[m.Text(key)] = m.Value(name, field, from...)
		}
		return fields
	}
	text, isText := value.(string)
	switch {
	case suspect(name).hides(fmt.Sprint(value)):
		return Mask
	case isText:
		return m.Derived(text, from...)
	}
	return value
}

// Derived masks a text that was assembled from the words of some files, and so may hold any part of their secrets.
func (m *Masker) Derived(text string, from ...*source.File) string {
	found := m.inText(text, from)
	for _, file := range from {
		found = append(found, m.withoutPublicWords(text, m.of(file).parts.alone(text), file)...)
	}
	return maskRanges(text, merged(found), byteRange{0, len(text)})
}
