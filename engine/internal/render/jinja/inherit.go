package jinja

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// extendsChain is a template and those that it extends, while it is rendered.
type extendsChain struct {
	// templates start with the most derived one, whose blocks win.
	templates []*Template
	// extended says that the latest template has run its extends tag, so it writes nothing more.
	extended bool
	// before is how much it had written by then, and parent gives the rest.
	before int
	parent func() source.Text
}

// inherit renders a template or, if it extends another, that one with its blocks.
func (t *Template) inherit(r *eval.Run, s *eval.Scope, l *extendsChain) source.Text {
	l.templates, l.extended, s.Host = append(l.templates, t), false, l
	text := r.Capture(func() { r.Eval(t.body, s) })
	if !l.extended {
		return text
	}
	defer r.Enter(t.span)()
	text = text.Slice(0, min(l.before, text.Len()))
	return r.Concat(text, l.parent())
}

// extension is an extends tag.
type extension struct{ file inclusion }

func (n extension) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	l := eval.HostOf[*extendsChain](s)
	if l == nil {
		return eval.Value{}
	}
	parent, name := n.file.find(r, s)
	l.extended, l.before = true, r.Written()
	l.parent = func() source.Text {
		if parent != nil {
			return parent.inherit(r, s, l)
		}
		r.Skip(source.Error{Span: n.file.at, Message: "the template that it extends cannot be found or read", Unevaluated: true})
		return r.Opaque("extends", n.file.at, name).Text
	}
	return eval.Value{}
}

// namedBlock is a block tag, which a template that extends this one may override.
type namedBlock struct {
	name string
	body eval.Block
}

func (n namedBlock) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	switch l := eval.HostOf[*extendsChain](s); {
	case l == nil:
		r.Eval(n.body, s.Child())
	case !l.extended:
		r.Write(l.block(r, s, n.name, 0))
	}
	return eval.Value{}
}

// block renders the first block of a name, among the templates from an index on.
func (l *extendsChain) block(r *eval.Run, s *eval.Scope, name string, from int) source.Text {
	defer r.Enter(source.Span{})()
	for i := from; i < len(l.templates); i++ {
		if body, found := l.templates[i].blocks[name]; found {
			inner := s.Child()
			inner.Set("super", eval.NewFunction(func(r *eval.Run, _ eval.Args) eval.Value { return eval.NewString(l.block(r, s, name, i+1)) }))
			return r.Capture(func() { r.Eval(body, inner) })
		}
	}
	return source.Text{}
}
