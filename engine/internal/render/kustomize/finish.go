package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file has what kustomize does once, after the outermost kustomization.

// finish returns a copy of a state as kustomize prints it.
func (b *builder) finish(folder string, built *state) *state {
	l := &layer{builder: b, state: new(*built)}
	l.resources, l.trace = slices.Clone(built.resources), &trace{bases: []*trace{built.trace}}
	l.each(0, func(r *resource) {
		if r.hashed && l.spend(r.size) {
			r.remember()
			name := source.Concat(r.node.Get("metadata", "name").Text(), source.Plain("-"+hashOf(r.node)))
			r.set(withAt(r.node, yaml.NewString(name), "metadata", "name"))
		}
	})
	l.followNames()
	l.expandVariables()
	l.resources = slices.DeleteFunc(l.resources, func(r resource) bool {
		local := r.node.Get("metadata", "annotations", "config.kubernetes.io/local-config")
		return local != nil && local.String() != "false"
	})
	l.each(0, func(r *resource) { r.node = withStrings(r.node, "annotations") })
	if k := b.parse(b.kustomizations[folder], yaml.Kubectl).documents; len(k) == 0 || field(field(k[0], "sortOptions"), "order").String() != "fifo" {
		l.sort()
	}
	return l.state
}

func (s *state) sort() {
	keyOf := func(r *resource) string {
		return cmp.Or(r.id.group, "~G") + "_" + cmp.Or(r.id.version, "~V") + "_" + r.id.kind + "\x00" + cmp.Or(r.node.Get("metadata", "namespace").String(), "~X") + "|" + r.id.name
	}
	slices.SortStableFunc(s.resources, func(a, b resource) int {
		return cmp.Or(cmp.Compare(rankOf(a.id.kind), rankOf(b.id.kind)), cmp.Compare(keyOf(&a), keyOf(&b)))
	})
}

// followNames gives each reference the name that its object has now.
func (l *layer) followNames() {
	byFormerName := map[string][]*resource{}
	for i := range l.resources {
		for _, earlier := range l.resources[i].former {
			if same := byFormerName[earlier.name]; len(same) == 0 || same[len(same)-1] != &l.resources[i] {
				byFormerName[earlier.name] = append(same, &l.resources[i])
			}
		}
	}
	if len(byFormerName) == 0 {
		return
	}
	specsByKind, specs := map[kindID][]fieldSpec{}, l.specs(nameReference)
	l.each(0, func(r *resource) {
		if _, known := specsByKind[r.id.kindID]; !known && l.spend(len(specs)) {
			specsByKind[r.id.kindID] = slices.DeleteFunc(slices.Clone(specs), func(spec fieldSpec) bool { return !r.id.passes(spec.kindID) })
		}
		for _, spec := range specsByKind[r.id.kindID] {
			if spec.create = false; l.spend(1) {
				r.changeFields([]fieldSpec{spec}, reference{l, r, spec, byFormerName}.follow)
			}
		}
	})
}

// reference is a field in which one resource names another.
type reference struct {
	*layer
	from         *resource
	spec         fieldSpec
	byFormerName map[string][]*resource
}

// follow takes a name, a map with a name and perhaps a namespace, or a list of these.
func (f reference) follow(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.List {
		return withMembers(node, func(_ string, item *yaml.Node) *yaml.Node { return f.follow(item) })
	}
	name := cmp.Or(node.Get("name"), node)
	referent := f.referent(name.String(), node.Get("namespace"))
	if referent == nil {
		return node
	}
	if referent.id.name != name.String() {
		name = yaml.NewString(source.Mapped(referent.id.name, name.Value.Span()))
	}
	if node.Kind != yaml.Map {
		return name
	}
	return withAt(withAt(node, name, "name"), cmp.Or(referent.node.Get("metadata", "namespace"), node.Get("namespace")), "namespace")
}

func (f reference) referent(name string, namespace *yaml.Node) *resource {
	if !f.spend(len(f.byFormerName[name])) {
		return nil
	}
	keep := func(all []*resource, test func(*resource) bool) []*resource {
		return slices.DeleteFunc(slices.Clone(all), func(r *resource) bool { return !test(r) })
	}
	candidates := keep(f.byFormerName[name], f.canReach)
	if namespace != nil {
		if first := keep(candidates, func(r *resource) bool { return r.original().namespace == namespace.String() }); len(first) > 0 {
			candidates = first
		} else {
			candidates = keep(candidates, func(r *resource) bool { return r.id.namespace == namespace.String() })
		}
	}
	// Of several copies of a base, it is the one that was renamed together with the resource that names it.
	for _, allowEmpty := range []bool{true, false} {
		if len(candidates) > 1 {
			candidates = keep(candidates, func(r *resource) bool {
				return endAlike(r.prefixes, f.from.prefixes, allowEmpty) && endAlike(r.suffixes, f.from.suffixes, allowEmpty)
			})
		}
	}
	if len(candidates) == 0 || slices.ContainsFunc(candidates, func(r *resource) bool { return r.id.name != candidates[0].id.name }) {
		return nil
	}
	return candidates[0]
}

