package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// variables holds the values that are certain at one point of a script.
type variables struct {
	inherited map[string]source.Text
	values    map[string]variable
	// changed lists the names that were assigned, so that values set in a branch can be forgotten after it.
	changed []string
	// sourced says that unseen code ran, which may have changed anything.
	sourced bool
}

type variable struct {
	// items is nil if the value is not known. A scalar has one item.
	items []source.Text
	// calls is how many functions the script had called at the assignment.
	calls int
}

func (r *reader) lookup(name string) ([]source.Text, bool) {
	v, assigned := r.vars.values[name]
	if r.setByFunction[name] && v.calls < r.functionCalls {
		return nil, false
	}
	if assigned {
		return v.items, v.items != nil
	}
	value, ok := r.vars.inherited[name]
	return []source.Text{value}, ok
}

func (r *reader) set(name string, items []source.Text) {
	if r.vars.values == nil {
		r.vars.values = map[string]variable{}
	}
	r.vars.values[name] = variable{items: items, calls: r.functionCalls}
	r.vars.changed = append(r.vars.changed, name)
}

// branch follows code that may not run, or runs in a subshell.
func (r *reader) branch(follow func()) {
	outer := r.vars.changed
	r.vars.changed = nil
	follow()
	for _, name := range r.vars.changed {
		r.set(name, nil)
	}
	r.vars.changed = outer
}

// repeated reads a loop or a function body. Such code runs at other times too, so no value from before it is certain
// inside it.
func (r *reader) repeated(follow func()) {
	outer := r.vars
	r.vars = variables{}
	r.inScope(func() {
		r.scope += anyTime
		r.inBlock(follow)
	})
	inner := r.vars
	r.vars = outer
	if inner.sourced {
		r.vars = variables{sourced: true}
	}
	for name := range inner.values {
		r.set(name, nil)
	}
}

func (r *reader) assign(a *syntax.Assign) {
	if a.Name == nil {
		return
	}
	name := a.Name.Value
	if a.Naked || a.Index != nil {
		if a.Index != nil {
			r.set(name, nil)
		}
		return
	}
	if r.exportsAll {
		r.Exported = append(r.Exported, name)
	}
	items := r.assigned(a)
	r.Assignments = append(r.Assignments, Assignment{Name: r.slice(a.Name), Value: join(items)})
	if a.Append {
		before := r.expand(name, r.slice(a.Name))
		if a.Array != nil {
			items = slices.Concat(before, items)
		} else {
			items = []source.Text{source.Concat(join(before), items[0])}
		}
	}
	r.set(name, items)
}

func (r *reader) assigned(a *syntax.Assign) []source.Text {
	if a.Array == nil {
		return []source.Text{r.text(a.Value)}
	}
	items := []source.Text{}
	for _, element := range a.Array.Elems {
		items = append(items, r.fields(element.Value)...)
	}
	return items
}

// visitIndirectWrites calls visit with each variable that a node itself may change, other
// than by a plain assignment.
func visitIndirectWrites(node syntax.Node, visit func(name string)) {
	switch node := node.(type) {
	case *syntax.WordIter:
		visit(node.Name.Value)
	case *syntax.ParamExp:
		if node.Param != nil && node.Exp != nil && (node.Exp.Op == syntax.AssignUnset || node.Exp.Op == syntax.AssignUnsetOrNull) {
			visit(node.Param.Value)
		}
	case *syntax.BinaryArithm:
		if word, ok := node.X.(*syntax.Word); ok {
			visit(word.Lit())
		}
	case *syntax.UnaryArithm:
		if word, ok := node.X.(*syntax.Word); ok {
			visit(word.Lit())
		}
	case *syntax.CallExpr:
		if len(node.Args) == 0 {
			return
		}
		switch node.Args[0].Lit() {
		case "read", "unset", "getopts", "mapfile", "readarray", "printf":
			for _, word := range node.Args[1:] {
				visit(word.Lit())
			}
		}
	}
}

func join(items []source.Text) source.Text {
	if len(items) == 1 {
		return items[0]
	}
	return source.Join(items, " ")
}
