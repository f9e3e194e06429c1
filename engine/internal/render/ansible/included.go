package ansible

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file evaluates include_vars and vars_files.

// loading is the files that a loader has loaded, strongest first.
type loading struct {
	sure []variables
	// perhaps says that it may have loaded any of its candidates instead.
	perhaps bool
	trace   *eval.Trace
}

type loadKey struct {
	loader *loader
	turn   *turn
}

func (v *view) inIncludedVars(w *walk) bool {
	loaders := v.call.play.book.loadersOf(w.name)
	for i, in := range v.history(w, len(loaders), func(i int) *call { return loaders[i].call }) {
		if l := loaders[i]; (l.play.written != nil || l.play == v.call.play) && v.inLoaded(w, l, in) {
			return true
		}
	}
	return false
}

// mayDefine reports whether a loader may give a variable a value.
func (l *loader) mayDefine(name string) bool {
	if under := l.args.Get("name"); under != nil {
		return under.String() == name
	}
	return l.anything || slices.ContainsFunc(l.candidates, func(all variables) bool { return all[name] != nil })
}

// inLoaded looks in the files of a loader.
func (v *view) inLoaded(w *walk, l *loader, in *turn) bool {
	if !l.mayDefine(w.name) {
		return false
	}
	loaded := v.runLoader(w.run, l, in, len(v.definitions[w.name]) > len(l.candidates))
	if l.args.Get("name") != nil {
		w.unknown = loaded.perhaps
		return w.unknown || len(loaded.sure) > 0 && w.take(origin{node: asMap(loaded.sure)})
	}
	if loaded.perhaps {
		c := v.choices.Get(choiceKey{loader: l, name: w.name}, func() *choice {
			var all []*definition
			for _, candidate := range l.candidates {
				if d := candidate[w.name]; d != nil {
					all = append(all, d)
				}
			}
			return newChoice(all, len(all) == len(v.definitions[w.name]), false)
		})
		if c.pick(w) {
			return true
		}
	}
	if l.args.Get("dir") != nil {
		// The files of a folder replace each other's maps.
		at := slices.IndexFunc(loaded.sure, func(all variables) bool { return all[w.name] != nil })
		return at >= 0 && w.through(loaded.sure[at])
	}
	return w.through(loaded.sure...)
}

// asMap writes the variables of some files as one map, in the order of their lines.
func asMap(layers []variables) *yaml.Node {
	node := &yaml.Node{Kind: yaml.Map}
	for _, layer := range slices.Backward(layers) {
		for _, d := range slices.SortedFunc(maps.Values(layer), func(a, b *definition) int { return cmp.Compare(a.key.Span().Start, b.key.Span().Start) }) {
			node.Entries = append(node.Entries, yaml.Entry{Key: d.key, Value: d.node})
		}
	}
	return node
}

func (v *view) runLoader(r *eval.Run, l *loader, in *turn, optional bool) loading {
	e := v.executionOf(l.call, in, optional)
	key := loadKey{l, e.turn}
	loaded, known := v.loads[key]
	if known {
		r.DependOn(loaded.trace)
		return loaded
	}
	v.loads[key] = loaded
	add := func(in *view) {
		sure, perhaps := in.filesOf(r, l.names, "vars")
		for _, name := range sure {
			loaded.sure = slices.Insert(loaded.sure, 0, v.variablesIn(name))
		}
		loaded.perhaps = loaded.perhaps || perhaps
	}
	loaded.trace = e.traced(r, func() {
		if l.module == playModule {
			add(v.view(l.call, nil))
		} else {
			e.run(r, l.call, add)
		}
	})
	v.loads[key] = loaded
	return loaded
}

// filesOf returns what an include loads: the first of some names that exists. perhaps says that an earlier one is not known.
func (v *view) filesOf(r *eval.Run, names []*yaml.Node, folder string) (found []string, perhaps bool) {
	s := v.search()
	for _, written := range names {
		name := v.value(r, written)
		switch {
		case mentionsMachine(written.String()) || source.HasHole(strings.Join(s.places(name.String(), folder), "")):
			perhaps = true
		case v.call.args.Get("dir") != nil:
			return v.filesInFolder(v.call, s, name.String()), perhaps
		default:
			if file, ok := s.find(name.String(), folder); ok {
				return []string{file}, perhaps
			}
		}
	}
	return nil, perhaps
}
