// Package kubeadm is the front end for kubeadm. It works out the command lines, mounts and configuration that
// kubeadm generates from its own configuration.
package kubeadm

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// The API versions of the components' documents that kubeadm reads.
const (
	KubeletAPIVersion = "kubelet.config.k8s.io/v1beta1"
	ProxyAPIVersion   = "kubeproxy.config.k8s.io/v1alpha1"
)

// The kinds of document that kubeadm reads.
const (
	InitKind    = "InitConfiguration"
	JoinKind    = "JoinConfiguration"
	ClusterKind = "ClusterConfiguration"
	KubeletKind = "KubeletConfiguration"
	ProxyKind   = "KubeProxyConfiguration"
	upgradeKind = "UpgradeConfiguration"
)

// Config is the configuration of one run of kubeadm.
type Config struct {
	Node *model.Node
	// From is the file that paths are resolved from.
	From *model.File
	// Documents are kubeadm's own kinds, and the KubeletConfiguration and
	// KubeProxyConfiguration that go with them. Patches of one kind are merged.
	Documents []model.Document
	Provider  model.Provider
	// Remarks are the provider's own, for the launch of kubeadm.
	Remarks []model.Remark
	// UnitFlags are those that the node's unit adds to the kubelet's, as name=value. It is nil if the unit is not known.
	UnitFlags []string
	// Disk is nil if the node's files are not known.
	Disk *model.Disk
	// joining is the node of the JoinConfiguration, if that is another than Node.
	joining *model.Node
}

// Plan returns the plan that starts kubeadm itself, and the components that it starts.
func (c *Config) Plan() *model.Plan {
	if c.Node.StatedVersion().Len() == 0 {
		c.Node.Version = run{Config: c}.field(ClusterKind, "kubernetesVersion").node.Text()
	}
	return &model.Plan{Node: c.Node, From: c.From, Documents: c.Documents, Launches: c.Launches}
}

// run is one configuration on one minor.
type run struct {
	*Config
	minor   catalog.Minor
	folders model.Folders
	// patches is the node's folder of patches, and patchesUnseen says that it has one which is not in the tree.
	patches       patchFolder
	patchesUnseen bool
}

// withPatchesOf returns the run for the node of an InitConfiguration or a JoinConfiguration.
func (r run) withPatchesOf(kind string) run {
	dir := r.field(kind, "patches", "directory").node.String()
	r.patches = folderAt(r.folders, r.From, dir)
	r.patchesUnseen = dir != "" && len(r.patches) == 0
	return r
}

// setsUpCluster reports whether the configuration is for kubeadm init, whether or not it is for kubeadm join too.
func (r run) setsUpCluster() bool {
	return r.has(InitKind) || r.has(KubeletKind) || r.has(ClusterKind) && !r.has(JoinKind)
}

// Launches returns kubeadm itself, and then the components that it starts.
func (c *Config) Launches(minor catalog.Minor, folders model.Folders) []*model.Launch {
	r := run{Config: c, minor: minor, folders: folders}
	if r = r.withPatchesOf(InitKind); !r.has(InitKind) {
		r = r.withPatchesOf(JoinKind)
	}
	launches := []*model.Launch{r.itself()}
	if r.has(ClusterKind) {
		launches = append(launches, r.apiServer(), r.controllerManager(), r.scheduler())
		if !r.field(ClusterKind, "etcd", "external").given() {
			launches = append(launches, r.etcd())
		}
	}
	// kind gives each node a configuration of its own, with what it takes from the cluster.
	if r.setsUpCluster() && (r.Provider != model.Kind || r.has(InitKind) || !r.has(JoinKind)) {
		launches = append(launches, r.kubelet(InitKind))
	}
	if r.has(JoinKind) {
		kubelet := r.kubelet(JoinKind)
		kubelet.Node = cmp.Or(c.joining, c.Node)
		launches = append(launches, kubelet)
	}
	if r.has(ProxyKind) {
		launches = append(launches, r.proxy())
	}
	return launches
}

func (r run) itself() *model.Launch {
	launch := r.launch(catalog.Kubeadm, r.field(ClusterKind), r.field(InitKind), r.field(JoinKind))
	first := map[string]model.Document{}
	for _, document := range r.Documents {
		kind := document.Node.Get("kind")
		if earlier, repeated := first[document.Kind]; repeated {
			launch.Remarks = append(launch.Remarks, model.Remark{
				Kind: "repeatedKinds", Span: kind.Span(), Name: document.Kind,
				Related: []source.Note{{Span: earlier.Node.Get("kind").Span(), Message: "the first one"}},
			})
			continue
		}
		first[document.Kind] = document
		if document.Kind != KubeletKind && document.Kind != ProxyKind {
			launch.Config = append(launch.Config, document)
		}
	}
	launch.Remarks = slices.Concat(launch.Remarks, r.namelessArgs(), r.unreadDocuments(), r.Remarks)
	return launch
}

