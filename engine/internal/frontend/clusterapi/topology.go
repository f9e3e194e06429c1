package clusterapi

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// This file builds the objects of a managed topology from the templates and the patches of its class.
// Source: core/reconcilers/topology/cluster/patches of Cluster API 1.14.

// linkClasses builds each class for each Cluster that has it, or with unknown variables if the site has none.
func (l *linker) linkClasses() {
	used := map[*model.Object]bool{}
	for _, cluster := range l.Objects {
		topology := cluster.Node.Get("spec", "topology")
		name, namespace := classOf(cluster.Node), cmp.Or(topology.Get("classRef", "namespace"), topology.Get("classNamespace"))
		if class := l.find(cluster, classKind, name.String(), namespace.String()); class != nil {
			used[class] = true
			l.buildCluster(class, cluster)
		}
	}
	for _, class := range l.Objects {
		if kindOf(class) != classKind || used[class] {
			continue
		}
		for _, s := range slotsOf(class.Node) {
			l.build(machines{class: class, slot: s, scope: scope{unknown(), &l.work}, node: model.Node{Cluster: model.NewCluster(nameOf(class), class.File.Path)}})
		}
	}
}

// classOf returns the name of a Cluster's class, or nil.
func classOf(cluster *yaml.Node) *yaml.Node {
	return cmp.Or(cluster.Get("spec", "topology", "classRef", "name"), cluster.Get("spec", "topology", "class"))
}

// machines are those that a class makes from one template for one cluster.
type machines struct {
	// cluster is nil if there is none in the site.
	class, cluster *model.Object
	slot           slot
	node           model.Node
	scope
}

func (l *linker) buildCluster(class, cluster *model.Object) {
	topology := cluster.Node.Get("spec", "topology")
	owner := model.NewCluster(nameOf(cluster), cluster.File.Path)
	if version := topology.Get("version").Text(); version.Known() {
		owner.Version = version
	}
	for _, s := range slotsOf(class.Node) {
		m := machines{class: class, cluster: cluster, slot: s, node: model.Node{Cluster: owner}, scope: scope{work: &l.work}}
		uses := []*yaml.Node{topology.Get("controlPlane")}
		if s.list != "" {
			uses = slices.DeleteFunc(slices.Clone(topology.Get("workers", s.list).Elements()), func(use *yaml.Node) bool { return use.Get("class").String() != s.name })
		}
		// Workers without variables of their own are all alike.
		plain := false
		for _, use := range uses {
			overrides := use.Get("variables", "overrides")
			if overrides != nil || !plain {
				m.variables, m.node.Name = variablesOf(class.Node, topology, overrides), model.NameIn(use.Get("name").Text())
				l.build(m)
			}
			plain = plain || overrides == nil
		}
	}
}

// variablesOf returns the values of a class's variables. Those that it does not declare are unknown, as an extension may give them defaults.
func variablesOf(class, topology, overrides *yaml.Node) *yaml.Node {
	given, open := map[string]*yaml.Node{}, mayHide(topology, "variables")
	for _, list := range []*yaml.Node{topology.Get("variables"), overrides} {
		open = open || distribution.IsOpen(list)
		for _, item := range list.Elements() {
			open = open || item.Open || item.Get("value") == nil || !item.Get("name").Text().Known()
			given[item.Get("name").String()] = item.Get("value")
		}
	}
	variables := &yaml.Node{Kind: yaml.Map, Open: true}
	for _, declared := range class.Get("spec", "variables").Elements() {
		name := declared.Get("name").Text()
		if value := given[name.String()]; value != nil || !open {
			value = withDefaults(value, declared.Get("schema", "openAPIV3Schema"))
			variables.Entries = append(variables.Entries, yaml.Entry{Key: name, Value: cmp.Or(value, &yaml.Node{Kind: yaml.Null})})
		}
	}
	return variables
}

// withDefaults fills in a value from its schema. The fields of an object get their defaults only if it is there.
func withDefaults(value, schema *yaml.Node) *yaml.Node {
	if value == nil || value.Is(yaml.Null) {
		if value = schema.Get("default"); value == nil && distribution.IsOpen(schema) {
			return unknown()
		}
	}
	if value == nil || value.Open {
		return value
	}
	filled := *value
	filled.Entries, filled.Items = slices.Clone(value.Entries), slices.Clone(value.Items)
	for i, item := range filled.Items {
		filled.Items[i] = cmp.Or(withDefaults(item, schema.Get("items")), item)
	}
	for i, entry := range filled.Entries {
		filled.Entries[i].Value = cmp.Or(withDefaults(entry.Value, schema.Get("properties", entry.Key.String())), entry.Value)
	}
	for _, property := range schema.Get("properties").Members() {
		if value.Is(yaml.Map) && value.Get(property.Key.String()) == nil {
			if inner := withDefaults(nil, property.Value); inner != nil {
				filled.Entries = append(filled.Entries, yaml.Entry{Key: property.Key, Value: inner})
			}
		}
	}
	return &filled
}

