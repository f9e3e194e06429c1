package kustomize

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Output is a part of what a build gives: the resources that one file holds, or one key of a generated ConfigMap or Secret.
type Output struct {
	model.Place
	Text source.Text
}

// outputs is the part of a finished build that may be about a component.
type outputs struct {
	all []Output
	// matters says that they may be judged otherwise than the files that they come from.
	matters bool
	doubt   string
	// asIs are the files that a generator takes in, and of which the build tells nothing more.
	asIs []string
}

func (b *builder) outputsOf(folder string, s *state) (o outputs) {
	byOrigin, named := map[string][]*yaml.Node{}, map[string]bool{}
	var origins []string
	for i := range s.resources {
		r := &s.resources[i]
		if r.bears {
			o.doubt = cmp.Or(o.doubt, r.doubt)
		}
		if r.generated || b.deploys[r.origin] || !r.bears && !b.tree.Relevant(r.origin) || !b.spend(r.size) {
			continue
		}
		if byOrigin[r.origin] == nil {
			origins = append(origins, r.origin)
		}
		byOrigin[r.origin] = append(byOrigin[r.origin], r.node)
		if r.bears {
			addStrings(named, r.node)
			o.matters = o.matters || r.altered || folder != "." && !strings.HasPrefix(r.origin, folder+"/")
		}
	}
	for i := range s.resources {
		if r := &s.resources[i]; r.generated && b.spend(r.size) {
			o.addKeys(r, named[r.id.name])
		}
	}
	if !o.matters && !slices.ContainsFunc(s.trace.all(), func(t *trace) bool { return t.deletes }) {
		return outputs{}
	}
	o.matters = true
	slices.Sort(origins)
	for _, origin := range origins {
		// Findings of one kind are numbered in the order of the file.
		nodes := byOrigin[origin]
		slices.SortStableFunc(nodes, func(x, y *yaml.Node) int { return x.Span().Start - y.Span().Start })
		text := yaml.Write(nodes...)
		if text.Len() > source.MaxFileSize {
			b.exceed("it makes a file larger than %d bytes", source.MaxFileSize)
		}
		o.all = append(o.all, Output{Place: b.tree.Signs().PlaceOf(origin), Text: text})
	}
	return o
}

func addStrings(all map[string]bool, node *yaml.Node) {
	all[node.String()] = true
	withMembers(node, func(_ string, member *yaml.Node) *yaml.Node {
		addStrings(all, member)
		return member
	})
}

// addKeys adds the keys of a generated resource. Unless a component's resource names it, a whole file is left to be judged as it lies in the tree.
func (o *outputs) addKeys(r *resource, isNamed bool) {
	name, entries := r.id.name, r.node.Get("data").Members()
	if r.id.kind == "Secret" {
		name, entries = model.SecretName(name), slices.Concat(entries, r.node.Get("stringData").Members())
	}
	for i, entry := range entries {
		text, isDecoded := entry.Value.Text().Original()
		isEncoded, at := r.id.kind == "Secret" && i < len(r.node.Get("data").Members()) && !isDecoded, text.Span()
		if at.IsZero() || isEncoded {
			continue
		}
		isWhole := text.String() == at.File.Content
		switch {
		case !isNamed && isWhole && !r.altered:
			o.asIs = append(o.asIs, at.File.Path)
		case isNamed || r.bears && strings.Contains(text.String(), "\n"):
			place := model.Place{Path: at.File.Path, Name: entry.Key.String(), Machine: model.ConfigMapMachine(name), Install: path.Join("/", entry.Key.String()), Embedded: !isWhole}
			o.all, o.matters = append(o.all, Output{Place: place, Text: text}), o.matters || r.bears
		}
	}
}
