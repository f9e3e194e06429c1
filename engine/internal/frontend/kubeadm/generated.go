package kubeadm

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// values are the fields of a document that kubeadm generates, by dotted path.
type values map[string]*yaml.Node

func text(value string) *yaml.Node { return yaml.NewString(source.Plain(value)) }

// around returns the user's document of a kind between the fields that kubeadm
// fills in if they are unset, and those that it sets regardless.
func (r run) around(kind string, filled, forced values) []model.Document {
	documents := []model.Document{filled.document(kind)}
	if own, ok := r.document(kind); ok {
		documents = append(documents, own)
	}
	return append(documents, forced.document(kind))
}

func (v values) document(kind string) model.Document {
	return model.Document{Kind: kind, Node: v.node(), Partial: true}
}

func (v values) node() *yaml.Node {
	root := &yaml.Node{Kind: yaml.Map}
	for _, path := range slices.Sorted(maps.Keys(v)) {
		root = yaml.Merge(root, yaml.Nest(v[path], strings.Split(path, ".")...))
	}
	return root
}
