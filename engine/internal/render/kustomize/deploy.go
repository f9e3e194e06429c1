package kustomize

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file reads the objects that tell Flux and Argo CD to build a folder. Both edit that folder's kustomization first.

const (
	fluxGroup = "kustomize.toolkit.fluxcd.io"
	argoGroup = "argoproj.io"
)

// MayDeploy reports whether a block of a file may hold a Kustomization of Flux or an Application of Argo CD.
func MayDeploy(block []byte) bool {
	return bytes.Contains(block, []byte(fluxGroup+"/v")) || bytes.Contains(block, []byte(argoGroup+"/v")) && bytes.Contains(block, []byte("kind: Application"))
}

// deployment is an order to build a folder.
type deployment struct {
	object *resource
	folder string
	// edits holds what is added to the kustomization, under a kustomization's keys.
	edits *yaml.Node
	// postBuild is nil unless Flux substitutes variables.
	postBuild *yaml.Node
}

func (d *deployment) changesNothing() bool { return len(d.edits.Members()) == 0 && d.postBuild == nil }

// deploymentsOf returns the builds that an object asks for, of folders that lead to a component.
func (g *graph) deploymentsOf(r *resource) (all []deployment) {
	spec := r.node.Get("spec")
	add := func(written, edits, postBuild *yaml.Node, needsKustomization bool) {
		if folder := g.deployed(r.origin, written.String()); g.reaches[folder] && (!needsKustomization || g.kustomizations[folder] != "") {
			all = append(all, deployment{object: r, folder: folder, edits: edits, postBuild: postBuild})
		}
	}
	switch {
	case r.id.group == fluxGroup && r.id.kind == "Kustomization":
		edits := withAt(editsIn(spec), spec.Get("targetNamespace"), "namespace")
		add(spec.Get("path"), edits, field(spec, "postBuild"), false)
	case r.id.group == argoGroup && strings.HasPrefix(r.id.kind, "Application"):
		spec = cmp.Or(spec.Get("template", "spec"), spec)
		for _, from := range append(items(spec, "sources"), spec.Get("source")) {
			options := from.Get("kustomize")
			edits := editsIn(options)
			for _, key := range []string{"namespace", "commonLabels", "commonAnnotations"} {
				edits = withAt(edits, field(options, key), key)
			}
			add(from.Get("path"), edits, nil, true)
		}
	}
	return all
}

func editsIn(spec *yaml.Node) (edits *yaml.Node) {
	for _, key := range []string{"patches", "patchesStrategicMerge", "patchesJson6902", "images", "components", "namePrefix", "nameSuffix"} {
		if value := field(spec, key); value != nil {
			edits = withAt(edits, withMembers(value, func(_ string, item *yaml.Node) *yaml.Node { return asInKustomization(key, item) }), key)
		}
	}
	return edits
}

// asInKustomization converts the items that have another form there: Argo CD's images, and the patches of Flux's first APIs.
func asInKustomization(key string, item *yaml.Node) *yaml.Node {
	asText := func(node *yaml.Node) *yaml.Node {
		return &yaml.Node{Kind: yaml.String, Value: yaml.Write(node), Raw: node.Raw}
	}
	switch {
	case key == "images" && item.Kind == yaml.String:
		old, image, renames := item.Value.Cut("=")
		if !renames {
			image = old
		}
		name, tag, digest := splitImage(image)
		old, _, _ = splitImage(old)
		change := withAt(yaml.Nest(yaml.NewString(old), "name"), yaml.NewString(name), "newName")
		return withAt(withAt(change, yaml.NewString(tag), "newTag"), yaml.NewString(digest), "digest")
	case key == "patchesStrategicMerge" && item.Kind == yaml.Map:
		return asText(item)
	case item.Get("patch").Is(yaml.List):
		return withAt(item, asText(item.Get("patch")), "patch")
	}
	return item
}

// edit adds the deployment's lists to those of a kustomization, and sets its other keys.
func (d *deployment) edit(k *yaml.Node) *yaml.Node {
	for _, entry := range d.edits.Members() {
		value, old := entry.Value, field(k, entry.Key.String())
		switch value.Kind {
		case yaml.List:
			isOverridden := func(item *yaml.Node) bool {
				return entry.Key.String() == "images" && slices.ContainsFunc(value.Items, func(other *yaml.Node) bool {
					return field(other, "name").String() == field(item, "name").String()
				})
			}
			value = &yaml.Node{Kind: yaml.List, Items: append(slices.DeleteFunc(slices.Clone(old.Elements()), isOverridden), value.Items...)}
		case yaml.Map:
			value = overlaid(old, value)
		}
		k = with(k, entry.Key, value)
	}
	return k
}

