package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// transform runs a kustomization's transformers, in kustomize's order.
func (l *layer) transform(k *yaml.Node) {
	l.applyPatches(k, strategicPatches)
	l.applyPatches(k, anyPatches)
	l.setNamespace(field(k, "namespace"), l.specs("namespace"), nil)
	l.rename(field(k, "namePrefix").Text(), source.Text{}, l.specs("namePrefix"))
	l.rename(source.Text{}, field(k, "nameSuffix").Text(), l.specs("nameSuffix"))
	for _, labels := range items(k, "labels") {
		l.addPairs(field(labels, "pairs"), l.labelSpecs(labels))
	}
	l.addPairs(field(k, "commonLabels"), l.specs("commonLabels"))
	l.addPairs(field(k, "commonAnnotations"), l.specs("commonAnnotations"))
	l.applyPatches(k, jsonPatches)
	for _, replicas := range items(k, "replicas") {
		l.setReplicas(replicas, l.specs("replicas"))
	}
	for _, image := range items(k, "images", "imageTags") {
		l.setImage(image, l.specs("images"))
	}
	l.replaceAll(items(k, "replacements"))
	for _, plugin := range l.plugins(items(k, "transformers"), l.leaveOpen) {
		l.runTransformer(plugin)
	}
}

// plugins returns the configurations that a list of transformers or generators names or holds. It calls lost for those that are not in view.
func (l *layer) plugins(list []*yaml.Node, lost func(reason string)) (all []*yaml.Node) {
	for _, item := range list {
		// They are resources of a build of their own.
		own := &layer{builder: l.builder, state: &state{trace: &trace{}}, file: l.file, folder: l.folder}
		if inline := patchIn(item, anyPatches).inline; inline != nil {
			text := parseText(inline.Text(), yaml.Kustomize)
			all, own.incomplete = append(all, text.documents...), text.fault != nil
		} else {
			own.addResources(item)
		}
		for _, r := range own.resources {
			all, l.trace.steering = append(all, r.node), append(l.trace.steering, r.origin)
		}
		if l.trace.faults = append(l.trace.faults, own.trace.faults...); own.incomplete {
			lost("a plugin that " + l.file + " lists was not read")
		}
	}
	return all
}

func isBuiltin(plugin *yaml.Node) bool { return plugin.Get("apiVersion").String() == "builtin" }

func (l *layer) runTransformer(plugin *yaml.Node) {
	kind, specs := plugin.Get("kind").String(), specsIn(field(plugin, "fieldSpecs"))
	if !isBuiltin(plugin) {
		l.leaveOpen(l.file + " runs the plugin " + kind)
		return
	}
	switch kind {
	case "PatchTransformer":
		l.applyPatch(patchIn(plugin, anyPatches))
	case "PatchJson6902Transformer":
		l.applyPatch(patchIn(plugin, jsonPatches))
	case "PatchStrategicMergeTransformer":
		for _, entry := range items(plugin, "paths") {
			l.applyPatch(patchIn(entry, strategicPatches))
		}
		l.applyPatch(patch{list: strategicPatches, inline: field(plugin, "patches")})
	case "NamespaceTransformer":
		l.setNamespace(plugin.Get("metadata", "namespace"), specs, plugin)
	case "PrefixSuffixTransformer", "PrefixTransformer", "SuffixTransformer":
		l.rename(field(plugin, "prefix").Text(), source.Text{}, specs)
		l.rename(source.Text{}, field(plugin, "suffix").Text(), specs)
	case "LabelTransformer", "AnnotationsTransformer":
		l.addPairs(cmp.Or(field(plugin, "labels"), field(plugin, "annotations")), specs)
	case "ReplicaCountTransformer":
		l.setReplicas(field(plugin, "replica"), specs)
	case "ImageTagTransformer":
		l.setImage(field(plugin, "imageTag"), specs)
	case "ReplacementTransformer":
		l.replaceAll(items(plugin, "replacements"))
	default:
		l.leaveOpen(l.file + " runs the plugin " + kind)
	}
}

// each changes every resource, at a cost for each.
func (l *layer) each(cost int, change func(*resource)) {
	for i := range l.resources {
		if l.spend(1 + cost) {
			change(&l.resources[i])
		}
	}
}

// changeSpecified is [resource.changeFields] for specs that the user may have given, which may name any setting.
func (r *resource) changeSpecified(specs []fieldSpec, set setter) {
	for _, spec := range specs {
		before := r.node
		r.changeFields([]fieldSpec{spec}, set)
		if r.node != before && !strings.Contains(spec.path, "metadata") && !strings.Contains(strings.ToLower(spec.path), "selector") {
			r.altered = true
		}
	}
}

// setNamespace takes the configuration of the transformer, if it is given as a plugin.
func (l *layer) setNamespace(namespace *yaml.Node, specs []fieldSpec, plugin *yaml.Node) {
	if namespace.String() == "" {
		return
	}
	set := func(old *yaml.Node) *yaml.Node {
		if isTrue(field(plugin, "unsetOnly")) && old.String() != "" {
			return old
		}
		return yaml.NewString(namespace.Value)
	}
	mode := field(plugin, "setRoleBindingSubjects").String()
	setInSubject := func(_ string, subject *yaml.Node) *yaml.Node {
		if mode == "allServiceAccounts" && subject.Get("kind").String() == "ServiceAccount" || cmp.Or(mode, "defaultOnly") == "defaultOnly" && subject.Get("name").String() == "default" {
			return withAt(subject, set(subject.Get("namespace")), "namespace")
		}
		return subject
	}
	l.each(len(specs), func(r *resource) {
		if r.remember(); r.id.namespace != noNamespace {
			r.set(withAt(r.node, set(r.node.Get("metadata", "namespace")), "metadata", "namespace"))
		}
		isBinding := r.id.kind == "RoleBinding" || r.id.kind == "ClusterRoleBinding"
		if subjects := r.node.Get("subjects"); isBinding && subjects != nil {
			r.node = withAt(r.node, withMembers(subjects, setInSubject), "subjects")
		}
		r.changeSpecified(slices.DeleteFunc(slices.Clone(specs), func(spec fieldSpec) bool {
			return spec.path == "metadata/namespace" || spec.path == "metadata/name" && r.id.group != "" || isBinding && spec.path == "subjects/namespace"
		}), set)
	})
}

