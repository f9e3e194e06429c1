package clusterapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/frontend/patch"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// This file reads a ClusterClass by itself. Source of what is refused: core/webhooks/admission/patch_validation.go of Cluster API 1.14.

// readClass reads each patch of a ClusterClass on its own, since variables decide which of them apply together.
func readClass(d *frontend.Documents, node *yaml.Node) (found bool) {
	class := keep(d, node)
	cluster := clusterIn(d, node.Get("metadata", "name").Text())
	var refusals []model.Remark
	slots := slotsOf(node)
	for _, classPatch := range node.Get("spec", "patches").Elements() {
		for _, definition := range classPatch.Get("definitions").Elements() {
			selector := definition.Get("selector")
			s := &setup{kind: selector.Get("kind").String(), apiVersion: selector.Get("apiVersion").String(), open: true}
			if specPath(s.kind) == nil {
				continue
			}
			s.node = model.Node{Cluster: cluster, Name: cmp.Or(model.NameIn(classPatch.Get("name").Text()), "patch")}
			refusals = append(refusals, selectorRefusals(slots, selector)...)
			for _, operation := range definition.Get("jsonPatches").Elements() {
				if !patch.CountOperation(d.Reader, operation) || !d.Spend(frontend.Embedded, operation.Raw.Len(), operation.Span()) {
					// A class that is past a limit is not built either.
					d.Set.Objects = slices.DeleteFunc(d.Set.Objects, func(object *model.Object) bool { return object == class })
					continue
				}
				refusals = append(refusals, operationRefusals(node, operation)...)
				value, _ := unknownScope().valueOf(operation, &d.Placeholders, &d.Placeholders)
				s.object, _ = yamlpatch.V5.ApplyOne(s.object, operation, value)
			}
			if found = true; s.spec() != nil {
				d.Under(frontend.CaveatIf(classPatch.Get("enabledIf") != nil), func() { class.Generated[definition] = s.read(d) })
			}
		}
	}
	if len(refusals) > 0 {
		s := setup{node: model.Node{Cluster: cluster, Name: classKind}}
		d.Set.Plans = append(d.Set.Plans, s.plan(d.NewMachine(d.File).Generated("/run/kubeadm/kubeadm.yaml", node), nil, refusals))
	}
	return found
}

// valueOf returns what an operation writes, and whether that is sure. The first replacer has made
// the holes in the operation, and the second makes those in a template's output.
func (s scope) valueOf(operation *yaml.Node, made, making *placeholder.Replacer) (value *yaml.Node, sure bool) {
	from := operation.Get("valueFrom")
	switch variable := from.Get("variable").Text(); {
	case from == nil:
		return operation.Get("value"), true
	case variable.Len() > 0:
		value = lookUp(s.variables, variableSteps(variable.String())...)
		if value != nil && !value.Is(yaml.Unknown) && variable.Known() {
			return value, true
		}
	default:
		text, sure := s.render(made.Restore(from.Get("template").Text()))
		if nodes, err := yaml.Kubectl.Parse(making.Replace(text, placeholder.Data)); err == nil && len(nodes) == 1 {
			return nodes[0], sure
		}
	}
	return yaml.NewUnknown(operation.Span()), true
}

// variableSteps splits a reference such as network.ranges[0].
func variableSteps(reference string) []string {
	return strings.FieldsFunc(reference, func(c rune) bool { return c == '.' || c == '[' || c == ']' })
}

