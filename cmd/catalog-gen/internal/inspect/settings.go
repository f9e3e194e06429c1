package inspect

import (
	"encoding/json"
	"strings"
)

// Settings holds the values of a document as JSON text, by dotted path. A map or a list is one value.
type Settings map[string]string

// Flatten gives the settings of a JSON document that has the fields f.
func (f Fields) Flatten(document json.RawMessage) (Settings, error) {
	settings := Settings{}
	return settings, f.flatten("", document, settings)
}

func (f Fields) flatten(prefix string, object json.RawMessage, into Settings) error {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(object, &values); err != nil {
		return err
	}
	for name, value := range values {
		path := prefix + name
		if strings.TrimPrefix(f[path], "*") != objectKind {
			into[path] = string(value)
		} else if err := f.flatten(path+".", value, into); err != nil {
			return err
		}
	}
	return nil
}

// Since gives the settings that are new or have changed. A true that has vanished has become
// false, which the encoder leaves out.
func (s Settings) Since(before Settings) Settings {
	changed := Settings{}
	for path, value := range s {
		if value != before[path] {
			changed[path] = value
		}
	}
	for path, value := range before {
		if _, kept := s[path]; !kept && value == "true" {
			changed[path] = "false"
		}
	}
	return changed
}
