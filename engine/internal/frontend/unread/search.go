package unread

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/braces"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// search looks through one file for what sets a component's flags or gates.
type search struct {
	*frontend.Reader
	file *model.File
	// onlyNamed says that another front end reads the document, which leaves only the forms that have names.
	onlyNamed bool
	// conditional is that of [braces.Outline].
	conditional map[*yaml.Node]bool
	// meanings holds those of the keys so far.
	meanings map[string]meaning
	// list and setting are the first signs of each sort. A list shows more plainly what the file does.
	list, setting sign
	launches      int
}

// place is what the keys and objects around a value say of it.
type place struct {
	// language is nil in YAML.
	language *braces.Language
	keys     []string
	object   object
	// form is set as long as each key since its map has named a component, or nothing.
	form    *form
	version source.Text
	// component is the one that the value is about, and subject the text that says so.
	component catalog.Component
	subject   source.Text
	// byAlias says that other programs have a part of that name too.
	byAlias     bool
	conditional bool
	// inValues says that the value is handed to a chart, and ofCluster that the keys beside its own are those of a control plane.
	inValues, ofCluster bool
}

// object is the nearest map that has a kind.
type object struct {
	node        *yaml.Node
	group, kind string
	// depth counts the keys on the way to it.
	depth int
}

// anyGroup is the group of an object whose apiVersion is computed, or comes from a schema.
const anyGroup = "*"

func (s *search) code(language *braces.Language, text source.Text) {
	outer := s.conditional
	outline := language.Scan(text)
	if s.conditional = outline.Conditional; outline.TooDeep {
		s.Unevaluated(text.Slice(0, 1).Span(), fmt.Sprintf("it names a component, and nests deeper than %d levels", braces.MaxDepth))
	}
	s.value(outline.Root, place{language: language})
	s.conditional = outer
}

func (s *search) value(node *yaml.Node, p place) {
	p.conditional = p.conditional || s.conditional[node]
	switch kind := node.Get("kind"); {
	case node.Is(yaml.String):
		s.text(node.Value, p)
	case kind.String() == "CustomResourceDefinition":
		return
	case kind.Is(yaml.String):
		p.object = object{node, groupOf(node, p), kind.String(), len(p.keys)}
		p = entered(p, node, kind.Value, true)
	}
	if p.inValues && p.form == nil {
		p = p.amongValues(node)
	}
	s.command(node, p)
	for _, entry := range node.Members() {
		s.entry(entry, p)
	}
	for _, item := range node.Elements() {
		s.value(item, p)
	}
}

func groupOf(node *yaml.Node, p place) string {
	apiVersion := node.Get("apiVersion")
	if apiVersion == nil && p.language != nil || !apiVersion.Text().Known() {
		return anyGroup
	}
	return signs.GroupOf(apiVersion.String())
}

// entered returns the place inside a form's map, if a node is one: as an object itself, or else by its path.
func entered(p place, node *yaml.Node, subject source.Text, asObject bool) place {
	for _, f := range forms() {
		if (len(f.path) == 0) == asObject && f.isAt(p) {
			p.form, p.component, p.subject, p.byAlias, p.version = f, f.component, subject, false, f.versionIn(node, p.object.node)
		}
	}
	return p
}

func (s *search) meaningOf(key source.Text) meaning {
	m, known := s.meanings[key.String()]
	if !known && key.Known() {
		m = meaningOf(key.String())
		s.meanings[key.String()] = m
	}
	return m
}

func (s *search) entry(entry yaml.Entry, outer place) {
	key, m := entry.Key.String(), s.meaningOf(entry.Key)
	if outer.language == braces.Nix && len(outer.keys) == 0 && key == "options" {
		// A module declares its options there.
		return
	}
	if outer.form != nil && outer.form.isSetting(key, outer.component != "") && isGiven(entry.Value, outer) {
		s.note(&s.setting, outer.subject, outer, anything)
	}
	p := outer.below(entry.Key, m)
	if outer.language == nil && !outer.inValues && (outer.object.kind == "" || slices.Contains(releaseKinds, outer.object.kind)) {
		if p.inValues = slices.Contains(valuesKeys, key); slices.Contains(parameterKeys, key) {
			s.value(parametersIn(entry.Value), place{conditional: p.conditional, inValues: true})
		}
	}
	p = entered(p, entry.Value, entry.Key, false)
	if m.holds != anything && p.component != "" {
		s.lists(entry, m.holds, p)
	} else if m.holds != anything && m.inherits {
		// The components may stand below the key too.
		for _, inner := range entry.Value.Members() {
			if named := s.meaningOf(inner.Key); named.component != "" && named.holds == anything {
				s.lists(inner, m.holds, p.below(inner.Key, named))
			}
		}
	}
	if m.holds != anything {
		p.form, p.component = nil, ""
	}
	s.value(entry.Value, p)
}

// below returns the place of a key's value.
func (p place) below(key source.Text, m meaning) place {
	p.keys = append(p.keys, key.String())
	switch {
	case m.component != "" && (p.component == "" || p.form != nil && p.component == p.form.component && !p.component.Descriptor().IsDaemon()):
		p.component, p.subject, p.byAlias = m.component, key, m.byAlias && p.form == nil
	case m.component != "" && !m.byAlias:
		p.form, p.component, p.subject, p.byAlias = nil, m.component, key, false
	case !m.inherits:
		p.form, p.component = nil, ""
	}
	return p
}

// isGiven reports whether a value sets anything. In CUE, one without a literal is likely a type.
func isGiven(node *yaml.Node, p place) bool {
	switch {
	case node == nil || node.Kind == yaml.Null:
		return false
	case node.Kind == yaml.Unknown && p.language != braces.CUE, node.Kind != yaml.Unknown && node.String() != "":
		return true
	}
	return slices.ContainsFunc(node.Entries, func(entry yaml.Entry) bool { return isGiven(entry.Value, p) }) ||
		slices.ContainsFunc(node.Items, func(item *yaml.Node) bool { return isGiven(item, p) })
}

// text looks into a string that is a file of its own.
func (s *search) text(text source.Text, p place) {
	switch content := text.String(); {
	case isBottlerocket(content) && p.language != braces.TOML:
		s.code(braces.TOML, text)
	case len(p.keys) > 0 && slices.Contains(valuesKeys, p.keys[len(p.keys)-1]) && strings.Contains(content, "\n"):
		s.Deeper(text.Span(), func() {
			if values, err := yaml.ParseDocument(s.known(text, p)); err == nil {
				s.value(values, place{conditional: p.conditional, inValues: true})
			}
		})
	case p.language != nil && s.holdsFile(content):
		line, _, _ := text.TrimSpace().Cut("\n")
		p.component = cmp.Or(signs.ShownLaunch(content), p.component)
		s.note(&s.setting, line.TrimSpace(), p, anything)
	}
}

// holdsFile reports whether a string is a component's document, unit or env file.
func (s *search) holdsFile(content string) bool {
	return strings.Contains(content, "\n") && s.ShowsConfiguration(content) ||
		strings.Contains(content, "--") && signs.ContainsAny(content, []string{"ExecStart=", "_ARGS="}) && signs.ShowsLaunch(content)
}
