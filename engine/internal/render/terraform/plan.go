package terraform

import (
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// maxCalls bounds the calls of local modules that are followed from one root module.
const maxCalls = 2000

// plan is what there is to evaluate in a root module, and in those that it calls.
type plan struct {
	top *module
	// places has the root, and each way to a module below it.
	places []place
	// limit is set if there are too many.
	limit *source.Error
}

// place is a module, with the calls that lead to it.
type place struct {
	calls  []*block
	module *module
}

func (p *project) planOf(root *module) *plan {
	found := &plan{top: root, places: []place{{module: root}}}
	wanted := map[*module]bool{}
	var isWanted func(m *module) bool
	isWanted = func(m *module) bool {
		if _, known := wanted[m]; !known {
			wanted[m] = false
			wanted[m] = slices.ContainsFunc(m.values, func(v value) bool { return p.withFile[symbol(m, v.address)] }) ||
				slices.ContainsFunc(m.blocks, func(b *block) bool {
					return b.callee != nil && isWanted(b.callee) || b.callee == nil && (p.possible[symbol(m, b.address)] || versionArgument(b) != "")
				})
		}
		return wanted[m]
	}
	for next := 0; next < len(found.places); next++ {
		at := found.places[next]
		for _, b := range at.module.blocks {
			if b.callee == nil || b.callee == root || !isWanted(b.callee) || slices.ContainsFunc(at.calls, func(call *block) bool { return call.callee == b.callee }) {
				continue
			}
			if len(found.places) > maxCalls {
				found.limit = &source.Error{Span: b.name.Span(), Message: fmt.Sprintf("its root module makes more than %d calls of local modules", maxCalls), Limit: true}
				found.places = found.places[:1]
				return found
			}
			found.places = append(found.places, place{append(slices.Clip(at.calls), b), b.callee})
		}
	}
	return found
}

// each visits the instances that a place has in a run.
func (at place) each(r *eval.Run, i *instance, visit func(*instance)) {
	if len(at.calls) == 0 {
		visit(i)
		return
	}
	i.turns(r, at.calls[0], func(t turn) { place{at.calls[1:], at.module}.each(r, t.child(), visit) })
}

// task is a block, or else a local or an output, at a place.
type task struct {
	place
	block *block
	value value
	// byName says that the value is read as the flags that its name promises.
	byName bool
}

func (t task) span() source.Span {
	if t.block != nil {
		return t.block.name.Span()
	}
	return t.value.name.Span()
}

func (t task) symbol() string {
	if t.block != nil {
		return symbol(t.module, t.block.address)
	}
	return symbol(t.module, t.value.address)
}

// run emits a task's files in those of its instances that wanted accepts. isChecked is as in [writer].
func (t task) run(r *eval.Run, root *instance, wanted func(*instance) bool, isChecked func(source.Text) bool) {
	emitted := map[emission]bool{}
	begin := func(own turn) *writer {
		id := own.top.files[0] + " " + own.prefix + own.address
		return &writer{turn: own, r: r, id: id, home: t.span().File.Path, machine: "terraform:" + id, isChecked: isChecked, emitted: emitted, ids: map[string]int{}}
	}
	t.each(r, root, func(i *instance) {
		switch {
		case !wanted(i):
		case t.block != nil:
			i.turns(r, t.block, func(own turn) { begin(own).write() })
		case t.byName:
			begin(turn{scope: i.outer(), address: t.value.address}).flags(t.value.name.String(), "", i.valueAt(r, t.value))
		default:
			begin(turn{scope: i.outer(), address: t.value.address}).search("", i.valueAt(r, t.value))
		}
	})
}