// variables are those that Flux substitutes.
type variables struct {
	// values has a hole for one that a Secret holds.
	values map[string]source.Text
	// complete says that any other is not set.
	complete bool
}

// variablesOf looks for the ConfigMaps and Secrets of a deployment among some resources, of which later ones are nearer.
func variablesOf(d *deployment, around []*state) variables {
	v := variables{values: map[string]source.Text{}, complete: true}
	for _, from := range items(d.postBuild, "substituteFrom") {
		holder := holderOf(from, around)
		if holder == nil || holder.doubt != "" {
			v.complete = false
			continue
		}
		data := holder.node.Get("data")
		v.complete = v.complete && (data == nil || !data.Open)
		for _, entry := range slices.Concat(data.Members(), holder.node.Get("stringData").Members()) {
			if v.values[entry.Key.String()] = spelling(entry.Value); holder.id.kind == "Secret" || holder.node.Get("sops") != nil {
				v.values[entry.Key.String()] = source.Hole(entry.Key.String(), source.Span{})
			}
		}
	}
	for _, entry := range field(d.postBuild, "substitute").Members() {
		v.values[entry.Key.String()] = spelling(entry.Value)
	}
	return v
}

func holderOf(reference *yaml.Node, around []*state) *resource {
	for _, s := range slices.Backward(around) {
		for i := range s.resources {
			if r := &s.resources[i]; r.id.kind == reference.Get("kind").String() && r.id.name == reference.Get("name").String() {
				return r
			}
		}
	}
	return nil
}

var fluxSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\$\{|\$\{(\w+)(?:(:?[=-])([^{}]*))?\}`) })

// valueOf returns what stands for a match of fluxSyntax. A variable that has no known value is left as a placeholder.
func (v variables) valueOf(match []source.Text) (source.Text, bool) {
	value, isSet := v.values[match[1].String()]
	switch hasDefault := match[2].Len() > 0; {
	case match[1].Len() == 0:
		return match[0].From(1), true
	case hasDefault && value.Len() == 0:
		return match[3], isSet || v.complete
	case strings.Contains(value.String(), "\n"):
		value = source.Concat(value.Split("\n")...)
	}
	return value, isSet && value.Known()
}

// substitute does to the resources what Flux does to their text, which has no quotes that it does not need.
func (b *builder) substitute(s *state, v variables) {
	inText := func(text source.Text) (source.Text, bool) {
		if !strings.Contains(text.String(), "${") {
			return text, false
		}
		return b.substituted(text, fluxSyntax(), v.valueOf)
	}
	var inNode func(string, *yaml.Node) *yaml.Node
	inNode = func(_ string, node *yaml.Node) *yaml.Node {
		if node.Kind != yaml.String {
			return withKeys(withMembers(node, inNode), inText)
		}
		text, changed := inText(node.Value)
		if !changed {
			return node
		}
		if yaml.IsPlain(node.String()) && text.Known() && !yaml.IsPlain(text.String()) {
			if read, err := yaml.Kubectl.ParseDocument(source.Concat(source.Plain("value: "), text)); err == nil && read.Get("value") != nil {
				return read.Get("value")
			}
		}
		return yaml.NewString(text)
	}
	for i := range s.resources {
		r, metadata := &s.resources[i], s.resources[i].node.Get("metadata")
		const key = fluxGroup + "/substitute"
		if before := r.node; metadata.Get("labels", key).String() != "disabled" && metadata.Get("annotations", key).String() != "disabled" && b.spend(r.size) {
			r.set(inNode("", r.node))
			r.altered = r.altered || r.node != before
		}
	}
	for _, value := range v.values {
		s.trace.shared = append(s.trace.shared, value.Span())
		if at := value.Span(); !at.IsZero() {
			s.trace.steering = append(s.trace.steering, at.File.Path)
		}
	}
}

func withKeys(node *yaml.Node, change func(source.Text) (source.Text, bool)) *yaml.Node {
	original := node
	for i, entry := range node.Entries {
		if key, changed := change(entry.Key); changed {
			if node == original {
				node = new(*original)
				node.Entries = slices.Clone(original.Entries)
			}
			node.Entries[i].Key = key
		}
	}
	return node
}

// deployed returns the folder that a path stands for, which starts at a repository's root. That may lie below the
// tree's, above the file. The root itself is far more often that of another repository.
func (g *graph) deployed(file, written string) string {
	if written = path.Clean("/" + written)[1:]; written == "" {
		return ""
	}
	for at := 0; ; {
		if folder := file[:at] + written; g.hasFolder(folder) {
			return folder
		}
		next := strings.IndexByte(file[at:], '/')
		if next < 0 {
			return ""
		}
		at += next + 1
	}
}
