package kustomize

import (
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// schema is the OpenAPI document that a kustomization names, which says how the lists of its own kinds are merged.
type schema struct {
	definitions map[string]*yaml.Node
	kinds       map[kindID]*yaml.Node
}

func newSchema(document *yaml.Node) *schema {
	s := &schema{definitions: map[string]*yaml.Node{}, kinds: map[kindID]*yaml.Node{}}
	for _, definition := range document.Get("definitions").Members() {
		s.definitions[definition.Key.String()] = definition.Value
		for _, kind := range definition.Value.Get("x-kubernetes-group-version-kind").Elements() {
			s.kinds[kindIn(kind)] = definition.Value
		}
	}
	return s
}

// lists returns the merged lists of a kind, as far as a patch has them. The schema may be nil.
func (s *schema) lists(kind kindID, patch *yaml.Node) yamlpatch.Lists {
	if s == nil || s.kinds[kind] == nil {
		return builtinLists(kind)
	}
	lists := yamlpatch.Lists{}
	s.collect(lists, s.kinds[kind], patch, "")
	return lists
}

func (s *schema) collect(lists yamlpatch.Lists, definition, value *yaml.Node, at string) {
	if reference := definition.Get("$ref"); reference != nil {
		definition = s.definitions[path.Base(reference.String())]
	}
	if definition == nil {
		return
	}
	if strings.Contains(definition.Get("x-kubernetes-patch-strategy").String(), "merge") {
		lists[at] = definition.Get("x-kubernetes-patch-merge-key").String()
	}
	for _, entry := range value.Members() {
		s.collect(lists, definition.Get("properties", entry.Key.String()), entry.Value, strings.TrimPrefix(at+"."+entry.Key.String(), "."))
	}
	for _, item := range value.Elements() {
		s.collect(lists, definition.Get("items"), item, at)
	}
}
