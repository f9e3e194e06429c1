package template

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Nodes returns the user's values by name. A single value is read as YAML, so
// that "false" and "[a, b]" mean what they would in a file.
func (v Vars) Nodes() map[string]*yaml.Node {
	nodes := map[string]*yaml.Node{}
	for _, file := range v.Files {
		documents, _ := yaml.Parse(file.Text())
		for _, document := range documents {
			for _, entry := range document.Members() {
				nodes[entry.Key.String()] = entry.Value
			}
		}
	}
	for name, value := range v.Values {
		text := source.Plain(value)
		node, err := yaml.ParseDocument(text)
		if err != nil || node == nil || node.Kind == yaml.Float || (node.Kind == yaml.Map || node.Kind == yaml.List) && !node.Flow {
			node = yaml.NewString(text)
		}
		nodes[name] = node
	}
	return nodes
}
