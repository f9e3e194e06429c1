package eks

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file reads nodeadm's NodeConfig, as nodeadm/api/v1alpha1 of awslabs/amazon-eks-ami v20260724 defines it.

const (
	nodeConfigGroup = "node.eks.aws"
	nodeConfigKind  = "NodeConfig"
	configPlace     = "spec.kubelet.config"
)

// The maps of a NodeConfig on the way to the kubelet's settings. nodeadm drops any key that it does not know.
var (
	nodeConfigTop = section{
		place: nodeConfigKind, keys: []string{"spec"}, fieldsHome: configPlace, outcome: distribution.Dropped,
		homes: map[string]string{"kubelet": "spec", "config": "spec.kubelet", "flags": "spec.kubelet"},
	}
	nodeConfigSpec = section{
		place: "spec", keys: []string{"kubelet"}, others: []string{"featureGates"}, fieldsHome: configPlace, outcome: distribution.Dropped,
		homes: map[string]string{"config": "spec.kubelet", "flags": "spec.kubelet", "maxPodsExpression": "spec.kubelet"},
	}
	nodeConfigCluster = section{place: "spec.cluster", fieldsHome: configPlace, outcome: distribution.Dropped, homes: map[string]string{"kubelet": "spec"}}
	nodeConfigKubelet = section{
		place: "spec.kubelet", keys: []string{"config", "flags", "maxPodsExpression"}, closed: true, fieldsHome: configPlace, outcome: distribution.Dropped,
	}
)

func isNodeConfig(h frontend.Header) bool {
	if h.Group() == nodeConfigGroup {
		return !strings.HasSuffix(h.Kind, "List")
	}
	return strings.HasPrefix(h.Kind, "Node") && frontend.MisspellsGroup(h.APIVersion, nodeConfigGroup) && suggest.Resembles(h.Kind, nodeConfigKind) != ""
}

func readNodeConfig(d *frontend.Documents, node *yaml.Node) bool {
	d.CheckHeader(node, string(nodeadm), nodeConfigKind, nodeConfigGroup+"/v1alpha1")
	remarks := distribution.Remarks{By: string(nodeadm)}
	spec := remarks.Get(node, "spec", yaml.Map, distribution.Refused)
	kubelet := remarks.Get(spec, "kubelet", yaml.Map, distribution.Refused)
	nodeConfigTop.check(&remarks, node)
	nodeConfigSpec.check(&remarks, spec)
	nodeConfigCluster.check(&remarks, spec.Get("cluster"))
	nodeConfigKubelet.check(&remarks, kubelet)
	for _, gate := range spec.Get("featureGates").Members() {
		if len(catalog.GateHistory(catalog.Kubelet, gate.Key.String())) > 0 {
			remarks.Misplaced(gate.Key, "spec.featureGates", distribution.Dropped, configPlace+".featureGates")
		}
	}

	s := newStart(d.Reader, d.File, nodeadm, keyOf(spec, "kubelet").Span().Or(node.Entries[0].Key.Span()))
	switch {
	case spec.Get("hybrid") != nil:
		// The nodeadm of hybrid nodes is another program, which takes the same document.
		s.Launcher = model.Unlaunched
		s.doubt(model.Likely, "the node is a hybrid one")
	case strings.Contains(d.File.Folder(), "nodeadm.d"):
		s.doubt(model.Likely, "nodeadm merges it with the user data")
	}
	s.Args = flagsOf(&remarks, kubelet)
	s.addFields(remarks.Get(kubelet, "config", yaml.Map, distribution.Refused), d.File)
	s.addRemarks(remarks)
	s.keep(d.Reader)
	return true
}

// flagsOf returns the words that the kubelet gets. nodeadm joins the items with spaces into a variable, which systemd splits.
func flagsOf(remarks *distribution.Remarks, kubelet *yaml.Node) []model.Arg {
	list := remarks.Get(kubelet, "flags", yaml.List, distribution.Refused)
	var line source.Builder
	for _, item := range list.Elements() {
		if checkString(remarks, keyOf(kubelet, "flags"), item, "each item as one string, as in --name=value", distribution.Refused) {
			line.Write(item.Text())
		} else {
			line.Write(source.Hole("item", item.Span()))
		}
		line.WritePlain(" ")
	}
	flags := model.Args(systemd.Split(line.Text()))
	if distribution.IsOpen(list) {
		flags = append(flags, distribution.MoreFlags("flags"))
	}
	return flags
}
