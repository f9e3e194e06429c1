package talos

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file reads talhelper's talconfig.yaml.
// Source: budimanjojo/talhelper, pkg/config, pkg/generate and pkg/patcher, at 39b69792.

func isTalconfig(h frontend.Header) bool {
	return h.Kind == "" && h.Has("clusterName") && h.Has("endpoint") && (h.Has("nodes") || h.Has("talosVersion"))
}

func readTalconfig(d *frontend.Documents, config *yaml.Node) bool {
	m := d.NewMachine(d.File)
	read := map[position]bool{}
	for _, holder := range append([]*yaml.Node{config, config.Get("controlPlane"), config.Get("worker")}, config.Get("nodes").Elements()...) {
		for _, item := range holder.Get("patches").Elements() {
			// An alias repeats a patch.
			if at := startOf(item.Text()); item.Is(yaml.String) && !strings.HasPrefix(item.String(), "@") && !read[at] {
				read[at] = true
				readInline(m, item.Text())
			}
		}
		// Early releases took these, and merged the first in another way than Talos does.
		for _, patch := range []*yaml.Node{holder.Get("inlinePatch"), holder.Get("configPatches")} {
			if (patch.Is(yaml.Map) || isOperations(patch)) && !read[startOf(patch.Raw)] {
				read[startOf(patch.Raw)] = startNested(d, patch)
			}
		}
		addFiles(m, holder.Get("machineFiles").Elements())
	}
	m.Finish()
	return true
}

// talhelper makes the recipes of one talconfig.yaml.
type talhelper struct {
	*planner
	from      *model.File
	variables variables
	// filled holds each layer with the variables put in, and files the one for each list of machineFiles.
	filled map[*layer]*layer
	files  map[*yaml.Node]*layer
	faults distribution.Remarks
}

func (p *planner) recipesOfTalhelper(from *model.File, config *yaml.Node) (recipes []*recipe) {
	t := talhelper{planner: p, from: from, variables: p.variablesBeside(from), filled: map[*layer]*layer{}, files: map[*yaml.Node]*layer{}}
	t.faults.By = "talhelper"
	own := func(key string) *yaml.Node { return t.variables.fill(follow(config, key)) }
	cluster := model.NewCluster(own("clusterName").Text(), from.Path)
	cluster.Version = versionText(own("kubernetesVersion"))
	stated := releaseIn(versionText(own("talosVersion")))
	endpoint := &layer{nodes: []*yaml.Node{yaml.Nest(own("endpoint"), "cluster", "controlPlane", "endpoint")}}
	network, last := networkPatch(stated, own("clusterPodNets"), own("clusterSvcNets"), own("domain")), t.patches(config)
	if signs.ContainsAny(from.Text.String(), []string{" inlinePatch:", " configPatches:"}) {
		last = slices.Insert(last, 0, p.take(nil))
	}
	ofRole := map[role]*yaml.Node{controlPlane: config.Get("controlPlane"), worker: config.Get("worker")}
	shared := map[role][]*layer{controlPlane: t.patches(ofRole[controlPlane]), worker: t.patches(ofRole[worker])}
	for _, node := range nodesOf(config) {
		name, _ := node.Entry("hostname")
		r := &recipe{
			cluster: cluster, role: worker, from: from, anchor: name.Key.Span().Or(head(config)), base: generatedBase,
			release: stated, contract: stated, expands: t.variables["patch"] == nil, isWhole: true,
		}
		if isControlPlane := follow(node, "controlPlane"); isControlPlane != nil && !isFalse(isControlPlane) {
			r.role = controlPlane
		}
		r.name = cmp.Or(model.NameIn(t.variables.fill(name.Value).Text()), string(r.role))
		first, inherited := []*layer{endpoint, network}, shared[r.role]
		if files := cmp.Or(node.Get("machineFiles"), ofRole[r.role].Get("machineFiles")); files != nil {
			first = append(first, t.filesPatch(files))
		}
		if isTrue(node.Get("overridePatches")) {
			inherited = nil
		}
		p.stack(r, first, inherited, t.patches(node), last)
		recipes = append(recipes, r)
	}
	recipes[0].remarks = t.faults.List
	return recipes
}

