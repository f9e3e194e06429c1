package metadata

import (
	"errors"
	"fmt"

	"go.yaml.in/yaml/v4"
)

// Mapping parses a YAML document that must be a mapping. An error gives the file and line.
func Mapping(path, text string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
			return nil, fmt.Errorf("%s:%d: %s", path, max(syntax.Mark.Line, 1), syntax.Message)
		}
		return nil, fmt.Errorf("%s:1: %w", path, err)
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s:1: expected keys and values, such as title and level", path)
	}
	return document.Content[0], nil
}