func operationRefusals(class, operation *yaml.Node) (refusals []model.Remark) {
	refuse := func(at source.Span, subject, problem, remedy string) {
		refusals = append(refusals, requirement(distribution.Refused, at, subject, problem, remedy))
	}
	op, pointer := operation.Get("op"), operation.Get("path")
	if op == nil || !op.Value.Known() {
		return nil
	}
	hasValue, hasFrom := operation.Get("value") != nil, operation.Get("valueFrom") != nil
	switch writes := op.String() == "add" || op.String() == "replace"; {
	case !writes && op.String() != "remove":
		refuse(op.Span(), "op", "cannot be "+op.String()+" in a ClusterClass", "Write add, replace or remove.")
	case writes && hasValue == hasFrom && !operation.Open:
		refuse(op.Span(), "The operation", "must have just one of value and valueFrom", "Give it one.")
	}
	if pointer.String() != "" && !mayStartWith(pointer.String(), "/spec") {
		refuse(pointer.Span(), "The path", "does not start with /spec", "Start it with /spec/template/spec.")
	}
	for _, step := range yamlpatch.Steps(operation) {
		if index, err := strconv.Atoi(step.String()); err == nil && (op.String() != "add" || index != 0) {
			refuse(step.Span(), "The path", "has an index", "Add at 0 or at -, or replace the whole list.")
		}
	}
	variable, declared := operation.Get("valueFrom", "variable"), class.Get("spec", "variables")
	steps := variableSteps(variable.String())
	isNamed := func(item *yaml.Node) bool {
		return source.CouldEqual(item.Get("name").String(), steps[0]) || item.Get("name") == nil
	}
	if len(steps) > 0 && steps[0] != "builtin" && variable.Value.Known() && isWholeClass(class) && !mayHide(class, "spec", "variables") &&
		!distribution.IsOpen(declared) && !slices.ContainsFunc(declared.Elements(), isNamed) {
		refuse(variable.Span(), "The class", "declares no variable "+steps[0], "Add it to spec.variables.")
	}
	return refusals
}

func mayStartWith(text, start string) bool {
	hole, _ := source.FindHole(text)
	return strings.HasPrefix(text, start) || hole >= 0 && strings.HasPrefix(start, text[:hole])
}

// isWholeClass tells a class from a patch to one.
func isWholeClass(class *yaml.Node) bool {
	return class.Get("spec", "infrastructure") != nil && class.Get("spec", "controlPlane") != nil
}

// slot is a place at which a class refers to a template: its control plane, or a class of workers.
type slot struct {
	// list is the key of spec.workers that has it, and name its class. Both are empty for the control plane.
	list, name string
	reference  *yaml.Node
}

func slotsOf(class *yaml.Node) []slot {
	referenceIn := func(holder *yaml.Node) *yaml.Node { return cmp.Or(holder.Get("templateRef"), holder.Get("ref")) }
	slots := []slot{{reference: referenceIn(class.Get("spec", "controlPlane"))}}
	for _, list := range []string{"machineDeployments", "machinePools"} {
		for _, workers := range class.Get("spec", "workers", list).Elements() {
			slots = append(slots, slot{list, workers.Get("class").String(), referenceIn(cmp.Or(workers.Get("bootstrap"), workers.Get("template", "bootstrap")))})
		}
	}
	return slots
}

// isSelectedBy reports whether a patch's selector names the slot, whatever its API version, and whether that is known.
func (s slot) isSelectedBy(selector *yaml.Node) (selected, known bool) {
	resources := selector.Get("matchResources")
	if selector.Get("kind").String() != s.reference.Get("kind").String() {
		return false, selector.Get("kind").Text().Known()
	}
	if s.list == "" {
		return resources.Get("controlPlane").String() == "true", !mayHide(selector, "matchResources", "controlPlane")
	}
	key := strings.TrimSuffix(s.list, "s") + "Class"
	names := resources.Get(key, "names")
	known = !distribution.IsOpen(names) && !mayHide(selector, "matchResources", key, "names")
	for _, name := range names.Elements() {
		start, isStart := strings.CutSuffix(name.String(), "*")
		end, isEnd := strings.CutPrefix(name.String(), "*")
		if name.String() == s.name || isStart && strings.HasPrefix(s.name, start) || isEnd && strings.HasSuffix(s.name, end) {
			return true, true
		}
		known = known && name.Text().Known() && !source.HasHole(s.name)
	}
	return false, known
}

// selectorRefusals remarks on a selector whose API version is that of none of the templates which it names.
func selectorRefusals(slots []slot, selector *yaml.Node) (refusals []model.Remark) {
	version := selector.Get("apiVersion")
	for _, s := range slots {
		wanted := s.reference.Get("apiVersion").Text()
		switch selected, known := s.isSelectedBy(selector); {
		case !selected && known:
		case !selected, version == nil, wanted.Len() == 0, !wanted.Known(), !version.Value.Known(), wanted.String() == version.String():
			return nil
		default:
			refusals = []model.Remark{requirement(distribution.Refused, version.Span(), "The selector", "has another apiVersion than the class's reference", "Write "+wanted.String()+".")}
		}
	}
	return refusals
}
