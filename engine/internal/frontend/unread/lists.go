package unread

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/braces"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// list is flags or gates that are spelt out together.
type list struct {
	holds  content
	args   []model.Arg
	config []model.Document
	// names are those of its flags or gates that are known in full.
	names []string
	// spelling is nil if it has flags as the component takes them.
	spelling *model.Spelling
}

// lists checks what a key of flags or gates holds.
func (s *search) lists(entry yaml.Entry, holds content, p place) {
	if p.form != nil && isGiven(entry.Value, p) {
		s.note(&s.list, entry.Key, p, holds)
	}
	var visit func(node *yaml.Node, p place, whole bool)
	visit = func(node *yaml.Node, p place, whole bool) {
		p.conditional = p.conditional || s.conditional[node]
		var l list
		if holds == gates {
			l = s.gatesIn(node, p.component)
		} else {
			l = s.flagsIn(node, entry.Key.String(), p, whole)
		}
		switch l.evidence(entry.Key.String(), p, whole) {
		case checkable:
			s.launch(entry.Key, l, p)
			fallthrough
		case evident:
			s.note(&s.list, entry.Key, p, holds)
		case doubtful:
		}
		for _, item := range node.Elements() {
			if !node.Is(yaml.List) || item.Is(yaml.Unknown) || item.Is(yaml.List) {
				visit(item, p, false)
			}
		}
	}
	visit(entry.Value, p, true)
}

// flagsIn reads a command line, a list or a map. If that is not the key's whole value, something else may be done to it.
func (s *search) flagsIn(node *yaml.Node, key string, p place, whole bool) list {
	l := list{holds: flags}
	if words := s.wordsIn(node, p); slices.ContainsFunc(words, isFlag) {
		if !whole && !isFlag(words[0]) && !source.StartsWithHole(words[0].String()) {
			return l
		}
		if l.args = model.Args(words); !whole {
			l.args = append(l.args, distribution.MoreFlags("more"))
		}
	} else if whole || node.Is(yaml.Map) {
		var part distribution.Part
		part.FlagMap(key, s.withoutPlaceholders(pairsIn(node, "name", "value"), p))
		l.args, l.spelling = part.Flags, &model.Spelling{List: key}
	}
	for _, arg := range l.args {
		if name, _, _ := arg.Cut("="); isFlag(name) && name.Known() {
			l.names = append(l.names, strings.TrimPrefix(name.String(), "--"))
		}
	}
	return l
}

func isFlag(word source.Text) bool {
	return len(word.String()) > 2 && strings.HasPrefix(word.String(), "--")
}

func isGate(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// wordsIn returns the words of a string or a list.
func (s *search) wordsIn(node *yaml.Node, p place) (words []source.Text) {
	if node.Is(yaml.String) {
		return shell.Words(s.known(node.Value, p))
	}
	if !node.Is(yaml.List) {
		return nil
	}
	for _, item := range node.Items {
		name, _, _ := strings.Cut(item.String(), "=")
		switch {
		case item.String() == "" && !item.Is(yaml.String):
			words = append(words, source.Hole("item", item.Span()))
		case p.language == braces.Nix && (isFlag(item.Value) || len(words) == 0), isFlag(item.Value) && strings.Contains(name, " "):
			// NixOS joins the items into one line. Of other programs it is not known.
			words = append(words, shell.Words(s.known(item.Value, p))...)
		default:
			words = append(words, unlessQuoted(s.known(item.Value, p)))
		}
	}
	return words
}

// unlessQuoted makes a hole of a value that has quotes, which a shell may yet take off.
func unlessQuoted(word source.Text) source.Text {
	if !strings.ContainsAny(word.String(), `"'\`) {
		return word
	}
	if name, value, _ := word.Cut("="); isFlag(name) && !strings.ContainsAny(name.String(), `"'\`) {
		return source.Concat(word.Slice(0, name.Len()+len("=")), source.Hole("value", value.Span()))
	}
	return source.Hole("item", word.Span())
}

// known returns a string with holes for its placeholders, which YAML has already.
func (s *search) known(text source.Text, p place) source.Text {
	if p.language == nil {
		return text
	}
	return s.Placeholders.Replace(text, placeholder.Data)
}

func (s *search) withoutPlaceholders(pairs *yaml.Node, p place) *yaml.Node {
	for i, entry := range pairs.Entries {
		switch {
		case entry.Value.Is(yaml.String):
			pairs.Entries[i].Value = yaml.NewString(s.known(entry.Value.Value, p))
		case entry.Value.String() == "" && !entry.Value.Is(yaml.List):
			pairs.Entries[i].Value = yaml.NewUnknown(entry.Key.Span())
		}
	}
	return pairs
}

// pairsIn returns a new map of the names and values in a map, or in a list of name=value, of gates, or of maps with two such keys.
func pairsIn(node *yaml.Node, nameKey, valueKey string) *yaml.Node {
	pairs := &yaml.Node{Kind: yaml.Map}
	add := func(name source.Text, value *yaml.Node) {
		if name = name.TrimSpace(); isFlag(name) {
			name = name.From(len("--"))
		}
		if name.Len() > 0 && name.Known() && !strings.ContainsAny(name.String(), " /#") && name.String()[0] != '-' && name.String()[0] != '_' {
			pairs.Entries = append(pairs.Entries, yaml.Entry{Key: name, Value: value})
		}
	}
	for _, entry := range node.Members() {
		add(entry.Key, entry.Value)
	}
	if !node.Is(yaml.List) {
		return pairs
	}
	for _, item := range node.Items {
		if name, value, assigns := item.Text().Cut("="); assigns {
			add(name, yaml.NewString(value))
		} else if item.Is(yaml.Map) {
			add(item.Get(nameKey).Text(), item.Get(valueKey))
		} else if isGate(name.String()) {
			add(name, nil)
		}
	}
	return pairs
}

// gatesIn reads a map, a list, or a string with commas. It gives the field that they stand for if the component has one, and else the flag.
func (s *search) gatesIn(node *yaml.Node, component catalog.Component) list {
	if node.Is(yaml.String) {
		items := &yaml.Node{Kind: yaml.List}
		for _, item := range node.Value.Split(",") {
			items.Items = append(items.Items, yaml.NewString(item))
		}
		node = items
	}
	l, field := list{holds: gates}, &yaml.Node{Kind: yaml.Map, Open: true}
	var items []source.Text
	for _, entry := range pairsIn(node, "name", "enabled").Entries {
		if !isGate(entry.Key.String()) || entry.Value.Is(yaml.Map) {
			continue
		}
		setting := yaml.NewUnknown(entry.Key.Span())
		if text := entry.Value.String(); text == "true" || text == "false" {
			setting = &yaml.Node{Kind: yaml.Bool, Value: entry.Value.Value, Raw: entry.Value.Raw}
		}
		items = append(items, source.Concat(entry.Key, source.Plain("="), setting.Value))
		l.names, field.Entries = append(l.names, entry.Key.String()), append(field.Entries, yaml.Entry{Key: entry.Key, Value: setting})
	}
	if component.Descriptor().Role == catalog.NodeDaemon {
		fields := yaml.Nest(field, "featureGates")
		fields.Open = true
		l.config = distribution.Fields(component, fields, s.file, model.Decoder{})
	} else {
		l.args = []model.Arg{{Text: model.FlagWord(source.Plain("feature-gates"), source.Join(items, ","))}}
	}
	return l
}
