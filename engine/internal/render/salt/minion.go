package salt

import (
	"cmp"
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
)

// minion is what Salt gives one file in one run: pillar, grains and execution modules.
type minion struct {
	*project
	// view is nil for a file that is evaluated for no minions in particular.
	view  *view
	path  string
	scope *eval.Scope
	// loaded is the pillar, once it has been needed.
	loaded *eval.Value
}

func (p *project) newMinion(name string, v *view) *minion {
	m := &minion{project: p, view: v, path: name}
	m.scope = &eval.Scope{Resolve: m.resolve}
	return m
}

func (m *minion) resolve(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	relative := strings.TrimPrefix(m.path, m.dir+"/")
	switch name {
	case "pillar":
		return m.pillar(r), true
	case "salt":
		return m.module(""), true
	case "slspath", "tpldir":
		return eval.Plain(path.Dir(relative)), true
	case "tplroot":
		root, _, _ := strings.Cut(path.Dir(relative), "/")
		return eval.Plain(root), true
	case "grains":
		return m.grains(r, at), true
	case "opts", "saltenv", "env", "sls":
		if m.view != nil && name == saltenv {
			if environment, known := m.view.hosts.Value(saltenv); known {
				return r.Input(name, eval.Plain(environment)), true
			}
		}
		return r.Unknown(name, at), true
	}
	if node, ok := m.given[name]; ok {
		r.ReadAt(node.Span())
		return r.FromYAML(node, nil), true
	}
	return r.Input(name, eval.NewUndefined(name, at)), true
}

// grains returns those that the minions' targets give away, among unknown others.
func (m *minion) grains(r *eval.Run, at source.Span) eval.Value {
	if m.view != nil {
		if known, found := m.view.grains.Facts(r, "", at); found {
			return r.Input("grains", known)
		}
	}
	return r.Unknown("grains", at)
}

// module returns salt, or one of its modules. Both salt['a.b'] and salt.a.b name a function.
func (m *minion) module(prefix string) eval.Value {
	v := eval.NewFunction(func(_ *eval.Run, member eval.Args) eval.Value {
		name := prefix + member.Positional[0].String()
		if !strings.Contains(name, ".") {
			return m.module(name + ".")
		}
		return eval.NewFunction(func(r *eval.Run, args eval.Args) eval.Value { return m.call(r, name, args) })
	})
	v.Tag = jinja.ModuleTag
	return v
}

func (m *minion) call(r *eval.Run, function string, args eval.Args) eval.Value {
	first, second := args.Or(0, "key", eval.Value{}), args.Or(1, "default", eval.Plain(""))
	switch function {
	case "pillar.get", "config.get":
		v := jinja.Traverse(r, m.pillar(r), first, second, args.Span)
		if args.Or(2, "merge", eval.Value{}).True() && v.Kind == eval.Map && second.Kind == eval.Map {
			return r.Merge(second, v, true)
		}
		return v
	case "grains.get":
		return jinja.Traverse(r, m.grains(r, args.Span), first, second, args.Span)
	case "grains.filter_by":
		return m.filterBy(r, args)
	case "defaults.merge", "slsutil.update", "slsutil.merge":
		merged := r.Merge(first, second, true)
		if first.Kind == eval.Map && function != "slsutil.merge" && args.Or(3, "in_place", eval.NewBool(true, args.Span)).True() {
			first.Map.Update(r, merged)
		}
		return merged
	case "defaults.deepcopy":
		return r.Copy(first)
	case "pkg.version_cmp":
		first, second = r.AsVersion(first, second), r.AsVersion(second, first)
		if order, ok := eval.CompareVersions(first, second); ok {
			return r.Derive(eval.NewInt(int64(cmp.Compare(order, 0)), args.Span), first, second)
		}
	}
	return r.Opaque(function, args.Span, args.Positional...)
}

// filterBy picks a map's member by a grain, between a base and overrides.
func (m *minion) filterBy(r *eval.Run, args eval.Args) eval.Value {
	choices := args.Or(0, "lookup_dict", eval.Value{})
	grain := jinja.Traverse(r, m.grains(r, args.Span), args.Or(1, "grain", eval.Plain("os_family")), eval.Value{}, args.Span)
	fallback, base := args.Or(3, "default", eval.Plain("default")).String(), args.Or(4, "base", eval.Value{}).String()
	chosen, hasFallback := choices.Map.Get(fallback)
	if choices.Missing() {
		chosen = r.Opaque("grains.filter_by", args.Span, choices)
	}
	for _, entry := range choices.Map.Entries() {
		key, at := entry.Key.String(), entry.Key.Span()
		if key != fallback && key != base && r.Decide(eval.Fork{At: at, Then: at, Likely: !hasFallback}, r.Equal(grain, entry.Key, at)) {
			chosen = entry.Value
			break
		}
	}
	if common, ok := choices.Map.Get(base); ok {
		chosen = r.Merge(common, chosen, true)
	}
	overrides := args.Or(2, "merge", eval.Value{})
	if overrides.Kind == eval.Map || overrides.Kind == eval.Unknown {
		chosen = r.Merge(chosen, overrides, true)
	}
	if name := overrides.Name(); name != "" && chosen.Kind == eval.Map {
		// The pillar may set any member.
		return r.Input(name, chosen.Bare())
	}
	return chosen
}
