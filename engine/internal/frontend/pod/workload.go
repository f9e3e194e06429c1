package pod

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
	"github.com/kubevet/kubevet/rules/suggest"
)

var (
	appVersions = []string{"apps/v1", "apps/v1beta1", "apps/v1beta2", "extensions/v1beta1"}

	// workloadVersions has, for each kind of object that holds a pod, the API versions that have had it, the current one first.
	workloadVersions = map[string][]string{
		"Pod":                   {"v1"},
		"PodTemplate":           {"v1"},
		"ReplicationController": {"v1"},
		"DeploymentConfig":      {"apps.openshift.io/v1", "v1"},
		"DaemonSet":             appVersions,
		"Deployment":            appVersions,
		"ReplicaSet":            appVersions,
		"StatefulSet":           appVersions,
		"Job":                   {"batch/v1"},
		"CronJob":               {"batch/v1", "batch/v1beta1", "batch/v2alpha1"},
	}
)

// mayBeWorkload accepts a workload's kind, and any kind in Kubernetes' own groups of
// workloads. Nobody can add a kind to those, so one that holds a pod is misspelt.
func mayBeWorkload(h frontend.Header) bool {
	return yamlpatch.PodSpecPath(h.Kind) != nil ||
		h.Has("spec") && (h.APIVersion != "" && slices.Contains([]string{"", "apps", "batch"}, h.Group()) || h.APIVersion == "" && strings.EqualFold(h.Kind, "Pod"))
}

// workloadKindOf returns the kind of a workload as it is meant, or "" if the document is none.
func workloadKindOf(node *yaml.Node) string {
	written := frontend.HeaderOf(node).Kind
	switch meant := suggest.Resembles(written, slices.Sorted(maps.Keys(workloadVersions))...); {
	case meant != "":
		return meant
	case node.Get("spec", "containers") != nil:
		return "Pod"
	case node.Get("spec", "template", "spec") == nil:
		return ""
	case node.Get("spec", "replicas") == nil:
		return "DaemonSet"
	default:
		return "Deployment"
	}
}

// readWorkload reads a pod or an object that holds one, and reports whether it runs a component.
func readWorkload(d *frontend.Documents, node *yaml.Node) bool {
	kind := workloadKindOf(node)
	if kind == "" && d.File.IsManifest() {
		kind = "Pod"
	}
	if kind == "" || len(node.Members()) == 0 {
		return false
	}
	p := podOf(d, node, kind)
	before := len(d.Set.Launches)
	found := p.containers()
	if p.patch || d.File.Caveat == model.Templated {
		return found
	}
	faults := p.shapeFaults(node, yamlpatch.PodSpecPath(kind))
	if !found && !p.addLostLaunch(node, faults) {
		return false
	}
	first := d.Set.Launches[before]
	first.Remarks = slices.Concat(first.Remarks, faults, p.placeFaults(node))
	reader := "Kubernetes"
	if p.static {
		reader = frontend.TheKubelet
	}
	d.CheckObjectHeader(node, reader, kind, p.whole, workloadVersions[kind]...)
	return true
}

func podOf(d *frontend.Documents, node *yaml.Node, kind string) *pod {
	p := &pod{Reader: d.Reader, file: d.File, spec: node.Get(yamlpatch.PodSpecPath(kind)...), static: kind == "Pod" && mayBeStatic(d, node)}
	p.onEveryNode = kind == "DaemonSet" && !strings.Contains(node.Raw.String(), "kubernetes.io/hostname") && p.spec.Get("nodeName") == nil
	// The API server requires a selector of all but a pod, so only a patch can do without one.
	hasSelector := node.Get("spec", "selector") != nil
	p.patch = !hasSelector && !d.File.IsManifest() && frontend.LiesAmongPatches(d.File.Place)
	// A patch repeats the names of what it changes, and little else.
	restates := strings.Contains(node.Raw.String(), "hostNetwork")
	p.whole = d.File.IsManifest() || !frontend.LiesAmongPatches(d.File.Place) && restates && (kind == "Pod" || strings.Contains(node.Raw.String(), "selector"))
	return p
}

// mayBeStatic is false for a pod that a controller owns, and for one with a
// name of its own that runs off the host's network, as a second scheduler does.
func mayBeStatic(d *frontend.Documents, node *yaml.Node) bool {
	if slices.ContainsFunc(node.Get("metadata", "ownerReferences").Elements(), func(owner *yaml.Node) bool { return owner.Get("kind").String() != "Node" }) {
		return false
	}
	name := node.Get("metadata", "name").String()
	return d.File.Install != "" || node.Get("spec", "hostNetwork") != nil || name == "" || naming.Program(name) != ""
}

// addLostLaunch stands in for the component of a pod whose faults hide its command line, and reports whether there is one.
func (p *pod) addLostLaunch(node *yaml.Node, faults []model.Remark) bool {
	if !slices.ContainsFunc(faults, func(fault model.Remark) bool { return fault.Cause != ignoredKey }) {
		return false
	}
	component := cmp.Or(signs.ShownLaunch(node.Raw.String()), frontend.ManifestOf(p.file.Place))
	if component == "" && showsEtcdPod(frontend.HeaderOf(node), node.Raw.String()) {
		component = catalog.Etcd
	}
	if component == "" {
		return false
	}
	p.Set.Launches = append(p.Set.Launches, &model.Launch{
		Component: component, Launcher: model.ByPod, From: p.file, Files: []*model.File{p.file}, Anchor: faults[0].Span,
		Extent: model.Part, Why: "the pod is malformed",
		Container: &model.Container{Image: source.Hole("image", source.Span{}), MountsOpen: true, InCluster: true},
	})
	return true
}

// showsEtcdPod reports a pod that runs etcd from the image that kubeadm uses.
func showsEtcdPod(h frontend.Header, content string) bool {
	return h.Kind == "Pod" && (strings.Contains(content, "registry.k8s.io/etcd:") || strings.Contains(content, "k8s.gcr.io/etcd:"))
}

// statementsBesideComponents counts the statements that a workload hands to other
// programs, in the strings of its annotations and of the containers that run no component.
func statementsBesideComponents(l *frontend.List, node *yaml.Node) int {
	count := 0
	for _, entry := range node.Members() {
		switch entry.Key.String() {
		case "annotations":
			count += frontend.StatementsInStrings(entry.Value)
		case "containers", "initContainers":
			for _, container := range entry.Value.Elements() {
				if !l.Mentions(container.Raw.String()) {
					count += frontend.StatementsInStrings(container)
				}
			}
		default:
			count += statementsBesideComponents(l, entry.Value)
		}
	}
	return count
}
