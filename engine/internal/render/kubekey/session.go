package kubekey

import (
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// session is one run of a job.
type session struct {
	*eval.Run
	*project
	engine *gotemplate.Engine
	dot    eval.Value
	// expanding holds the values that are being evaluated, since one may refer to itself.
	expanding map[source.Span]bool
}

func (p *project) newSession(r *eval.Run, config *yaml.Node, target catalog.Minor) *session {
	s := &session{Run: r, project: p, expanding: map[source.Span]bool{}}
	s.engine = &gotemplate.Engine{Function: function, Method: s.expand, Incomplete: true}
	values := eval.NewMap(source.Span{})
	add := func(node *yaml.Node) {
		if node.Is(yaml.Map) {
			r.ReadAt(node.Span())
			values = r.Merge(values, gotemplate.Data(r, node, gotemplate.Integers, deferred), true)
		}
	}
	for _, folder := range []string{"defaults", "vars"} {
		for _, name := range p.byFolder[folder] {
			// Of a role's further files of variables, the defaults' role loads the one that is named for the minor.
			stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
			if !signs.NamesDocuments(path.Ext(name)) || folder == "vars" && stem != "main" && stem != "v"+target.String() {
				continue
			}
			node, fault := p.document(name)
			if add(node); fault != nil && p.tree.Relevant(name) {
				r.Skip(template.Unreadable("file", "YAML", fault))
			}
		}
	}
	add(config)
	s.dot = gotemplate.Partial(r.Merge(values, gotemplate.Given(r, p.vars, gotemplate.Integers, deferred), true))
	return s
}

// deferred marks a string that is a template.
func deferred(text source.Text) eval.Value {
	v := eval.NewString(text)
	if strings.Contains(text.String(), "{{") {
		v.Tag = gotemplate.Deferred
	}
	return v
}

// expand evaluates such a string when it is read. KubeKey reads some results as other types.
func (s *session) expand(c gotemplate.Call) (eval.Value, bool) {
	written := c.Args[0]
	if c.Name != "" || s.expanding[written.Span()] {
		return c.Unknown(), true
	}
	s.expanding[written.Span()] = true
	defer delete(s.expanding, written.Span())
	text := s.engine.Expand(s.Run, written.Text, s.dot).Text.TrimSpace()
	v := eval.NewString(text)
	if start, end := source.FindHole(text.String()); start == 0 && end == text.Len() {
		v.Kind = eval.Unknown
	} else if node, fault := yaml.ParseDocument(text); fault == nil && node != nil && (node.Flow || node.Is(yaml.Bool) || node.Is(yaml.Int)) {
		v = gotemplate.Data(s.Run, node, gotemplate.Integers, nil)
	}
	return s.Derive(v, written), true
}

// function has those of KubeKey's own functions that flags pass through.
func function(c gotemplate.Call) (eval.Value, bool) {
	if c.Name != "mapToNamedStringArgs" || len(c.Args) != 1 {
		return eval.Value{}, false
	}
	keys, list := c.Apply("keys", c.Args[0]), eval.NewList(nil, c.Span)
	list.List.Open = keys.Open()
	for _, key := range keys.Items() {
		value := c.Apply("toString", c.Apply("index", c.Args[0], key))
		list.List.Values = append(list.List.Values, c.Apply("dict", eval.Plain("name"), key, eval.Plain("value"), value))
	}
	return list, true
}
