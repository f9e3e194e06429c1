package helm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// layer is some of the values that a release is given.
type layer interface {
	// apply lays them over those before.
	apply(s *session, values eval.Value)
}

// valuesFile is the path of a file in the tree.
type valuesFile string

func (l valuesFile) apply(s *session, values eval.Value) {
	s.overlay(values, s.valuesIn(s.document(string(l))))
}

// inlineValues stand in the document that describes the release.
type inlineValues struct {
	node  *yaml.Node
	fault *source.Error
}

// inline takes a map, or a string that holds one.
func inline(node *yaml.Node) inlineValues {
	if !node.Is(yaml.String) {
		return inlineValues{node: node}
	}
	values, fault := parseValues(node.Value)
	return inlineValues{values, fault}
}

func (l inlineValues) apply(s *session, values eval.Value) {
	s.overlay(values, s.valuesIn(l.node, l.fault))
}

// hiddenValues are not in the tree, or are encrypted. They are taken to change nothing, but an error stands only if it
// is also there with the earlier values and the defaults unknown.
type hiddenValues struct{ source *eval.Alternatives }

func hidden(name source.Text) hiddenValues {
	return hiddenValues{eval.NewAlternatives([]eval.Alternative{{Name: source.Display(name.String()), At: name.Span()}})}
}

func (l hiddenValues) apply(s *session, values eval.Value) {
	if _, applies := s.Pick(l.source); applies {
		*values.Map = eval.Members{Open: true}
	}
}

// fileLayer returns the values in a file, which a text names.
func (s *shelf) fileLayer(name string, written source.Text) layer {
	if content := s.content(name); !template.Has(s.tree, name) || source.IsSealed(content) {
		return hidden(written)
	}
	return valuesFile(name)
}

// setting is one name and value of --set.
type setting struct {
	name, value source.Text
	// isString says that the value is not read as a number, a Boolean or null.
	isString bool
}

// settings reads the argument of --set.
func settings(text source.Text, isString bool) (layers []layer) {
	for _, item := range splitUnescaped(text, ',') {
		if name, value, assigns := item.Cut("="); assigns {
			layers = append(layers, setting{name, value, isString})
		}
	}
	return layers
}

// splitUnescaped cuts a text at each separator that is outside braces, and takes out the backslashes that keep others.
func splitUnescaped(text source.Text, separator byte) (parts []source.Text) {
	var part source.Text
	s, start, inBraces := text.String(), 0, false
	for i := range len(s) {
		switch {
		case s[i] == '{' || s[i] == '}':
			inBraces = s[i] == '{'
		case s[i] != separator || inBraces:
		case i > 0 && s[i-1] == '\\':
			part, start = source.Concat(part, text.Slice(start, i-1)), i
		default:
			parts, part, start = append(parts, source.Concat(part, text.Slice(start, i))), source.Text{}, i+1
		}
	}
	return append(parts, source.Concat(part, text.From(start)))
}

func (l setting) apply(s *session, values eval.Value) {
	s.ReadAt(l.name.Span())
	s.put(values, splitUnescaped(l.name, '.'), l.typed(s, l.value))
}

func (l setting) typed(s *session, text source.Text) eval.Value {
	n, err := strconv.ParseInt(text.String(), 10, 64)
	switch word := strings.ToLower(text.String()); {
	case strings.Contains(word, "$") || strings.Contains(word, "{{") || !text.Known():
		return s.Unknown(l.name.String(), text.Span())
	case strings.HasPrefix(word, "{") && strings.HasSuffix(word, "}"):
		list := eval.NewList(nil, text.Span())
		for _, item := range splitUnescaped(text.Slice(1, text.Len()-1), ',') {
			list.List.Values = append(list.List.Values, s.text(item))
		}
		return list
	case l.isString:
	case word == "true" || word == "false":
		return eval.NewBool(word == "true", text.Span())
	case word == "null":
		return eval.NewNull(text.Span())
	case err == nil && (word[0] != '0' || word == "0"):
		return eval.NewInt(n, text.Span())
	}
	return s.text(text)
}

// put sets the value at a path of keys, each of which may end in an index.
func (s *session) put(into eval.Value, keys []source.Text, v eval.Value) {
	defer s.Enter(keys[0].Span())()
	below := func(old eval.Value) eval.Value {
		if len(keys) == 1 {
			return v
		}
		if old.Kind != eval.Map {
			old = eval.NewMap(keys[0].Span())
		}
		s.put(old, keys[1:], v)
		return old
	}
	key, index, isItem := keys[0].Cut("[")
	old, _ := into.Map.Get(key.String())
	n, err := strconv.Atoi(strings.TrimSuffix(index.String(), "]"))
	if !isItem || err != nil || n < 0 {
		into.Map.Set(eval.NewString(key), below(old))
		return
	}
	s.Spend(n)
	items := slices.Concat(old.Items(), make([]eval.Value, max(0, n+1-len(old.Items()))))
	items[n] = below(items[n])
	into.Map.Set(eval.NewString(key), eval.NewList(items, key.Span()))
}
