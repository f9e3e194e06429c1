package puppet

import (
	"cmp"
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// lookupFunction is lookup in each of its forms, and the older hiera functions.
func (i *instance) lookupFunction(c ruby.Call) eval.Value {
	key, merge := c.Arg(0), map[string]string{"hiera_hash": "hash", "hiera_array": "unique"}[c.Name]
	fallback, hasFallback := c.Arg(1), len(c.Args) > 1
	if c.Name == "lookup" {
		merge, fallback, hasFallback = strategy(c.Arg(2)), c.Arg(3), len(c.Args) > 3
		if options := c.Arg(min(1, max(len(c.Args)-1, 0))).Map; options != nil {
			if name, ok := options.Get("name"); ok {
				key = name
			}
			how, _ := options.Get("merge")
			merge = strategy(how)
			fallback, hasFallback = options.Get("default_value")
		}
	}
	name, route, _ := strings.Cut(key.String(), ".")
	if !key.Known() || key.Kind != eval.String {
		return c.Opaque(c.Name, c.At, key)
	}
	v, found := i.givenValue(c.Run, name)
	if !found {
		v, found = i.lookup(c.Run, name, merge)
	}
	switch {
	case found:
		v = get(c, v, eval.Plain(route), fallback)
	case hasFallback && !storedElsewhere(c, key.String(), fallback):
		v = fallback
	default:
		return c.Unknown(key.String(), c.At)
	}
	return c.Setting(key.String(), func() eval.Value { return v })
}

// storedElsewhere guesses that no data outside the tree has a key. The default
// may be a dummy for a secret, so what rests on it is conditional.
func storedElsewhere(c ruby.Call, key string, fallback eval.Value) bool {
	if fallback.Kind != eval.String || fallback.String() == "" || namesVersion(key, fallback) {
		return false
	}
	return c.Decide(eval.Fork{At: c.At, Then: c.At}, c.NotNull(c.Unknown("the Hiera key "+key, c.At), c.At))
}

// strategy returns the name of a way to merge, which may be given with options.
func strategy(v eval.Value) string {
	if name, ok := v.Map.Get("strategy"); ok {
		v = name
	}
	return v.String()
}

// lookup returns a key's value from the files that apply to all the hosts. Each other file
// that has the key, and that no group of hosts is evaluated with, applies in a variant of its own.
func (i *instance) lookup(r *eval.Run, key, merge string) (v eval.Value, found bool) {
	defer r.Enter(source.Span{})()
	var perhaps []eval.Value
	for file, truth := range i.view.filesWith(i.module, key) {
		root := i.module.data(r, file)
		node := root.Get(key)
		if node == nil || truth == eval.Maybe && !i.classifies && !r.Choice(eval.Applies(file.path), root.Span()) {
			continue
		}
		r.Read(file.path)
		next := r.FromYAML(node, func(text source.Text) eval.Value { return i.interpolate(r, text) })
		if truth == eval.Maybe && i.classifies {
			perhaps = append(perhaps, next)
			continue
		}
		if found {
			next = merged(r, next, v, merge)
		} else if merge == "" {
			merge = i.configuredMerge(r, file.hierarchy, key)
		}
		if v, found = next, true; merge == "" || merge == "first" {
			break
		}
	}
	if len(perhaps) > 0 {
		return i.anyOf(r, key, v, perhaps), true
	}
	return v, found
}

// sees reports whether a hierarchy has data for a module's keys: it is that of an environment, or the module's own.
func (m *module) sees(h *hierarchy, owner *module) bool {
	return m.liesIn(h.reach) || h.dir == owner.dir || m.sharedBy(h)
}

func (m *module) liesIn(dir string) bool { return dir == "." || strings.HasPrefix(m.dir+"/", dir+"/") }

// sharedBy reports whether the module lies in the modules folder that a hierarchy's environment shares with the others.
func (m *module) sharedBy(h *hierarchy) bool {
	return h.environment != nil && path.Dir(m.dir) == path.Join(h.dir, "../../modules") && !m.has(path.Join(h.dir, "modules", path.Base(m.dir), "manifests/init.pp"))
}

func (m *module) data(r *eval.Run, file *dataFile) *yaml.Node {
	r.Spend(1)
	root, fault := file.hierarchy.data(m.tree, file)
	if fault != nil {
		r.Skip(m.judge(*fault))
	}
	return root
}

// configuredMerge returns how lookup_options merges a key's values, or "".
func (i *instance) configuredMerge(r *eval.Run, h *hierarchy, key string) string {
	for file, truth := range i.view.filesWith(i.module, "lookup_options") {
		if truth != eval.Yes || file.hierarchy != h {
			continue
		}
		for _, option := range i.module.data(r, file).Get("lookup_options").Members() {
			name, how := option.Key.String(), option.Value.Get("merge")
			matches := name == key
			if strings.HasPrefix(name, "^") {
				pattern := r.Pattern(name)
				matches = pattern != nil && pattern.MatchString(key)
			}
			if matches {
				return cmp.Or(how.Get("strategy"), how).String()
			}
		}
	}
	return ""
}

func merged(r *eval.Run, base, patch eval.Value, how string) eval.Value {
	switch {
	case base.Kind == eval.Map && patch.Kind == eval.Map:
		return r.Merge(base, patch, how == "deep")
	case base.Kind == eval.List && patch.Kind == eval.List:
		return ruby.Call{Run: r, At: patch.Span()}.On(patch, "|", base)
	}
	return patch
}

// interpolate fills in each %{...} of a string. One that is the whole string and an alias keeps its type.
func (i *instance) interpolate(r *eval.Run, text source.Text) eval.Value {
	if strings.HasPrefix(strings.TrimSpace(text.String()), "ENC[") {
		return r.Opaque("decrypted", text.Span(), eval.NewString(text)).Like(eval.String)
	}
	var parts []eval.Value
	for {
		before, rest, opened := text.Cut("%{")
		inside, after, closed := rest.Cut("}")
		if !opened || !closed {
			return eval.NewString(r.Join(append(parts, eval.NewString(text)), source.Text{}))
		}
		at := inside.Span()
		c := ruby.Call{Run: r, Name: "lookup", At: at}
		function, argument, isCall := strings.Cut(inside.TrimSpace().String(), "(")
		name := eval.Plain(strings.Trim(argument, `'" )`))
		v := name
		switch {
		case function == "alias":
			return i.lookupFunction(c.With(name))
		case function == "lookup" || function == "hiera":
			v = i.lookupFunction(c.With(name))
		case !isCall && function != "":
			v = i.interpolated(r, function, at)
		case function == "scope":
			v = i.interpolated(r, name.String(), at)
		}
		parts, text = append(parts, eval.NewString(before), v), after
	}
}

// interpolated returns a variable that some data names.
func (i *instance) interpolated(r *eval.Run, variable string, at source.Span) eval.Value {
	if value, known := i.view.facts.Value(factName(variable)); known {
		return eval.NewString(source.Mapped(value, at))
	}
	return r.Unknown(strings.TrimPrefix(variable, "::"), at)
}
