package talos

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file tells the documents of Talos from those of other programs.

// apiVersion is that of every document, and the version of the first kind.
const apiVersion = "v1alpha1"

// isFirstKind reports whether a document has no keys but those of the first kind, or one that a slip has moved to the top.
func isFirstKind(h frontend.Header) bool {
	if h.Kind != "" || h.APIVersion != "" || !h.Has("machine", "cluster") {
		return false
	}
	return h.Has("version") && h.Has("machine") || !slices.ContainsFunc(h.Keys, func(key string) bool {
		_, known := sections()[rootSection][key]
		return !known && key != "sops" && homeOf(key, rootSection) == "" && !strings.HasPrefix(key, "- ")
	})
}

// isComponentKind reports whether a document is a component's. KubeletConfig is also a kind of other projects, which have a group.
func isComponentKind(h frontend.Header) bool {
	return h.APIVersion == apiVersion && meantKind(h.Kind) != "" || h.Group() == "" && h.Kind != "KubeletConfig" && isKind(h.Kind) && !h.Has("spec")
}

// meantKind returns the kind that a name is, or has a slip in.
func meantKind(name string) string {
	if len(name) < len("KubeletConfig")-1 || name[0]|0x20 != 'k' {
		return ""
	}
	var names []string
	for _, k := range kinds() {
		names = append(names, k.name)
	}
	meant, _ := suggest.Within(1, name, names)
	return meant
}

// isRunTogether reports whether a document has the first kind's keys and another kind's header.
func isRunTogether(h frontend.Header) bool {
	return h.APIVersion == apiVersion && strings.HasSuffix(h.Kind, "Config") && h.Has("machine", "cluster")
}

func isOtherKind(h frontend.Header) bool { return h.APIVersion == apiVersion && h.Kind != "" }

// looksLikeFirstKind goes by the lines of a document that may not parse.
func looksLikeFirstKind(_ frontend.Header, content string) bool {
	var above keysAbove
	for line := range skim.ContentLines(content) {
		key, value, _ := skim.KeyOf(line)
		if key == "version" && value == apiVersion || above.pass(line, key) {
			return true
		}
	}
	return strings.HasPrefix(skim.FirstLine(content), "{")
}

// keysAbove is the top-level key and the component's section that a line follows.
type keysAbove struct{ top, section string }

// pass reports whether a line is a key of a component's section.
func (k *keysAbove) pass(line, key string) bool {
	switch {
	case line[0] != ' ' && line[0] != '\t':
		k.top, k.section = key, ""
	case sections()[k.top][key].form == sectionForm && key != "network":
		k.section = below(k.top, key)
	default:
		_, known := sections()[k.section][key]
		return known && key != "image" && key != "env" && key != "resources"
	}
	return false
}

// isConfiguration reports whether a document that has the first kind's keys is Talos's. Helm charts have values under cluster too.
func isConfiguration(file *model.File, node *yaml.Node) bool {
	if node.Get("version").String() == apiVersion {
		return true
	}
	var c census
	c.count(node, rootSection, 0)
	where := strings.ToLower(file.Path)
	isStray := func(entry yaml.Entry) bool { return homeOf(entry.Key.String(), rootSection) != "" }
	switch {
	case slices.ContainsFunc(node.Members(), isStray) && node.Get("machine") == nil && !node.Get("cluster").Is(yaml.Null):
		// A chart has its own apiServer or etcd beside cluster.
		return false
	case c.distinctive == 0 && c.known == 0:
		return false
	case file.Embedded && file.Ours, strings.Contains(where, "talos") && !strings.Contains(path.Base(where), "values"):
		return c.distinctive > 0 || c.known > c.foreign
	case strings.Contains(path.Base(where), "values"):
		return c.distinctive > 0 && c.foreign == 0 && node.Get("machine") != nil
	default:
		return c.distinctive > 0 && c.foreignSections == 0 && c.distinctive >= c.foreign
	}
}

// census counts the keys of a document.
type census struct {
	// known are those of machine and cluster that Talos has, and distinctive those of a component's section, or slips of them.
	known, distinctive int
	// foreign are all that are neither, and foreignSections those of them that lie right under machine or cluster.
	foreign, foreignSections int
}

func (c *census) count(node *yaml.Node, section string, depth int) {
	for _, entry := range node.Members() {
		key := entry.Key.String()
		if _, known := sections()[section][key]; !known && depth > 0 {
			key, _ = suggest.Within(2, key, slices.Sorted(maps.Keys(sections()[section])))
		}
		switch f, known := sections()[section][key]; {
		case !known && depth < 2 && homeOf(entry.Key.String(), section) != "":
			c.count(entry.Value, below(homeOf(entry.Key.String(), section), entry.Key.String()), 2)
		case depth == 0:
			c.count(entry.Value, key, 1)
		case !known:
			if c.foreign++; depth == 1 {
				c.foreignSections++
			}
		case depth == 1:
			if c.known++; f.form == sectionForm && key != "network" {
				c.count(entry.Value, below(section, key), 2)
			} else if key == "files" && len(entry.Value.Elements()) > 0 && entry.Value.Items[0].Get("op") != nil {
				c.distinctive++
			}
		case key == "image" && !entry.Value.Is(yaml.String) && !entry.Value.Is(yaml.Unknown):
			c.foreign++
		case key != "env" && key != "resources":
			c.distinctive++
		}
	}
}

// homeOf returns the section that a key belongs in, if it is a component's and stands in another.
func homeOf(key, section string) string {
	for _, home := range []string{"machine", "cluster"} {
		if home != section && sections()[home][key].form == sectionForm && key != "network" {
			return home
		}
	}
	return ""
}

// bears reports whether what stands at a path of the first kind may hold a setting of a component.
func bears(keys []string) bool {
	section := rootSection
	for _, key := range keys {
		f, known := sections()[section][key]
		if !known || f.form != sectionForm {
			return f.form != otherForm && key != "image" && key != "files" && (known || !isOuter(section) || section == rootSection)
		}
		section = below(section, key)
	}
	return true
}

// startsWithOperation matches the lines of a JSON patch. One that parses is a list, and has no header.
func startsWithOperation(h frontend.Header) bool {
	return len(h.Keys) > 0 && (h.Keys[0] == "- op" || h.Keys[0] == "- path")
}

func looksLikeOperations(_ frontend.Header, content string) bool {
	return signs.ContainsAny(content, pointers)
}

// isOperations reports whether a node is a JSON patch for Talos.
func isOperations(node *yaml.Node) bool {
	return yamlpatch.IsOperations(node) && !slices.ContainsFunc(node.Items, func(operation *yaml.Node) bool {
		steps := strings.Split(operation.Get("path").String(), "/")
		if len(steps) < 3 {
			return len(steps) < 2 || steps[0] != "" || sections()[rootSection][steps[1]] == field{}
		}
		return steps[0] != "" || steps[1] != "machine" && steps[1] != "cluster"
	})
}
