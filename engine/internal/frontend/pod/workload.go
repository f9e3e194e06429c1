package extract

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// A workloadKind is a kind of object that holds a pod.
type workloadKind struct {
	specPath []string
	// apiVersions are all that have had it, the current one first.
	apiVersions []string
}

var (
	inTemplate  = []string{"spec", "template", "spec"}
	appVersions = []string{"apps/v1", "apps/v1beta1", "apps/v1beta2", "extensions/v1beta1"}

	workloadKinds = map[string]workloadKind{
		"Pod":                   {[]string{"spec"}, []string{"v1"}},
		"PodTemplate":           {[]string{"template", "spec"}, []string{"v1"}},
		"ReplicationController": {inTemplate, []string{"v1"}},
		"DeploymentConfig":      {inTemplate, []string{"apps.openshift.io/v1", "v1"}},
		"DaemonSet":             {inTemplate, appVersions},
		"Deployment":            {inTemplate, appVersions},
		"ReplicaSet":            {inTemplate, appVersions},
		"StatefulSet":           {inTemplate, appVersions},
		"Job":                   {inTemplate, []string{"batch/v1"}},
		"CronJob":               {[]string{"spec", "jobTemplate", "spec", "template", "spec"}, []string{"batch/v1", "batch/v1beta1", "batch/v2alpha1"}},
	}
)

// podSpecPath leads from a workload to its pod. It is nil for any other kind.
func podSpecPath(kind string) []string { return workloadKinds[kind].specPath }

// mayBeWorkload accepts a workload's kind, and any kind in Kubernetes' own groups of
// workloads. Nobody can add a kind to those, so one that holds a pod is misspelt.
func (h header) mayBeWorkload() bool {
	return podSpecPath(h.kind) != nil ||
		h.has("spec") && (h.apiVersion != "" && slices.Contains([]string{"", "apps", "batch"}, h.group()) || h.apiVersion == "" && strings.EqualFold(h.kind, "Pod"))
}

// workloadKindOf returns the kind of a workload as it is meant, or "" if the document is none.
func workloadKindOf(node *yaml.Node) string {
	written := headerOf(node).kind
	switch meant := resembles(written, slices.Sorted(maps.Keys(workloadKinds))...); {
	case meant != "":
		return meant
	case node.Get("spec", "containers") != nil:
		return "Pod"
	case node.Get(inTemplate...) == nil:
		return ""
	case node.Get("spec", "replicas") == nil:
		return "DaemonSet"
	default:
		return "Deployment"
	}
}

// workload reads a pod or an object that holds one, and reports whether it runs a component.
func (r *reader) workload(node *yaml.Node) bool {
	kind := workloadKindOf(node)
	if kind == "" && r.file.IsManifest() {
		kind = "Pod"
	}
	if kind == "" || len(node.Members()) == 0 {
		return false
	}
	p := r.podOf(node, kind)
	before := len(r.set.Launches)
	found := p.containers()
	if p.patch || r.file.Caveat == model.Templated {
		return found
	}
	faults := p.shapeFaults(node, podSpecPath(kind))
	if !found && !p.addLostLaunch(node, faults) {
		return false
	}
	first := r.set.Launches[before]
	first.Remarks = slices.Concat(first.Remarks, faults, p.placeFaults(node))
	reader := "Kubernetes"
	if p.static {
		reader = theKubelet
	}
	r.checkObjectHeader(node, reader, kind, p.whole, workloadKinds[kind].apiVersions...)
	return true
}

func (r *reader) podOf(node *yaml.Node, kind string) *pod {
	p := &pod{extractor: r.extractor, file: r.file, spec: node.Get(podSpecPath(kind)...), static: kind == "Pod" && r.mayBeStatic(node)}
	// The API server requires a selector of all but a pod, so only a patch can do without one.
	hasSelector := node.Get("spec", "selector") != nil
	p.patch = !hasSelector && !r.file.IsManifest() && liesAmongPatches(r.file.Place)
	// A patch repeats the names of what it changes, and little else.
	restates := strings.Contains(node.Raw.String(), "hostNetwork")
	p.whole = r.file.IsManifest() || !liesAmongPatches(r.file.Place) && restates && (kind == "Pod" || strings.Contains(node.Raw.String(), "selector"))
	return p
}

// liesAmongPatches reports whether a file's path says that it is merged into another.
func liesAmongPatches(place model.Place) bool {
	where := strings.ReplaceAll(strings.ToLower(place.Path), "dispatch", "")
	return strings.Contains(where, "patch") || strings.Contains(where, "overlay")
}

// manifestOf returns the component that a static pod's file is named after, if it is one.
func manifestOf(place model.Place) catalog.Component {
	if extension := path.Ext(place.Name); place.IsManifest() && (namesDocuments(extension) || extension == ".manifest") {
		return naming.Program(strings.TrimSuffix(place.Name, extension))
	}
	return ""
}

// mayBeStatic is false for a pod that a controller owns, and for one with a
// name of its own that runs off the host's network, as a second scheduler does.
func (r *reader) mayBeStatic(node *yaml.Node) bool {
	if slices.ContainsFunc(node.Get("metadata", "ownerReferences").Elements(), func(owner *yaml.Node) bool { return owner.Get("kind").String() != "Node" }) {
		return false
	}
	name := node.Get("metadata", "name").String()
	return r.file.Install != "" || node.Get("spec", "hostNetwork") != nil || name == "" || naming.Program(name) != ""
}

// addLostLaunch stands in for the component of a pod whose faults hide its command line, and reports whether there is one.
func (p *pod) addLostLaunch(node *yaml.Node, faults []model.Remark) bool {
	if !slices.ContainsFunc(faults, func(fault model.Remark) bool { return fault.Cause != ignoredKey }) {
		return false
	}
	component := cmp.Or(shownLaunch(node.Raw.String()), manifestOf(p.file.Place))
	if component == "" && showsEtcdPod(headerOf(node), node.Raw.String()) {
		component = catalog.Etcd
	}
	if component == "" {
		return false
	}
	p.set.Launches = append(p.set.Launches, &model.Launch{
		Component: component, Launcher: model.ByPod, From: p.file, Files: []*model.File{p.file}, Anchor: faults[0].Span,
		Extent: model.Part, Why: "the pod is malformed",
		Container: &model.Container{Image: source.Hole("image", source.Span{}), MountsOpen: true, InCluster: true},
	})
	return true
}
