package salt

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// data returns the YAML that a file renders to. Why it cannot is for [minion.vet] or an import to say.
func (m *minion) data(r *eval.Run, name string) eval.Value {
	var rendered sls
	ok := false
	r.Quietly(func() { rendered, ok = m.render(r, name) })
	if ok && rendered.plain {
		if node, fault := r.ParseSole(rendered.text); fault == nil {
			return r.FromYAML(node, nil)
		}
	}
	return r.Unknown(name, source.Span{})
}

// pillar returns the minions' pillar, under the user's values.
func (m *minion) pillar(r *eval.Run) eval.Value {
	if m.loaded != nil {
		return *m.loaded
	}
	pillar := r.Input("pillar", eval.NewMap(source.Span{}))
	m.loaded = &pillar
	stated := m.allPillars
	if len(m.view.data) > 0 {
		stated = m.ownPillars
	}
	given := eval.NewMap(source.Span{})
	for _, name := range slices.Sorted(maps.Keys(m.given)) {
		r.ReadAt(m.given[name].Span())
		given.Map.Set(eval.Plain(name), r.FromYAML(m.given[name], nil))
	}
	pillar = r.Input("pillar", r.Inputs("pillar.", r.Merge(stated(r), given, true)))
	return pillar
}

// ownPillars merges the files that the top file gives the minions. Each file that it gives no node applies in a variant of its own.
func (m *minion) ownPillars(r *eval.Run) eval.Value {
	stated := eval.NewMap(source.Span{})
	add := func(a assignment) {
		values := m.assigned(r, a)
		stated.Map.Open = stated.Map.Open || values.Missing() || values.Open()
		for _, entry := range values.Map.Entries() {
			if old, _ := stated.Map.Get(entry.Key.String()); old.Kind == eval.Map && entry.Value.Kind == eval.Map {
				entry.Value = r.Merge(old, entry.Value, true)
			}
			stated.Map.Set(entry.Key, entry.Value)
		}
	}
	for _, a := range m.view.assigned {
		add(a)
	}
	for _, a := range m.view.optional {
		file, err := m.tree.Read(a.file)
		if r.Spend(1); err == nil && (a.hosts == nil || m.view.hosts.Within(a.hosts) == eval.Maybe) && r.Choice(eval.Applies(a.file), source.Span{File: file}) {
			add(a)
		}
	}
	return stated
}

// assigned returns the values that a file adds to the pillar.
func (m *minion) assigned(r *eval.Run, a assignment) eval.Value {
	reader := m
	if a.defaults != nil {
		reader = m.newMinion(a.file, m.view)
		reader.loaded = m.loaded
		for _, entry := range a.defaults.Members() {
			reader.scope.Set(entry.Key.String(), r.FromYAML(entry.Value, nil))
		}
	}
	values := reader.data(r, a.file)
	if _, includes := values.Map.Get("include"); includes {
		values.Map.Delete(r, "include")
	}
	if a.key == "" {
		return values
	}
	for _, key := range slices.Backward(strings.Split(a.key, ":")) {
		outer := eval.NewMap(values.Span())
		outer.Map.Set(eval.Plain(key), values)
		values = outer
	}
	return values
}

// allPillars returns the files of a pillar without a top file as one. Where they
// disagree, the value is unknown, and each file applies in a variant of its own.
func (m *minion) allPillars(r *eval.Run) eval.Value {
	stated, files := eval.NewMap(source.Span{}), make([]eval.Value, len(m.pillars))
	contested := map[string]bool{}
	for i, name := range m.pillars {
		files[i] = m.data(r, name)
		stated.Map.Open = stated.Map.Open || files[i].Missing() || files[i].Open()
		for _, entry := range files[i].Map.Entries() {
			key, v := entry.Key.String(), entry.Value
			if other, both := stated.Map.Get(key); both {
				v = agreed(r, "pillar."+key, other, v, func() { contested[key] = contested[key] || m.mentions(key) })
			}
			stated.Map.Set(entry.Key, v)
		}
	}
	for i, name := range m.pillars {
		entries := files[i].Map.Entries()
		at := slices.IndexFunc(entries, func(e eval.Entry) bool { return contested[e.Key.String()] })
		if at >= 0 && r.Choice(eval.Applies(name), entries[at].Key.Span()) {
			stated = r.Merge(stated, files[i], true)
		}
	}
	return stated
}

// agreed merges two values of a pillar key. Where they differ, neither is the value, and differ is called.
func agreed(r *eval.Run, name string, a, b eval.Value, differ func()) eval.Value {
	if a.Kind != eval.Map || b.Kind != eval.Map {
		if r.Same(a, b) == eval.Yes {
			return a
		}
		differ()
		return r.Unknown(name, b.Span())
	}
	defer r.Enter(b.Span())()
	merged := r.Merge(a, b, false)
	for _, entry := range b.Map.Entries() {
		if other, both := a.Map.Get(entry.Key.String()); both {
			merged.Map.Set(entry.Key, agreed(r, name+"."+entry.Key.String(), other, entry.Value, differ))
		}
	}
	return merged
}

// mentions reports whether a file that bears on a component spells a pillar key. Other keys are not worth a variant.
func (p *project) mentions(key string) bool {
	return p.mentioned.Get(key, func() bool {
		imported := slices.DeleteFunc(slices.Clone(template.Below(p.tree, p.dir)), func(name string) bool { return !strings.HasSuffix(name, ".jinja") })
		return slices.ContainsFunc(slices.Concat(p.states, p.sources, imported), func(name string) bool {
			file, err := p.tree.Read(name)
			return err == nil && strings.Contains(file.Content, key)
		})
	})
}
