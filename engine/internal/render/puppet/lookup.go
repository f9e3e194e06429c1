package puppet

import (
	"cmp"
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

// lookup returns a key's value from the files that apply to every host. Each
// other file that has the key applies in a variant of its own.
func (i *instance) lookup(r *eval.Run, key, merge string) (v eval.Value, found bool) {
	defer r.Enter(source.Span{})()
	for _, h := range i.module.hiera {
		if !i.module.sees(h, i.module.home(key)) {
			continue
		}
		for _, file := range h.mentions.of(key) {
			root := i.module.data(r, h, file)
			node := root.Get(key)
			if node == nil || !file.common && !r.Choice(eval.Applies(file.path), root.Span()) {
				continue
			}
			r.Read(file.path)
			next := r.FromYAML(node, func(text source.Text) eval.Value { return i.interpolate(r, text) })
			if found {
				next = merged(r, next, v, merge)
			} else if merge == "" {
				merge = i.configuredMerge(r, h, key)
			}
			if v, found = next, true; merge == "" || merge == "first" {
				return v, true
			}
		}
	}
	return v, found
}

// sees reports whether a hierarchy has data for a module's keys: it is that of the environment, or the module's own.
func (m *module) sees(h *hierarchy, owner *module) bool {
	return h.reach == "." || strings.HasPrefix(m.dir+"/", h.reach+"/") || h.dir == owner.dir
}

func (m *module) data(r *eval.Run, h *hierarchy, file dataFile) *yaml.Node {
	r.Spend(1)
	root, fault := h.data(m.tree, file)
	if fault != nil {
		r.Skip(m.judge(*fault))
	}
	return root
}

// configuredMerge returns how lookup_options merges a key's values, or "".
func (i *instance) configuredMerge(r *eval.Run, h *hierarchy, key string) string {
	for _, file := range h.mentions.of("lookup_options") {
		if !file.common {
			continue
		}
		for _, option := range i.module.data(r, h, file).Get("lookup_options").Members() {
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
			v = r.Unknown(strings.TrimPrefix(function, "::"), at)
		case function == "scope":
			v = r.Unknown(name.String(), at)
		}
		parts, text = append(parts, eval.NewString(before), v), after
	}
}