// nodesOf returns the nodes. If the list is not known, it has one of each role.
func nodesOf(config *yaml.Node) []*yaml.Node {
	nodes := slices.DeleteFunc(slices.Clone(config.Get("nodes").Elements()), func(node *yaml.Node) bool { return !node.Is(yaml.Map) })
	if len(nodes) > 0 && !config.Get("nodes").Open {
		return nodes
	}
	return append(nodes, yaml.Nest(yaml.NewString(source.Plain("true")), "controlPlane"), &yaml.Node{Kind: yaml.Map})
}

// patches returns the layers of a map's patches.
func (t *talhelper) patches(holder *yaml.Node) (layers []*layer) {
	list := t.faults.Get(holder, "patches", yaml.List, distribution.Refused)
	for _, item := range list.Elements() {
		var l *layer
		switch name, isFile := strings.CutPrefix(t.variables.fill(item).String(), "@"); {
		case item.Is(yaml.Map) || item.Is(yaml.List):
			t.faults.Add(model.Remark{Kind: "failedPatches", Cause: "unquoted", Span: head(item)})
			l = &layer{file: t.from, nodes: []*yaml.Node{item}}
		case isFile:
			l = t.takeBeside(t.from, name)
		default:
			l = t.takeInline(item.Text())
		}
		layers = append(layers, t.fill(l))
	}
	if distribution.IsOpen(list) {
		layers = append(layers, t.take(nil))
	}
	return layers
}

func (t *talhelper) fill(l *layer) *layer {
	if t.filled[l] == nil {
		t.filled[l] = &layer{file: l.file, unknown: l.unknown}
		for _, node := range l.nodes {
			t.filled[l].nodes = append(t.filled[l].nodes, t.variables.fill(node))
		}
	}
	return t.filled[l]
}

// filesPatch returns the patch that a list of machineFiles amounts to.
func (t *talhelper) filesPatch(files *yaml.Node) *layer {
	if t.files[files] == nil {
		list := *files
		list.Items = nil
		for _, item := range files.Elements() {
			list.Items = append(list.Items, yaml.WithEntry(item, source.Plain("skipEnvsubst"), nil))
		}
		t.files[files] = &layer{nodes: []*yaml.Node{yaml.Nest(&list, "machine", "files")}}
	}
	return t.files[files]
}

// variables are those that talhelper puts into its files.
type variables map[string]*yaml.Node

// variablesBeside reads the files that talhelper reads by default, in its order.
func (p *planner) variablesBeside(from *model.File) variables {
	all := variables{}
	for _, name := range []string{"talenv.yaml", "talenv.sops.yaml", "talenv.yml", "talenv.sops.yml"} {
		if file := p.Index.At(path.Join(path.Dir(from.Path), name)); file != nil && len(file.Documents) > 0 {
			for _, entry := range file.Documents[0].Node.Members() {
				all[entry.Key.String()] = entry.Value
			}
		}
	}
	return all
}

// fill returns a node with the values of the variables in place of their holes.
func (v variables) fill(node *yaml.Node) *yaml.Node {
	if node == nil || len(v) == 0 || node.Raw.Known() {
		return node
	}
	filled := *node
	filled.Entries, filled.Items = slices.Clone(node.Entries), slices.Clone(node.Items)
	for i, entry := range node.Entries {
		filled.Entries[i].Value = v.fill(entry.Value)
	}
	for i, item := range node.Items {
		filled.Items[i] = v.fill(item)
	}
	text := v.fillText(node.Value)
	if node.Is(yaml.Unknown) && text.Known() && !strings.ContainsAny(text.String(), "\n#") {
		if scalar, _ := yaml.ParseDocument(text); scalar != nil && !scalar.Is(yaml.Map) && !scalar.Is(yaml.List) {
			return scalar
		}
	} else if node.Is(yaml.String) && !strings.Contains(node.String(), "\n") {
		filled.Value = text
	}
	return &filled
}

func (v variables) fillText(text source.Text) source.Text {
	var filled source.Builder
	for {
		start, end := source.FindHole(text.String())
		if start < 0 {
			filled.Write(text)
			return filled.Text()
		}
		hole := text.Slice(start, end)
		if written := hole.Span(); !written.IsZero() && strings.HasPrefix(written.String(), "$") {
			switch value := v[strings.Trim(written.String(), "${}")]; {
			case value.Is(yaml.Float):
				hole = value.Raw
			case value.String() != "" && value.Value.Known():
				hole = value.Value
			}
		}
		filled.Write(text.Slice(0, start))
		filled.Write(hole)
		text = text.From(end)
	}
}
