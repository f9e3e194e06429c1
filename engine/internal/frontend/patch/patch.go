package extract

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// patchTarget returns the component that a file patches, if it is named as
// kubeadm's patches are: TARGET[SUFFIX][+TYPE].yaml. Without the type that is a
// manifest's name too, and then the folder decides.
func patchTarget(place model.Place) catalog.Component {
	extension := path.Ext(place.Name)
	name, patchType, _ := strings.Cut(strings.TrimSuffix(place.Name, extension), "+")
	typed := patchType == "strategic" || patchType == "merge" || patchType == "json"
	if extension != ".yaml" && extension != ".json" || !typed && !strings.Contains(path.Base(folderOf(place)), "patch") {
		return ""
	}
	if strings.HasPrefix(name, "kubeletconfiguration") {
		return catalog.Kubelet
	}
	for _, target := range []catalog.Component{catalog.APIServer, catalog.ControllerManager, catalog.Scheduler, catalog.Etcd} {
		if strings.HasPrefix(name, string(target)) {
			return target
		}
	}
	return ""
}

// kubeadmPatch reads what a patch sets, as an open fragment of its target.
func (e *extractor) kubeadmPatch(file *model.File, target catalog.Component) bool {
	file.Component, file.Patch, file.Ours = target, true, true
	if count, first := placeholder.ControlFlow(file.Text); count > 0 {
		file.Opaque = true
		e.noteControlFlow(first)
		return true
	}
	var nodes []*yaml.Node
	nodes, file.Broken = yaml.Kubectl.Parse(file.Text)
	for _, node := range nodes {
		if node.Kind == yaml.List {
			node = e.applyOperations(nil, node)
		}
		document := model.Document{Kind: "Pod", Node: node, File: file, Partial: true}
		if target == catalog.Kubelet {
			document.APIVersion, document.Group, document.Kind = kubeletAPIVersion, groupOf(kubeletAPIVersion), kubeletKind
		} else {
			spec := node.Get("spec")
			if template := spec.Get("template", "spec"); template != nil {
				spec = template
			}
			(&pod{extractor: e, file: file, spec: spec, patch: true}).containers()
		}
		if node.Is(yaml.Map) {
			file.Documents = append(file.Documents, document)
		}
	}
	return true
}

// mayPatch counts a patch towards MaxPatches, and reports whether it may be applied.
func (e *extractor) mayPatch(at source.Span) bool {
	return e.within(&e.patches, 1, MaxPatches, at, "it has more than %d patches")
}

// mayApply is mayPatch for an operation of a JSON patch, whose path makes a document as deep as it is long.
func (e *extractor) mayApply(operation *yaml.Node) bool {
	if pointer := operation.Get("path"); strings.Count(pointer.String(), "/") > yaml.MaxDepth {
		e.unchecked(pointer.Span(), fmt.Sprintf("a patch's path has more than %d levels", yaml.MaxDepth))
		return false
	}
	return e.mayPatch(operation.Span())
}

func isJSONPatch(node *yaml.Node) bool {
	return len(node.Elements()) > 0 && node.Items[0].Get("op") != nil && node.Items[0].Get("path") != nil
}

// applyOperations applies a JSON patch (RFC 6902) to as much of its target as is known.
func (e *extractor) applyOperations(target, operations *yaml.Node) *yaml.Node {
	for _, operation := range operations.Elements() {
		if e.mayApply(operation) {
			target = applyOperation(target, operation.Get("op").String(), pointerOf(operation.Get("path").Text()), operation.Get("value"))
		}
	}
	return target
}

// pointerOf splits a JSON pointer.
func pointerOf(pointer source.Text) []source.Text {
	steps := pointer.Split("/")[1:]
	for i, step := range steps {
		if strings.Contains(step.String(), "~") {
			steps[i] = source.Mapped(strings.NewReplacer("~1", "/", "~0", "~").Replace(step.String()), step.Span())
		}
	}
	return steps
}

// applyOperation returns a changed copy of a node. What the pointer passes
// through exists in the real target, so it is made here, open, if it is missing.
func applyOperation(node *yaml.Node, op string, pointer []source.Text, value *yaml.Node) *yaml.Node {
	switch {
	case op == "test", op == "remove" && node == nil:
		return node
	case len(pointer) == 0 && op == "remove":
		return nil
	case len(pointer) == 0 && value == nil:
		// A move or a copy.
		return unknown(source.Span{})
	case len(pointer) == 0:
		return value
	}
	step := pointer[0]
	index, err := strconv.Atoi(step.String())
	kind := yaml.Map
	if !node.Is(yaml.Map) && (err == nil || step.String() == "-") {
		kind = yaml.List
	}
	changed := yaml.Node{Kind: kind, Open: true, Raw: step}
	if node.Is(kind) {
		changed = *node
	}
	if kind == yaml.Map {
		return withEntry(&changed, step, applyOperation(changed.Get(step.String()), op, pointer[1:], value))
	}
	changed.Items = slices.Clone(changed.Items)
	// The indexes of an open list are not those of the real one.
	if err == nil && index >= 0 && index < len(changed.Items) && (len(pointer) > 1 || !changed.Open && op != "add") {
		changed.Items[index] = applyOperation(changed.Items[index], op, pointer[1:], value)
	} else {
		changed.Items = append(changed.Items, applyOperation(nil, op, pointer[1:], value))
	}
	changed.Items = slices.DeleteFunc(changed.Items, func(item *yaml.Node) bool { return item == nil })
	return &changed
}

// withEntry returns a copy of a map in which a key has another value, or none.
func withEntry(node *yaml.Node, key source.Text, value *yaml.Node) *yaml.Node {
	changed := *node
	changed.Entries = slices.DeleteFunc(slices.Clone(node.Entries), func(e yaml.Entry) bool { return e.Key.String() == key.String() })
	if !key.Known() {
		changed.Open = true
	} else if value != nil {
		changed.Entries = append(changed.Entries, yaml.Entry{Key: key, Value: value})
	}
	return &changed
}

// nested wraps a value in maps that no file holds.
func nested(value *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range slices.Backward(keys) {
		value = withEntry(&yaml.Node{Kind: yaml.Map}, source.Plain(key), value)
	}
	return value
}

func stringNode(text source.Text) *yaml.Node {
	return &yaml.Node{Kind: yaml.String, Value: text, Raw: text}
}

func unknown(at source.Span) *yaml.Node {
	hole := source.Hole("value", at)
	return &yaml.Node{Kind: yaml.Unknown, Value: hole, Raw: hole}
}