// rename puts a prefix or a suffix on names.
func (l *layer) rename(prefix, suffix source.Text, specs []fieldSpec) {
	if prefix.Len()+suffix.Len() == 0 {
		return
	}
	l.each(len(specs), func(r *resource) {
		if kind := r.original().kind; kind == "CustomResourceDefinition" || kind == "APIService" || kind == "Namespace" {
			return
		}
		if slices.ContainsFunc(specs, func(spec fieldSpec) bool { return spec.path == "metadata/name" && r.id.passes(spec.kindID) }) {
			if r.remember(); prefix.Len() > 0 {
				r.prefixes = append(slices.Clip(r.prefixes), prefix.String())
			} else {
				r.suffixes = append(slices.Clip(r.suffixes), suffix.String())
			}
		}
		r.changeSpecified(specs, func(old *yaml.Node) *yaml.Node {
			if old != nil && !isScalar(old) || !l.spend(old.Text().Len()+len(r.former)) {
				return old
			}
			return yaml.NewString(source.Concat(prefix, old.Text(), suffix))
		})
	})
}

func (l *layer) labelSpecs(labels *yaml.Node) []fieldSpec {
	specs := united(specsIn(field(labels, "fields")), l.custom["labels"]...)
	switch {
	case isTrue(field(labels, "includeSelectors")):
		return united(specs, l.specs("commonLabels")...)
	case isTrue(field(labels, "includeTemplates")):
		return united(specs, l.specs(templateLabels)...)
	}
	return united(specs, fieldSpec{path: "metadata/labels", create: true})
}

// addPairs sets labels or annotations.
func (l *layer) addPairs(pairs *yaml.Node, specs []fieldSpec) {
	if len(pairs.Members()) == 0 {
		return
	}
	l.each(len(specs)+len(pairs.Entries)*len(pairs.Entries), func(r *resource) {
		r.size += len(pairs.Entries)
		r.changeSpecified(specs, func(node *yaml.Node) *yaml.Node {
			for _, pair := range pairs.Entries {
				node = with(node, pair.Key, yaml.NewString(pair.Value.Text()))
			}
			return node
		})
	})
}

func (l *layer) setReplicas(replicas *yaml.Node, specs []fieldSpec) {
	name, count := field(replicas, "name").String(), cmp.Or(field(replicas, "count"), unquoted(source.Plain("0")))
	for _, i := range l.matching(func(r *resource) bool { return r.everWas(func(i id) bool { return i.name == name }) }) {
		l.resources[i].changeFields(specs, func(*yaml.Node) *yaml.Node { return count })
	}
}

// setImage changes the image of every container at any depth, and then the fields that the specs name.
func (l *layer) setImage(change *yaml.Node, specs []fieldSpec) {
	name := field(change, "name").String()
	matches, err := newPattern(name + `(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?`)
	if err != nil || name == "" {
		return
	}
	set := func(image *yaml.Node) *yaml.Node {
		if !image.Is(yaml.String) || !matches(image.String()) {
			return image
		}
		return yaml.NewString(changedImage(image.Value, change))
	}
	var inContainers func(key string, node *yaml.Node) *yaml.Node
	inContainers = func(key string, node *yaml.Node) *yaml.Node {
		if node = withMembers(node, inContainers); node.Kind == yaml.List && (key == "containers" || key == "initContainers") {
			return changeAt(node, []source.Text{source.Plain("image")}, false, set)
		}
		return node
	}
	l.each(len(specs), func(r *resource) {
		// This walk copies nothing, and so is cheap.
		const nodesPerStep = 10
		if before := r.node; r.id.kind != "CustomResourceDefinition" && l.spend(r.size/nodesPerStep) {
			r.node = inContainers("", r.node)
			r.changeFields(specs, set)
			r.altered = r.altered || r.node != before
		}
	})
}

func splitImage(image source.Text) (name, tag, digest source.Text) {
	name, digest, _ = image.Cut("@")
	if at := strings.LastIndexAny(name.String(), ":/"); at >= 0 && name.String()[at] == ':' {
		name, tag = name.Slice(0, at), name.From(at+1)
	}
	return name, tag, digest
}

func changedImage(image source.Text, change *yaml.Node) source.Text {
	name, tag, digest := splitImage(image)
	if newName := field(change, "newName").Text(); newName.Len() > 0 {
		name = newName
	}
	newTag, newDigest, suffix := field(change, "newTag").Text(), field(change, "digest").Text(), field(change, "tagSuffix").Text()
	if newTag.Len()+newDigest.Len() > 0 {
		tag, digest = newTag, newDigest
	} else if suffix.Len() > 0 {
		tag, digest = source.Concat(tag, suffix), source.Text{}
	}
	if tag.Len() > 0 {
		name = source.Concat(name, source.Plain(":"), tag)
	}
	if digest.Len() > 0 {
		name = source.Concat(name, source.Plain("@"), digest)
	}
	return name
}
