package kops

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/cloudinit"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file reads fileAssets, the files that kOps writes to the nodes.

// controlPlaneRoleSince is the release from which an asset's role is ControlPlane. Unlike in a group, kOps does not convert Master.
const controlPlaneRoleSince = 26

func assetPath(asset *yaml.Node) string {
	return path.Clean(cmp.Or(asset.Get("path").String(), "/srv/kubernetes/assets/"+asset.Get("name").String()))
}

// writeAssets puts the assets of a spec on a machine. Of two with one path the first counts.
func writeAssets(m *frontend.Machine, spec *yaml.Node) {
	written := map[string]bool{}
	for _, asset := range spec.Get("fileAssets").Elements() {
		install := assetPath(asset)
		if asset.Is(yaml.Map) && !written[install] {
			cloudinit.WriteFile(m, yaml.WithEntry(asset, source.Plain("path"), yaml.NewString(source.Plain(install))))
		}
		written[install] = true
	}
}

func (d decoder) controlPlaneRole() string {
	if d.minor < controlPlaneRoleSince {
		return "Master"
	}
	return "ControlPlane"
}

// missesControlPlane reports whether an asset is surely not written to the control plane.
func (d decoder) missesControlPlane(asset *yaml.Node) bool {
	roles := asset.Get("roles")
	return len(roles.Elements()) > 0 && !roles.Open && !slices.ContainsFunc(roles.Items, func(role *yaml.Node) bool {
		return role.Is(yaml.Unknown) || !role.Value.Known() || role.String() == "ControlPlane" || role.String() == d.controlPlaneRole()
	})
}

// checkRoles remarks on each asset that is meant for the control plane and has no role that kOps takes for it, unless it is already missed there.
func (d decoder) checkRoles(o *object) {
	missed := map[source.Span]bool{}
	for _, remark := range d.remarks.List {
		missed[remark.Span] = true
	}
	for _, asset := range o.get("spec", "fileAssets").Elements() {
		if roles := asset.Get("roles").Elements(); len(roles) == 0 || missed[roles[0].Span()] || !d.missesControlPlane(asset) {
			continue
		}
		for _, role := range asset.Get("roles").Elements() {
			if slices.Contains([]string{"master", "controlplane"}, plain(role.String())) {
				d.remarks.Add(model.Remark{Kind: "missingAssets", Span: role.Value.Span(), Name: assetPath(asset), Value: role.String(), Cause: "role", Suggestion: d.controlPlaneRole()})
			}
		}
	}
}

// checkNamedFiles remarks on each file that a component of the control plane reads, and that nothing writes to its node.
func (d decoder) checkNamedFiles(n *node, component catalog.Component, s section) {
	assets, known := n.assets()
	if !known || component == catalog.Kubelet || component == catalog.KubeProxy {
		return
	}
	for _, named := range catalog.FileSettings(component, d.minor) {
		at := slices.IndexFunc(s.settings, func(given setting) bool { return named.Path == "flags."+given.flag })
		if at < 0 || len(named.Kinds) == 0 || !path.IsAbs(s.settings[at].known()) {
			continue
		}
		given := s.settings[at]
		file := path.Clean(given.known())
		if isOwnFile(file) || slices.ContainsFunc(assets, func(asset *yaml.Node) bool {
			return source.CouldEqual(assetPath(asset), file) && !d.missesControlPlane(asset)
		}) {
			continue
		}
		remark := model.Remark{Kind: "missingAssets", Span: given.value.Value.Span(), Name: given.name, Value: file, Cause: "absent"}
		if near := slices.IndexFunc(assets, func(asset *yaml.Node) bool { return assetPath(asset) == file }); near >= 0 {
			remark.Cause, remark.Suggestion = "other-roles", d.controlPlaneRole()
			remark.Span, remark.Related = assets[near].Get("roles").Items[0].Span(), []source.Note{{Span: remark.Span, Message: "the file is named here"}}
		} else if near := slices.IndexFunc(assets, func(asset *yaml.Node) bool { return path.Base(assetPath(asset)) == path.Base(file) }); near >= 0 {
			remark.Suggestion = assetPath(assets[near])
		} else if n.group == nil {
			// A group that is not in the tree may have it.
			continue
		}
		d.remarks.Add(remark)
	}
}

// isOwnFile reports whether kOps may write a file by itself.
func isOwnFile(file string) bool {
	return strings.HasSuffix(file, "/kubeconfig") || strings.HasSuffix(file, "/encryptionconfig.yaml") || file == "/etc/kubernetes/authn.config"
}

// assets lists those of the node's objects. They are not known to be all its files if a hook or a script may write more.
func (n *node) assets() (assets []*yaml.Node, known bool) {
	for _, o := range n.objects() {
		spec := o.get("spec")
		list := spec.Get("fileAssets")
		if distribution.IsOpen(spec) || distribution.IsOpen(list) || slices.ContainsFunc(list.Elements(), distribution.IsOpen) || spec.Get("hooks") != nil || spec.Get("additionalUserData") != nil {
			return nil, false
		}
		assets = append(assets, list.Elements()...)
	}
	return assets, true
}
