// Package talos is the front end for Talos Linux.
//
// A machine's configuration is a list of documents. The first kind has the sections machine and cluster; from Talos 1.14
// each component may have a document of its own instead. People seldom keep a whole configuration. They keep patches,
// which a tool lays over one that it generates.
//
// Reading gives a start, a [model.Launch] of the component talos, for each file of such documents and each talosctl command
// that takes patches. Planning turns the starts of talhelper, topf, Omni and talosctl into a [recipe] for each machine,
// applies its patches as Talos does, and reads the components' settings from the result. A file that no recipe takes is checked alone.
package talos

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const talos catalog.Component = "talos"

// pointers start the paths of a JSON patch that reach a component.
var pointers = []string{
	"/machine/kubelet", "/machine/files", "/cluster/apiServer", "/cluster/controllerManager", "/cluster/scheduler", "/cluster/proxy", "/cluster/etcd",
}

// FrontEnd reads Talos.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words: append([]string{
			"talosctl", "talosVersion", "TalosControlPlane", "TalosConfig", "omni.sidero", "talos:", "siderolabs/", "apiServer", "controllerManager", "extraArgs",
			"op: create", "KubeAPIServerConfig", "KubeControllerManagerConfig", "KubeAuthorizerConfig", "KubeAdmissionControlConfig",
			"KubeCredentialProviderConfig", "KubeEtcdEncryptionConfig", "KubeNetworkConfig",
		}, pointers...),
		Paths: []string{"talos", "/talconfig.", "/topf.y"},
		Names: []string{"talconfig."},
		Sections: []string{
			"machine.kubelet", "machine.files", "cluster.apiServer", "cluster.controllerManager", "cluster.scheduler", "cluster.proxy", "cluster.etcd", "cluster.network",
		},
		Nested:   append([]string{" machine:", "configPatches", "config_patches", "ConfigPatches.omni", "kind: Talos"}, pointers...),
		Commands: []string{"talosctl"},
	},
	Shapes: []*frontend.Shape{
		{Match: isFirstKind, Read: readFirstKind, ReadNested: readNested, LooksOurs: looksLikeFirstKind, Bears: bears},
		{Match: isRunTogether, Read: readRunTogether, LooksOurs: looksLikeFirstKind},
		{Match: isComponentKind, Read: readComponentKind, LooksOurs: frontend.Always, Bears: func([]string) bool { return true }},
		{Match: isOtherKind, Read: func(*frontend.Documents, *yaml.Node) bool { return false }, LooksOurs: frontend.Never},
		{Match: startsWithOperation, Read: (*frontend.Documents).ReadOther, LooksOurs: looksLikeOperations, Use: frontend.General},
		{Match: isTalconfig, Read: readTalconfig, LooksOurs: frontend.Always},
		{Match: isTopf, LooksOurs: frontend.Always},
		{Match: isProviderObject, Read: readProviderObject, ReadNested: readProviderObject, LooksOurs: frontend.Always},
		{Match: isTerraformBlock, Read: readTerraformBlock, LooksOurs: frontend.Always},
		{Match: isOmni, Read: readOmni, LooksOurs: frontend.Always},
	},
	Parser: func(file *model.File, headers []frontend.Header) (yaml.Reader, bool) {
		h := headers[0]
		return yaml.Talos, isFirstKind(h) && looksLikeFirstKind(h, file.Text.String()) || isComponentKind(h) || isOtherKind(h) || isOmni(h)
	},
	ReadOther: func(d *frontend.Documents, node *yaml.Node) bool {
		return isOperations(node) && readFiles(d, node) || readConfigPatch(d, node)
	},
	ReadInner:      func(d *frontend.Documents, node *yaml.Node) bool { return isOperations(node) && startNested(d, node) },
	AfterDocuments: startFile,
	ReadScript:     readScript,
	Plan:           plan,
}

// readFirstKind reads a document whose keys could be Talos's.
func readFirstKind(d *frontend.Documents, node *yaml.Node) bool {
	if !isConfiguration(d.File, node) {
		return d.ReadOther(node)
	}
	return readFiles(d, node)
}

func readRunTogether(d *frontend.Documents, node *yaml.Node) bool {
	kind, _ := node.Entry("kind")
	ours := looksLikeFirstKind(frontend.Header{}, node.Raw.String())
	if ours {
		d.Broken(kind.Key.Span().Or(head(node)), "this document also has machine or cluster, so a line with --- is missing: Talos refuses the file")
	}
	return ours
}

func readComponentKind(d *frontend.Documents, node *yaml.Node) bool {
	d.CheckHeader(node, "Talos", meantKind(frontend.HeaderOf(node).Kind), apiVersion)
	return true
}

// readNested reads a patch that is a map inside another program's document.
func readNested(d *frontend.Documents, node *yaml.Node) bool {
	return isConfiguration(d.File, node) && startNested(d, node)
}

func startNested(d *frontend.Documents, patch *yaml.Node) bool {
	startWith(d, patch)
	return readFiles(d, patch)
}

// startWith gives a start for a part of a file.
func startWith(d *frontend.Documents, node *yaml.Node) {
	start := newStart(d.File, head(node))
	start.Config = []model.Document{{Node: node, File: d.File}}
	d.Set.Launches = append(d.Set.Launches, start)
}

// startFile gives a start for a file that has documents of Talos or of one of its tools.
func startFile(d *frontend.Documents) {
	isOwn := func(document model.Document) bool {
		h := frontend.HeaderOf(document.Node)
		return isFirstKind(h) && isConfiguration(d.File, document.Node) || isComponentKind(h) || isOperations(document.Node) || isTalconfig(h) || isTopf(h) || isOmni(h)
	}
	if at := slices.IndexFunc(d.File.Documents, isOwn); d.File.Ours && at >= 0 {
		d.Set.Launches = append(d.Set.Launches, newStart(d.File, head(d.File.Documents[at].Node)))
	}
}

func newStart(from *model.File, anchor source.Span) *model.Launch {
	return &model.Launch{Component: talos, From: from, Anchor: anchor}
}

// readInline reads a patch that is a string, as a file of its own.
func readInline(m *frontend.Machine, text source.Text) *model.File {
	file := m.File("patch.yaml")
	file.Format, file.Text, file.Ours = model.Documents, m.Placeholders.Restore(text), true
	if file.Caveat == model.Conditional {
		// A patch in a file does not depend on when the command runs either.
		file.Caveat = model.NoCaveat
	}
	if m.Spend(frontend.Embedded, text.Len(), text.Span()) {
		m.Deeper(text.Span(), func() { m.ReadDocuments(file) })
	}
	return file
}

// head returns the place of a node's first key.
func head(node *yaml.Node) source.Span {
	switch {
	case len(node.Members()) > 0:
		return node.Entries[0].Key.Span()
	case len(node.Elements()) > 0:
		return head(node.Items[0])
	}
	return node.Span()
}
