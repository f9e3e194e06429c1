package kind

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/frontend/patch"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// This file reads patches, and applies them as kind does. Source: pkg/internal/patch of kind v0.11.1 to v0.32.0.

// kindPatch is a merge patch, or a list of operations, for one kind of document. One without a node is not known, and may set anything.
type kindPatch struct {
	apiVersion, kind string
	node             *yaml.Node
	// kindAt and versionAt are where those are written, or else where the patch starts.
	kindAt, versionAt source.Span
}

// matches reports whether kind applies the patch to its document on a minor.
func (p kindPatch) matches(minor catalog.Minor) bool {
	return p.apiVersion == "" || source.CouldEqual(p.apiVersion, writtenVersion(p.kind, minor))
}

// asMerge returns what the patch sets, as a merge patch.
func (p kindPatch) asMerge() *yaml.Node {
	if p.node.Kind != yaml.List {
		return p.node
	}
	node, _ := yamlpatch.V5.Apply(&yaml.Node{Kind: yaml.Map, Open: true}, p.node)
	return onlyIf(node.Is(yaml.Map), node)
}

func refused(cause, name, reason string, at source.Span) model.Remark {
	return model.Remark{Kind: kubeadm.RefusedPatches, By: program, Cause: cause, Name: name, Value: reason, Span: at}
}

// patchesOf parses the patches of a cluster or node, in the order that kind applies them.
func (c *cluster) patchesOf(d *frontend.Documents, owner *yaml.Node) []kindPatch {
	merges, operations := owner.Get("kubeadmConfigPatches"), owner.Get("kubeadmConfigPatchesJSON6902")
	if c.isOld {
		operations = owner.Get("kubeadmConfigPatchesJson6902")
	}
	var patches []kindPatch
	for _, item := range merges.Elements() {
		patches = append(patches, c.mergePatches(d, item)...)
	}
	isOpen := func(list *yaml.Node) bool { return list != nil && (list.Open || !list.Value.Known()) }
	if owner != nil && owner.Open || isOpen(merges) || isOpen(operations) {
		patches = append(patches, kindPatch{})
	}
	for _, item := range operations.Elements() {
		patches = append(patches, c.jsonPatch(d, item))
	}
	return patches
}

func (c *cluster) mergePatches(d *frontend.Documents, item *yaml.Node) (patches []kindPatch) {
	nodes, read := []*yaml.Node{item}, true // kind refuses a map, but what it sets is checked
	if item.Kind != yaml.Map {
		nodes, read = patch.Parse(d, item)
	}
	if !read {
		patches = append(patches, kindPatch{})
	}
	for _, node := range nodes {
		if node.Kind == yaml.List {
			c.remarks.Add(refused("operations", "kubeadmConfigPatches", "", firstOf(node).Head()))
			continue
		}
		h := frontend.HeaderOf(node)
		p := kindPatch{apiVersion: h.APIVersion, kind: h.Kind, kindAt: node.Get("kind").Span().Or(node.Head())}
		p.versionAt = node.Get("apiVersion").Span().Or(p.kindAt)
		// Early releases of kind matched patches by a name that kubeadm never sees.
		p.node = yaml.WithEntry(yaml.WithEntry(node, source.Plain("metadata"), nil), source.Plain("apiVersion"), nil)
		if source.HasHole(h.Kind) || h.Kind == "" && node.Open {
			p = kindPatch{}
		}
		if patch.Count(d.Reader, node.Span()) {
			patches = append(patches, p)
		}
	}
	return patches
}

func firstOf(list *yaml.Node) *yaml.Node {
	if len(list.Items) > 0 {
		return list.Items[0]
	}
	return list
}

func (c *cluster) jsonPatch(d *frontend.Documents, item *yaml.Node) kindPatch {
	p := kindPatch{kind: item.Get("kind").String(), apiVersion: item.Get("version").String(), kindAt: item.Get("kind").Span().Or(item.Head())}
	if group := item.Get("group").String(); group != "" {
		p.apiVersion = group + "/" + p.apiVersion
	}
	p.versionAt = item.Get("version").Span().Or(item.Get("group").Span()).Or(p.kindAt)
	nodes, read := []*yaml.Node{item.Get("patch")}, true // kind refuses a list, but what it sets is checked
	if !nodes[0].Is(yaml.List) {
		nodes, read = patch.Parse(d, item.Get("patch"))
	}
	switch {
	case !read || item.Open || source.HasHole(p.kind) || len(nodes) == 0 || nodes[0].Open:
		return kindPatch{}
	case nodes[0].Kind != yaml.List:
		c.remarks.Add(refused("no-operations", "patch", "", nodes[0].Head()))
	case slices.ContainsFunc(nodes[0].Items, func(op *yaml.Node) bool { return !patch.CountOperation(d.Reader, op) }):
		return kindPatch{}
	}
	p.node = nodes[0]
	return p
}

// config is the configuration that kind writes for a node.
type config struct {
	minor     catalog.Minor
	documents map[string]*yaml.Node
	remarks   []model.Remark
	// open says that a patch is not known.
	open bool
}

func (c *config) apply(patches []kindPatch) {
	for _, p := range patches {
		switch document := c.documents[p.kind]; {
		case p.node == nil && !c.open:
			for kind, document := range c.documents {
				c.documents[kind] = yamlpatch.Opened(document)
			}
			c.open = true
		case p.node == nil || document == nil || !p.matches(c.minor):
		case p.node.Kind == yaml.List:
			c.operate(p)
		default:
			var remarks []model.Remark
			c.documents[p.kind], remarks = merge(document, p.node, c.minor, p.apiVersion == "")
			c.remarks = append(c.remarks, remarks...)
		}
	}
}

func (c *config) operate(p kindPatch) {
	for _, operation := range p.node.Items {
		steps := yamlpatch.Steps(operation)
		if len(steps) > 0 && slices.Contains([]string{"apiVersion", "kind", "metadata"}, steps[0].String()) {
			continue
		}
		document, failure := yamlpatch.V5.ApplyOne(c.documents[p.kind], operation, operation.Get("value"))
		if failure != nil {
			remark := refused(string(failure.Cause), failure.Subject, failure.Reason(), failure.At)
			if c.minor >= firstV1beta4 && failure.Cause == yamlpatch.MissingPath && strings.Contains(failure.Subject, "xtraArgs/") {
				remark.Cause = "argument-list"
			}
			if source.HasHole(p.apiVersion) {
				continue
			}
			// What it was meant to set is checked all the same.
			c.remarks = append(c.remarks, remark)
			document, _ = merge(c.documents[p.kind], kindPatch{node: list(operation)}.asMerge(), c.minor, true)
		}
		if document.Is(yaml.Map) {
			c.documents[p.kind] = document
		}
	}
}