// unreadDocuments remarks on the documents of a plain kubeadm file that kubeadm makes nothing of.
func (r run) unreadDocuments() []model.Remark {
	if r.Provider != model.NoProvider {
		return nil
	}
	var remarks []model.Remark
	joinOnly := r.has(JoinKind) && !r.has(InitKind) && !r.has(ClusterKind)
	for _, document := range r.From.Documents {
		switch members := document.Node.Members(); {
		case document.Partial || document.Node.Open || len(members) == 0:
		case document.Kind == "":
			remarks = append(remarks, model.Remark{Kind: "kindlessDocuments", Span: members[0].Key.Span()})
		case joinOnly && (document.Kind == KubeletKind || document.Kind == ProxyKind):
			remarks = append(remarks, model.Remark{Kind: "unjoinedDocuments", Name: document.Kind, Span: document.Node.Get("kind").Span()})
		}
	}
	return remarks
}

// launch starts a component whose anchor is the first of the fields that is written.
func (r run) launch(component catalog.Component, anchors ...field) *model.Launch {
	launch := &model.Launch{
		Component: component, Node: r.Node, Launcher: model.ByKubeadm, Provider: r.Provider,
		Traits: model.Traits{OwnsConfigFile: true, StockBinary: true, Linux: component != catalog.Kubelet, AddsDashes: true, MountKey: "extraVolumes"},
		From:   r.From, Files: []*model.File{r.From}, Disk: r.Disk,
	}
	for _, anchor := range anchors {
		launch.Anchor = launch.Anchor.Or(anchor.key.Span())
	}
	for _, document := range r.Documents {
		launch.Anchor = launch.Anchor.Or(document.Node.Get("kind").Span()).Or(document.Node.Span())
	}
	launch.Anchor = launch.Anchor.Or(r.From.Text.Slice(0, 0).Span())
	return launch
}

func (r run) document(kind string) (model.Document, bool) {
	for _, document := range r.Documents {
		if document.Kind == kind {
			return document, true
		}
	}
	return model.Document{}, false
}

func (r run) has(kind string) bool {
	_, ok := r.document(kind)
	return ok
}

// field is a place in a document, whether or not anything is written there.
type field struct {
	key  source.Text
	node *yaml.Node
	name string
	// hidden says that a hole or a patch may set it, or add to it.
	hidden bool
	// foreign says that a provider or another file may set it although it is not written.
	foreign bool
}

func (r run) field(kind string, keys ...string) field {
	document, ok := r.document(kind)
	key, _ := document.Node.Entry("kind")
	root := field{key: key.Key, node: document.Node, name: kind, foreign: !ok || document.Partial && r.Provider != model.Kind || document.Foreign}
	// An open root stands for a patch that was not read, which may add anything anywhere.
	root.hidden = ok && (document.Node.Open && r.Provider != model.NoProvider || document.Partial && r.Provider == model.NoProvider)
	return root.get(keys...)
}

func (f field) get(keys ...string) field {
	for _, key := range keys {
		entry, ok := f.node.Entry(key)
		hidden := f.hidden || !ok && f.open()
		f = field{key: entry.Key, node: entry.Value, name: key, hidden: hidden, foreign: f.foreign}
	}
	return f
}

func (f field) given() bool { return f.node != nil && f.node.Kind != yaml.Null }

// open reports whether a collection may have members that are not written.
func (f field) open() bool {
	return f.hidden || f.node != nil && (f.node.Open || f.node.Kind == yaml.Unknown)
}

// or returns the field's text, or kubeadm's default, or a hole if something else may set it.
func (f field) or(fallback string) source.Text {
	switch {
	case f.node.String() != "":
		return f.node.Text()
	case f.hidden || f.foreign:
		return f.hole()
	default:
		return source.Plain(fallback)
	}
}

// orDetected returns the field's text, or a hole for what kubeadm finds out on the machine.
func (f field) orDetected() source.Text {
	f.hidden = true
	return f.or("")
}

func (f field) hole() source.Text { return source.Hole(f.name, source.Span{}) }
