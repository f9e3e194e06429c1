package kind

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file finds the patches and settings that never reach a component, of which kind says nothing.

// ownPatches returns the patches that are judged with a node: its own, and for the first node the cluster's.
func (c *cluster) ownPatches(n *node) []kindPatch {
	if n == c.nodes[0] {
		return slices.Concat(c.patches, n.patches)
	}
	return n.patches
}

// uses reports whether kubeadm reads a kind of document on a node.
func (c *cluster) uses(n *node, kind string) bool {
	return (kind == kubeadm.JoinKind) != (n == c.nodes[0])
}

// unapplied remarks on a node's patches that change nothing, although they would make a difference.
func (c *cluster) unapplied(n *node, minor catalog.Minor) (remarks []model.Remark) {
	own := c.ownPatches(n)
	for i, p := range own {
		ofCluster := i < len(own)-len(n.patches)
		var remark model.Remark
		switch {
		case p.node == nil || len(p.node.Entries)+len(p.node.Items) == 0:
			continue
		case p.kind == "":
			remark = ignored("kindless", "kind", p.kindAt)
			remark.Suggestion = kindWith(p.asMerge())
		case !slices.Contains(documentKinds, p.kind):
			remark = ignored("kind", p.kind, p.kindAt)
			remark.Suggestion, _ = suggest.Nearest(p.kind, slices.Values(documentKinds))
		case !p.matches(minor) && !c.hasTwin(p, own, minor) && c.differs(n, p, minor):
			remark = ignored("version", p.apiVersion, p.versionAt)
			if remark.Value = writtenVersion(p.kind, minor); p.node.Kind == yaml.List {
				remark.Cause = "json-version"
			}
		case p.matches(minor) && !ofCluster && !c.uses(n, p.kind) && c.differs(n, p, minor):
			remark = ignored(misplacement(p.kind), p.kind, p.kindAt)
			remark.Value = n.Name
		default:
			continue
		}
		remarks = append(remarks, remark)
	}
	return remarks
}

func misplacement(kind string) string {
	switch kind {
	case kubeadm.InitKind:
		return "joins"
	case kubeadm.JoinKind:
		return "initialises"
	default:
		return "not-first"
	}
}

// kindWith returns the one kind of document that has all the keys of a patch, or "".
func kindWith(patch *yaml.Node) (found string) {
	for _, kind := range documentKinds {
		lacks := func(entry yaml.Entry) bool {
			_, has := catalog.FieldHistory(writtenVersion(kind, catalog.Newest()), kind, entry.Key.String()).At(catalog.Newest())
			return !has
		}
		if !slices.ContainsFunc(patch.Members(), lacks) {
			if found != "" {
				return ""
			}
			found = kind
		}
	}
	return found
}

// hasTwin reports whether another patch names the API version that is written, and sets the same section. A file for several releases has such sets.
func (c *cluster) hasTwin(p kindPatch, others []kindPatch, minor catalog.Minor) bool {
	sections := p.asMerge()
	return slices.ContainsFunc(others, func(other kindPatch) bool {
		return other.kind == p.kind && other.apiVersion != "" && other.matches(minor) && slices.ContainsFunc(other.asMerge().Members(), func(entry yaml.Entry) bool {
			return entry.Key.String() != "kind" && sections.Get(entry.Key.String()) != nil
		})
	})
}

// differs reports whether a patch sets something that the document which its node really gets does not have.
func (c *cluster) differs(n *node, p kindPatch, minor catalog.Minor) bool {
	documents, kind := c.configOf(c.nodes[0], minor).documents, p.kind
	if kind == kubeadm.InitKind || kind == kubeadm.JoinKind {
		if documents, kind = c.configOf(n, minor).documents, kubeadm.InitKind; n != c.nodes[0] || p.kind == kubeadm.JoinKind && !p.matches(minor) {
			kind = kubeadm.JoinKind
		}
	}
	document := documents[kind]
	if document == nil {
		return false
	}
	if p.node.Kind == yaml.List {
		same := func(other kindPatch) bool {
			return other.kind == kind && other.matches(minor) && showsSame(other.node, p.node)
		}
		giver := n
		if kind != kubeadm.JoinKind {
			giver = c.nodes[0]
		}
		return !slices.ContainsFunc(slices.Concat(c.patches, giver.patches), same)
	}
	patched, _ := merge(document, yaml.WithEntry(p.node, source.Plain("kind"), nil), minor, true)
	return !showsSame(document, patched)
}

// showsSame reports whether two nodes have the same members, whatever more they may have.
func showsSame(a, b *yaml.Node) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return a.String() == b.String() && len(a.Entries) == len(b.Entries) && slices.EqualFunc(a.Items, b.Items, showsSame) &&
		!slices.ContainsFunc(a.Entries, func(entry yaml.Entry) bool { return !showsSame(entry.Value, b.Get(entry.Key.String())) })
}

// unused returns a node's patches that it gets nothing from on a minor, but whose names can be checked there.
func (c *cluster) unused(n *node, minor catalog.Minor) []kindPatch {
	own := c.ownPatches(n)
	var unused []kindPatch
	for i, p := range own {
		serves := c.uses(n, p.kind) || i < len(own)-len(n.patches) && len(c.nodes) > 1
		isOlder := strings.HasPrefix(p.apiVersion, kubeadm.Group+"/v1") && path.Base(p.apiVersion) < path.Base(writtenVersion(kubeadm.ClusterKind, minor))
		if p.node != nil && slices.Contains(documentKinds, p.kind) && (p.matches(minor) && !serves || !p.matches(minor) && isOlder && !c.hasTwin(p, own, minor)) {
			unused = append(unused, p)
		}
	}
	return unused
}

// overridden remarks on kind's own settings whose flag a patch replaces with one that lacks some of them.
func (c *cluster) overridden(n *node, minor catalog.Minor) (remarks []model.Remark) {
	documents := c.configOf(n, minor).documents
	check := func(owner *yaml.Node, key string, arguments *yaml.Node, flag, place string) {
		setting, _ := owner.Entry(key)
		value := arguments.Get(flag)
		for _, item := range arguments.Elements() {
			if item.Get("name").String() == flag {
				value = item.Get("value")
			}
		}
		isLost := func(entry yaml.Entry) bool { return !strings.Contains(value.String(), entry.Key.String()+"=") }
		if value != nil && value.Value.Known() && slices.ContainsFunc(setting.Value.Members(), isLost) {
			remarks = append(remarks, model.Remark{
				Kind: "lostSettings", By: program, Span: setting.Key.Span(), Name: key, Value: "the " + flag + " that a patch gives " + place,
				Related: []source.Note{{Span: value.Span(), Message: "this one counts"}},
			})
		}
	}
	registration := kubeadm.JoinKind
	if n == c.nodes[0] {
		registration = kubeadm.InitKind
		document := documents[kubeadm.ClusterKind]
		check(c.spec, "runtimeConfig", document.Get("apiServer", "extraArgs"), "runtime-config", "apiServer")
		for _, section := range []string{"apiServer", "controllerManager", "scheduler"} {
			check(c.spec, "featureGates", document.Get(section, "extraArgs"), "feature-gates", section)
		}
	}
	check(n.spec, "labels", documents[registration].Get("nodeRegistration", "kubeletExtraArgs"), "node-labels", "the kubelet")
	return remarks
}