// verdict says whether a patch is enabled.
type verdict byte

// The verdicts.
const (
	disabled verdict = iota
	enabled
	undecided
)

// verdicts returns one for each patch of the class, on a version that may be empty.
func (m machines) verdicts(version string) (verdicts []verdict) {
	if version != "" {
		builtin := &yaml.Node{Kind: yaml.Map, Open: true}
		for _, keys := range [][]string{{"cluster", "topology"}, {"controlPlane"}, {"machineDeployment"}, {"machinePool"}} {
			value := yaml.NewString(source.Plain(version))
			for _, key := range slices.Backward(append(keys, "version")) {
				value = yaml.WithEntry(&yaml.Node{Kind: yaml.Map, Open: true}, source.Plain(key), value)
			}
			builtin.Entries = append(builtin.Entries, value.Entries...)
		}
		m.variables = yaml.WithEntry(m.variables, source.Plain("builtin"), builtin)
	}
	for _, classPatch := range m.class.Node.Get("spec", "patches").Elements() {
		out, sure := m.render(m.class.Placeholders.Restore(classPatch.Get("enabledIf").Text()))
		switch out = new(placeholder.Replacer).Replace(out, placeholder.Data).TrimSpace(); {
		case classPatch.Get("enabledIf").String() == "" && !classPatch.Open, sure && out.String() == "true":
			verdicts = append(verdicts, enabled)
		case sure && (out.Len() == 0 || out.String() == "false") && !classPatch.Open:
			verdicts = append(verdicts, disabled)
		default:
			verdicts = append(verdicts, undecided)
		}
	}
	return verdicts
}

// build adds the plans of some machines. If conditions test the version, each applies on the minors that decide them alike.
func (l *linker) build(m machines) {
	template := l.follow(m.class, m.slot.reference)
	if !isSetup(template) {
		return
	}
	if l.work += template.Node.Raw.Len(); l.work > maxWork {
		at := nameOf(cmp.Or(m.cluster, m.class)).Span()
		l.Unchecked = append(slices.Clip(l.Unchecked), source.Note{Span: at, Message: fmt.Sprintf("the classes of the tree take more than %d bytes of patches to build", maxWork)})
		return
	}
	m.node.Name = cmp.Or(m.node.Name, setupOf(template).node.Name)
	version := m.node.StatedVersion().String()
	stated := catalog.MinorIn(version)
	own := m.verdicts(version)
	s, parts := l.patched(m, template, own)
	plans := l.replace(s, parts...)
	if stated == 0 || slices.Equal(own, m.verdicts("")) {
		return
	}
	l.dropRuledOut(m, version)
	minors, differing := map[string][]catalog.Minor{}, [][]verdict{own}
	for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
		verdicts := own
		if minor != (catalog.Range{From: stated, To: stated}).Nearest().From {
			verdicts = m.verdicts(fmt.Sprintf("v%s.0", minor))
		}
		key := string(verdicts)
		if minors[key] = append(minors[key], minor); len(minors[key]) == 1 && !slices.Equal(verdicts, own) {
			differing = append(differing, verdicts)
		}
	}
	for i, verdicts := range differing {
		if i > 0 {
			s, _ = l.patched(m, template, verdicts)
			plans = l.replace(s)
		}
		on := minors[string(verdicts)]
		for _, plan := range plans {
			plan.Applies = func(minor catalog.Minor) bool { return slices.Contains(on, minor) }
		}
	}
}

// dropRuledOut takes away the plans of the patches that a version disables, whatever the variables are.
func (l *linker) dropRuledOut(m machines, version string) {
	m.variables = &yaml.Node{Kind: yaml.Map, Open: true}
	for i, verdict := range m.verdicts(version) {
		for _, definition := range m.class.Node.Get("spec", "patches").Items[i].Get("definitions").Elements() {
			if from := m.class.Generated[definition]; from != nil && verdict == disabled {
				l.replaced[from.Machine] = true
			}
		}
	}
}

// patching is a template on its way through the patches of a class.
type patching struct {
	*setup
	machines
	// unsure says that a patch which was not applied may have been.
	unsure bool
	// parts are the files of the template and of the patches that it has all of.
	parts []*model.File
}

