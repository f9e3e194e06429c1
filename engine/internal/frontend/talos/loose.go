package talos

import (
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// This file finds the patches that may be applied to a machine although nothing in the tree says so.

// looseSettings counts, for each folder, the patches below it that no known configuration takes, by what they set.
type looseSettings map[looseKey]int

type looseKey struct {
	folder string
	topic
}

// topic is a key of a component's section. The key "settings" stands for those of its flags and its documents.
type topic struct {
	component catalog.Component
	key       string
}

func looseIn(recipes []*recipe) looseSettings {
	loose := looseSettings{}
	for _, r := range recipes {
		for _, t := range r.looseTopics() {
			for folder := path.Dir(r.from.Path); ; folder = path.Dir(folder) {
				if loose[looseKey{folder, t}]++; folder == "." || folder == "/" {
					break
				}
			}
		}
	}
	return loose
}

// near returns a test of whether another patch, within two folders above a recipe's file, is about a topic.
func (l looseSettings) near(r *recipe) func(topic) bool {
	folder, own := path.Dir(path.Dir(r.from.Path)), map[topic]int{}
	for _, t := range r.looseTopics() {
		own[t]++
	}
	return func(t topic) bool { return !r.isWhole && l[looseKey{folder, t}] > own[t] }
}

func (r *recipe) looseTopics() (topics []topic) {
	if r.base != unknownBase {
		return nil
	}
	for _, l := range r.layers {
		for _, node := range l.nodes {
			topics = append(topics, topicsOf(node)...)
		}
	}
	return topics
}

func topicsOf(node *yaml.Node) (topics []topic) {
	if node.Get("kind").String() == admissionKind {
		return []topic{{catalog.APIServer, admissionKey}}
	}
	for _, s := range settings {
		var keys []string
		section, _ := entryAt(node, s.section)
		if node.Get("kind").String() == s.kind && s.kind != "" {
			section.Value = node
		}
		for _, entry := range section.Value.Members() {
			keys = append(keys, entry.Key.String())
		}
		for _, operation := range node.Elements() {
			if steps := yamlpatch.Steps(operation); len(steps) >= 2 && strings.HasSuffix(s.section, "."+steps[1].String()) {
				keys = append(keys, steps[min(2, len(steps)-1)].String())
			}
		}
		for _, key := range keys {
			if f := sections()[s.section][key].form; f == argsForm || f == freeForm || key == "config" {
				key = "settings"
			}
			topics = append(topics, topic{s.component, key})
		}
	}
	return topics
}
