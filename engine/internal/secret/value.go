package secret

import (
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/source"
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
	case suspect(name).hides(fmt.Sprint(value)), isText && slices.ContainsFunc(from, func(file *source.File) bool { return m.of(file).parts.words[text] }):
		return Mask
	case isText:
		return m.Text(text, from...)
	}
	return value
}
