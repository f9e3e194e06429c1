package helm

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// values returns those of the root chart, with those of its subcharts within. A template may change them.
func (s *session) values() eval.Value {
	given := eval.NewMap(source.Span{})
	for _, l := range s.release.layers {
		l.apply(s, given)
	}
	s.overlay(given, gotemplate.Given(s.Run, s.vars, gotemplate.Floats, s.text))
	if !given.Open() {
		s.coalesce(s.parts[0], given)
	}
	if !s.binds && len(s.evidence.unread) == 0 {
		s.evidence.noteNamed("", given)
		s.evidence.noteNamed("", s.data(s.parts[0].metadata.Get("templateOptions")))
	}
	return s.Input(".Values", given)
}

// text returns a string of the values. One that gives the objects their version is bound to the target.
func (s *session) text(text source.Text) eval.Value {
	if s.binds && s.release.stated.states(text) {
		return s.Version(text)
	}
	return eval.NewString(text)
}

func (s *session) data(node *yaml.Node) eval.Value {
	return gotemplate.Data(s.Run, node, gotemplate.Floats, func(text source.Text) eval.Value {
		if start, end := source.FindHole(text.String()); start == 0 && end == text.Len() {
			return eval.Value{Kind: eval.Unknown, Text: text}
		}
		return s.text(text)
	})
}

// valuesIn returns a document of values. If it has a fault, that is reported, and it may hold anything.
func (s *session) valuesIn(node *yaml.Node, fault *source.Error) eval.Value {
	if fault == nil && node != nil && !node.Is(yaml.Map) && !node.Is(yaml.Null) {
		fault = &source.Error{Span: node.Span(), Message: "its values are no map", Unevaluated: node.Is(yaml.Unknown)}
	}
	if fault != nil {
		s.Skip(template.Unreadable("file", "YAML", fault))
		return object(0, nil)
	}
	if !slices.Contains(s.evidence.values, node) {
		s.evidence.values = append(s.evidence.values, node)
	}
	if s.ReadAt(node.Span()); !node.Is(yaml.Map) {
		return eval.NewMap(source.Span{})
	}
	return s.data(node)
}

// overlay lays values over others in place, as each -f does. A null stays, to delete a default later.
func (s *session) overlay(into, over eval.Value) {
	defer s.Enter(source.Span{})()
	into.Map.Open = into.Open() || over.Open()
	for _, entry := range over.Map.Entries() {
		if old, _ := into.Map.Get(entry.Key.String()); old.Kind == eval.Map && entry.Value.Kind == eval.Map {
			s.overlay(old, entry.Value)
		} else {
			into.Map.Set(entry.Key, entry.Value)
		}
	}
}

// defaults returns a part's own values.
func (s *session) defaults(p *part) eval.Value {
	names := []string{path.Join(p.dir, defaultsFile)}
	if p.parent == nil && len(s.release.defaults) > 0 {
		names = s.release.defaults
	}
	values := eval.NewMap(source.Span{})
	for _, name := range names {
		if template.Has(s.tree, name) {
			s.overlay(values, s.valuesIn(s.document(name)))
		}
	}
	return values
}

// coalesce fills values in from the defaults of a part and of its subcharts, which also get its globals.
func (s *session) coalesce(p *part, values eval.Value) {
	s.underlay(values, s.defaults(p), func(key string) bool {
		return slices.ContainsFunc(p.children, func(child *part) bool { return child.key == key })
	})
	for _, child := range p.children {
		own := s.table(values, child.key)
		if globals, _ := values.Map.Get("global"); globals.Kind == eval.Map {
			s.overlay(s.table(own, "global"), gotemplate.DeepCopy(s.Run, globals))
		}
		s.table(own, "global")
		s.coalesce(child, own)
		s.importValues(child, values, own)
	}
}

// table returns the map under a key, which it makes if need be.
func (*session) table(values eval.Value, key string) eval.Value {
	v, _ := values.Map.Get(key)
	if v.Kind != eval.Map {
		open := v.Kind == eval.Unknown
		v = eval.NewMap(source.Span{})
		v.Map.Open = open
		values.Map.Set(eval.Plain(key), v)
	}
	return v
}

// underlay adds the defaults that values lack. A null deletes a default, but is kept where a subchart's may follow.
func (s *session) underlay(values, defaults eval.Value, keepsNull func(key string) bool) {
	defer s.Enter(source.Span{})()
	values.Map.Open = values.Open() || defaults.Open()
	for _, entry := range defaults.Map.Entries() {
		key := entry.Key.String()
		switch v, found := values.Map.Get(key); {
		case !found:
			values.Map.Set(entry.Key, entry.Value)
		case v.Kind == eval.Null && !keepsNull(key):
			values.Map.Delete(s.Run, key)
		case v.Kind == eval.Map && entry.Value.Kind == eval.Map:
			keeps := keepsNull(key)
			s.underlay(v, entry.Value, func(string) bool { return keeps })
		}
	}
}

// importValues gives a parent the values that it imports from a subchart, where it has none of its own.
func (s *session) importValues(child *part, values, own eval.Value) {
	for _, item := range child.entry.Get("import-values").Elements() {
		from, to := item.Get("child").String(), item.Get("parent").String()
		if item.Is(yaml.String) {
			from = "exports." + item.String()
		}
		imported, into := own, values
		for key := range strings.SplitSeq(from, ".") {
			imported, _ = imported.Map.Get(key)
		}
		for key := range strings.FieldsFuncSeq(to, func(c rune) bool { return c == '.' }) {
			into = s.table(into, key)
		}
		s.underlay(into, gotemplate.DeepCopy(s.Run, imported), func(string) bool { return false })
	}
}
