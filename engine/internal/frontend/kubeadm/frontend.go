package kubeadm

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Group is the API group of kubeadm's own kinds.
const Group = "kubeadm.k8s.io"

// FrontEnd makes a plan of each file that holds any of kubeadm's kinds and of each of its command lines, and reads kubeadm's patches.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words: []string{
			"kubeadm", "Kubeadm", "InitConfig", "JoinConfig", "ClusterConfig", "corednsdeployment", "kubeproxydaemonset",
			// An inventory for kubespray gives a configuration of kubeadm.
			"kube_control_plane", "kube-master", "group_vars/k8s_cluster", "group_vars/k8s-cluster", "kube_network_plugin",
		},
		Commands: commandSigns,
		Names:    []string{"kubeadm"},
		Groups:   []string{Group + "/"},
		Keys:     []string{"kubeletExtraArgs"},
	},
	Takes:    isPatch,
	ReadFile: readPatch,
	Shapes:   []*frontend.Shape{{Match: isOwn, Use: frontend.Configuration, LooksOurs: frontend.Always, ReadsAll: true}},
	Parser: func(_ *model.File, headers []frontend.Header) (yaml.Reader, bool) {
		return yaml.Kubeadm, slices.ContainsFunc(headers, isOwn)
	},
	AfterDocuments: planFile,
	ReadScript:     readScript,
	Plan:           planSite,
	Overwritten:    overwritten,
}

func isOwn(h frontend.Header) bool { return h.ConfigurationGroup() == Group }

func planFile(d *frontend.Documents) {
	if !isConfiguration(d.File) {
		return
	}
	config := &Config{From: d.File}
	for _, document := range d.File.Documents {
		if document.Group != "" {
			config.Documents = append(config.Documents, document)
		}
	}
	r := run{Config: config}
	if !r.has(ClusterKind) && !r.has(InitKind) {
		// A file that only joins a node says nothing of the cluster.
		config.Node = &model.Node{Name: cmp.Or(r.nodeName(JoinKind), d.File.Path)}
	} else {
		cluster := model.NewCluster(r.field(ClusterKind, "clusterName").node.Text(), d.File.Path)
		cluster.Version = r.field(ClusterKind, "kubernetesVersion").node.Text()
		config.Node = &model.Node{Cluster: cluster, Name: cmp.Or(r.nodeName(InitKind), "control-plane")}
		if r.has(JoinKind) {
			config.joining = &model.Node{Cluster: cluster, Name: "joining"}
			if name := r.nodeName(JoinKind); name != "" && name != config.Node.Name {
				config.joining.Name = name
			}
		}
	}
	d.Set.Plans = append(d.Set.Plans, config.Plan())
}

// nodeName returns the name that a document gives its node, if that is known.
func (r run) nodeName(kind string) string {
	return model.NameIn(r.field(kind, "nodeRegistration", "name").node.Text())
}
