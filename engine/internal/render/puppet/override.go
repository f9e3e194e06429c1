package puppet

import (
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// typeDefaults gives attributes to the resources of a type, as File { ensure => absent } does.
type typeDefaults struct {
	kind       string
	attributes []attribute
}

func (n typeDefaults) Eval(_ *eval.Run, s *eval.Scope) eval.Value {
	i := instanceOf(s)
	i.typeDefaults[n.kind] = slices.Concat(n.attributes, i.typeDefaults[n.kind])
	return eval.Value{}
}

// collector is a query such as File <| title == '/a' |>. Its value is not known.
type collector struct {
	eval.Unsupported
	kind string
	// title is nil unless the query asks for one title and nothing else.
	title eval.Node
}

// override changes resources that are declared elsewhere, as File['/a'] { content => ... } does.
type override struct {
	kind string
	// titles is nil if it is not known which resources are meant.
	titles     []eval.Node
	attributes []attribute
	at         source.Span
}

// replaces reports whether the override changes what a file holds, or whether and where it exists.
func (o override) replaces() bool {
	return slices.ContainsFunc(o.attributes, func(a attribute) bool {
		return slices.Contains([]string{"content", "source", "ensure", "path", "line", "service_entry", "*"}, a.name.String())
	})
}

// mayChange reports whether the override may be meant for a resource.
func (o override) mayChange(kind, title string) bool {
	return o.kind == kind && (o.titles == nil || slices.ContainsFunc(o.titles, func(n eval.Node) bool {
		literal, spelt := n.(eval.Literal)
		return !spelt || source.CouldEqual(title, literal.Value.String())
	}))
}

// Eval checks the content that the override gives, as that of a resource of its own.
func (o override) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	if o.titles == nil && o.asResources().mayWrite() && instanceOf(s).writes {
		r.Skip(source.Error{Span: o.at, Message: "this collector replaces the content of resources that it finds by a query, which is not evaluated", Unevaluated: true})
	}
	return o.asResources().Eval(r, s)
}

func (o override) asResources() *resources {
	n := &resources{kind: o.kind, defaults: o.attributes, overrides: true}
	for _, title := range o.titles {
		n.bodies = append(n.bodies, resourceBody{title: title, at: o.at})
	}
	return n
}

// unlessOverridden calls declare, under a condition if some override of the module may replace what the resource says.
func (i *instance) unlessOverridden(r *eval.Run, kind string, title eval.Value, args *arguments, declare func()) {
	overrides := i.module.code().overrides
	r.Spend(len(overrides))
	at := slices.IndexFunc(overrides, func(o override) bool { return o.mayChange(kind, r.Format(title).String()) })
	if at < 0 || args.overrides {
		declare()
		return
	}
	place := overrides[at].at
	line, _ := place.File.Position(place.Start)
	r.Supposing(model.Atom{Subject: fmt.Sprintf("%s:%d", place.File.Path, line), Relation: "does not override it"}, declare)
}

// exported is a resource that is written on the nodes that collect it.
type exported struct{ eval.Node }

func (n exported) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	r.Supposing(model.Atom{Subject: "a node", Relation: "collects the exported resource"}, func() { r.Eval(n.Node, s) })
	return eval.Value{}
}