func (f reference) canReach(r *resource) bool {
	own := f.from.id.namespace
	isSubject := func(subject *yaml.Node) bool { return subject.Get("namespace").String() == r.id.namespace }
	inScope := own == noNamespace || r.id.namespace == noNamespace || r.id.namespace == own ||
		r.id.kind == "ServiceAccount" && slices.ContainsFunc(f.from.node.Get("subjects").Elements(), isSubject)
	return inScope && r.everWas(func(i id) bool { return i.passes(f.spec.referent) }) &&
		(f.spec.path != "roleRef/name" || r.id.kind == f.from.node.Get("roleRef", "kind").String())
}

func endAlike(a, b []string, allowEmpty bool) bool {
	shared := min(len(a), len(b))
	if shared == 0 {
		return allowEmpty || len(a) == len(b)
	}
	return slices.Equal(a[len(a)-shared:], b[len(b)-shared:])
}

// declare ties each of a kustomization's vars to the resource that it is taken from.
func (l *layer) declare(variables []*yaml.Node) {
	for _, variable := range variables {
		object := field(variable, "objref")
		kind, name := field(object, "kind").String(), field(object, "name").String()
		found := l.matching(func(r *resource) bool { return r.everWas(func(i id) bool { return i.kind == kind && i.name == name }) })
		if len(found) == 1 {
			r := &l.resources[found[0]]
			r.variables = append(slices.Clip(r.variables), variable)
		}
	}
}

var variableSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\$|\$\(([^)]*)\)`) })

// expandVariables replaces each $(NAME) that is one of the vars.
func (l *layer) expandVariables() {
	values := map[string]*yaml.Node{}
	for _, r := range l.resources {
		for _, variable := range r.variables {
			path := cmp.Or(field(field(variable, "fieldref"), "fieldpath").String(), "metadata.name")
			if value := lookUp(r.node, stepsOf(source.Plain(strings.NewReplacer("[", ".", "]", "").Replace(path)))); isScalar(value) {
				values[field(variable, "name").String()], l.trace.shared = value, append(l.trace.shared, value.Span())
			}
		}
	}
	if len(values) == 0 {
		return
	}
	expand := func(_ string, node *yaml.Node) *yaml.Node {
		if !node.Is(yaml.String) {
			return node
		}
		if name, found := strings.CutPrefix(node.String(), "$("); found && values[strings.TrimSuffix(name, ")")] != nil {
			return values[strings.TrimSuffix(name, ")")]
		}
		text, changed := l.substituted(node.Value, variableSyntax(), func(match []source.Text) (source.Text, bool) {
			if match[0].String() == "$$" {
				return match[0].From(1), true
			}
			return values[match[1].String()].Text(), values[match[1].String()] != nil
		})
		if !changed {
			return node
		}
		return yaml.NewString(text)
	}
	specs := l.specs(varReference)
	l.each(len(specs), func(r *resource) {
		r.changeSpecified(specs, func(node *yaml.Node) *yaml.Node { return expand("", withMembers(node, expand)) })
	})
}

// substituted returns a text in which the matches of an expression are replaced, and whether any is. The function gets a match and its groups.
func (b *builder) substituted(text source.Text, expression *regexp.Regexp, valueOf func(match []source.Text) (source.Text, bool)) (source.Text, bool) {
	var result source.Builder
	copied := 0
	for _, at := range expression.FindAllStringSubmatchIndex(text.String(), -1) {
		var match []source.Text
		for pair := range slices.Chunk(at, 2) {
			match = append(match, text.Slice(max(pair[0], 0), max(pair[1], 0)))
		}
		if value, known := valueOf(match); known && b.spend(1+value.Len()+value.Pieces()) {
			result.Write(text.Slice(copied, at[0]))
			result.Write(value)
			copied = at[1]
		}
	}
	result.Write(text.From(copied))
	return result.Text(), copied > 0
}