// patched returns a template with the patches that are enabled, and the files that stood for those alone.
func (l *linker) patched(m machines, template *model.Object, verdicts []verdict) (*setup, []*model.File) {
	p := patching{setup: setupOf(template), machines: m}
	p.parts, p.remarks, p.setup.node = []*model.File{p.from}, p.check().List, m.node
	patches := m.class.Node.Get("spec", "patches")
	p.unsure = distribution.IsOpen(patches) || mayHide(m.class.Node, "spec", "patches")
	for i, classPatch := range patches.Elements() {
		definitions := classPatch.Get("definitions")
		p.unsure = p.unsure || verdicts[i] != disabled && (classPatch.Get("external") != nil || classPatch.Open || distribution.IsOpen(definitions))
		for _, definition := range definitions.Elements() {
			l.work += stepCost + definition.Raw.Len()
			selector := definition.Get("selector")
			// Cluster API converts a template to the version that the selector names.
			if selected, known := m.slot.isSelectedBy(selector); verdicts[i] == enabled && selected && selector.Get("apiVersion").String() == p.apiVersion {
				p.apply(definition, l.onMachine)
			} else if verdicts[i] != disabled && (selected || !known) {
				p.mayApply(definition)
			}
		}
	}
	p.whole, p.open = false, p.unsure || m.cluster == nil && p.kind == controlTemplateKind
	p.others = []*model.File{template.File, m.class.File}
	if m.cluster != nil {
		// Settings and limits for a path are then those of the Cluster's own file.
		from := *p.from
		from.Path = m.cluster.File.Path
		p.from, p.networking = &from, networkingOf(m.cluster.Node)
	}
	return p.setup, p.parts
}

func (p *patching) apply(definition *yaml.Node, onMachine map[string][]*model.File) {
	operations := definition.Get("jsonPatches")
	complete := true
	p.unsure = p.unsure || distribution.IsOpen(operations)
	for _, operation := range operations.Elements() {
		value, sure := p.valueOf(operation, &p.class.Placeholders, new(placeholder.Replacer))
		if !sure {
			value, complete = yaml.NewUnknown(operation.Span()), false
		}
		var failure *yamlpatch.Failure
		p.object, failure = yamlpatch.V5.ApplyOne(p.object, operation, value)
		if failure != nil && failure.Cause == yamlpatch.MissingPath && !p.unsure && p.isSurelyMissing(operation, failure.Subject) {
			problem := "leads through " + path.Base(failure.Subject) + ", which the template " + source.Display(p.object.Get("metadata", "name").String()) + " lacks"
			p.remarks = append(p.remarks, requirement(distribution.Refused, failure.At, "The path", problem, "Add that to the template, or in an earlier operation."))
		}
	}
	from := p.class.Generated[definition]
	if from == nil {
		return
	}
	if complete {
		p.parts = append(p.parts, from)
	}
	for _, file := range onMachine[from.Machine] {
		if file.Caveat == model.Conditional && from.Caveat == model.Conditional {
			file = new(*file)
			file.Caveat = model.NoCaveat
		}
		p.installed = append(p.installed, file)
	}
}

// mayApply takes from the template what a patch may remove. What it may add is left to its own plan.
func (p *patching) mayApply(definition *yaml.Node) {
	p.unsure = true
	for _, operation := range definition.Get("jsonPatches").Elements() {
		if operation.Get("op").String() == "remove" {
			p.object, _ = yamlpatch.V5.ApplyOne(p.object, operation, nil)
		}
	}
}

// isSurelyMissing reports whether the stored template lacks the start of a path, as the written one does. Before v1beta2,
// the webhooks fill in some strings and every object, but no list or map.
func (p *patching) isSurelyMissing(operation *yaml.Node, missing string) bool {
	rest, inSpec := strings.CutPrefix(operation.Get("path").String(), "/"+strings.Join(specPath(p.kind), "/")+"/")
	version := path.Base(p.apiVersion)
	if !inSpec || schemas()[version] == nil {
		return false
	}
	steps := strings.Split(rest, "/")
	if operation.Get("op").String() == "add" {
		steps = steps[:len(steps)-1]
	}
	for depth := max(1, strings.Count(missing, "/")-len(specPath(p.kind))); depth <= len(steps); depth++ {
		if f := schemas()[version].at(steps[:depth]...); f.isCollection() || f != nil && version == "v1beta2" || schemas()[version].at(steps[:depth-1]...).isCollection() {
			return true
		}
	}
	return false
}
