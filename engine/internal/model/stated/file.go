package stated

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/outline"
)

// reading is what one file says.
type reading struct {
	path        string
	uses        []use
	definitions []definition
	holds       holding
	// ofEKS says that it sets up nodes of EKS, and ofEksctl that it describes a cluster for eksctl.
	ofEKS, ofEksctl bool
}

// holding is what a file or a folder has of a cluster.
type holding uint8

const (
	holdsNothing holding = iota
	// holdsComponent is the configuration of some component.
	holdsComponent
	// holdsCluster is a document of which each cluster has only one.
	holdsCluster
)

// mayState reports whether a file is of a kind in which people choose versions, as opposed to prose, code, or the settings of CI.
func mayState(name string) bool {
	base := path.Base(name)
	switch stem, _, _ := strings.Cut(base, "."); stem {
	case "":
		// Any other hidden file is for CI, an editor or a linter.
		return listsTools(name) || strings.HasPrefix(base, ".env") || containsFold(base, "version")
	case "Chart", "azure-pipelines", "bitbucket-pipelines", "cloudbuild", "buildspec", "renovate", "package", "package-lock", "molecule", "kitchen":
		return false
	case "Makefile", "Vagrantfile", "Dockerfile", "Containerfile":
		return true
	}
	switch path.Ext(base) {
	case ".tf", ".tfvars", ".hcl", ".mk", ".toml", ".nix", ".cue":
		return true
	case ".txt", ".pp":
		// What a Puppet manifest holds is a default that Hiera overrides under another name.
		return false
	}
	return !signs.IsSourceOrProse(name)
}

// listsTools reports whether a file pins the programs of a workstation, as those of asdf and mise do.
func listsTools(name string) bool {
	base := strings.TrimPrefix(path.Base(name), ".")
	return base == "tool-versions" || base == "rtx.toml" || path.Ext(base) == ".toml" && (strings.HasPrefix(base, "mise.") || strings.HasSuffix(path.Dir(name), "mise"))
}

var (
	// pinnedTool matches a program of Kubernetes in such a file, with or without the place that it comes from.
	pinnedTool = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^"?(?:[\w-]+:(?:[\w.-]+/)*)?(kubectl|kubeadm|kubelet|kubernetes)"?[ \t=]+(?:\{ *version *= *)?["']?`)
	})
	objectKind = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^kind: *["']?(\w+)`) })
	// planName matches the name of an upgrade plan that is for Kubernetes, and not for the operating system.
	planName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^  name: .*(?:kube|k8s)`) })
	// clusterKind matches the kind of a document that describes a whole cluster.
	clusterKind = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`kind"?: *["']?(?:ClusterConfiguration|KubeadmControlPlane)\b`)
	})
)

func read(file *source.File) *reading {
	r := &reading{path: file.Path, holds: holdingOf(file.Content), ofEKS: signs.ContainsAny(file.Content, eksNodeSigns)}
	if r.ofEKS {
		r.holds, r.ofEksctl = max(r.holds, holdsComponent), strings.Contains(file.Content, eksctlVersion)
	}
	r.definitions = openShiftIn(file)
	if !signs.NamesDocuments(path.Ext(file.Path)) {
		r.readLines(file.Text(), false)
		return r
	}
	for _, document := range file.Text().Split("\n---") {
		if text := document.String(); !strings.Contains(text, "apiVersion:") {
			r.readLines(document, false)
		} else if speaks, hasVersion := objectSpeaks(text); speaks {
			r.readLines(document, hasVersion)
		}
	}
	return r
}

func holdingOf(content string) holding {
	switch {
	case (strings.Contains(content, "ClusterConfiguration") || strings.Contains(content, "KubeadmControlPlane")) && clusterKind().MatchString(content):
		return holdsCluster
	case signs.ContainsAny(content, []string{".config.k8s.io/", "kubeadm.k8s.io/", "KUBELET_", "bin/kubelet ", "kube-apiserver", "kube-scheduler", "kubelet-arg"}):
		return holdsComponent
	}
	return holdsNothing
}

// objectSpeaks reports whether a document can state its cluster's version, and whether the version in its spec is that. A workload cannot:
// its images and variables are for whatever it runs, which may be the control plane of another cluster.
func objectSpeaks(document string) (speaks, hasVersion bool) {
	match := objectKind().FindStringSubmatch(document)
	switch {
	case strings.Contains(document, "provisioning.cattle.io"):
		// A cluster that Rancher provisions has a version of its own.
		return false, false
	case match == nil, strings.Contains(document, eksctlVersion):
		return true, false
	}
	switch kind := match[1]; kind {
	case "Cluster", "KubeadmControlPlane", "MachineDeployment", "MachinePool", "MachineSet", "Machine":
		return true, strings.Contains(document, "cluster.x-k8s.io/")
	case "Plan":
		return true, planName().MatchString(document)
	case "EC2NodeClass", "AWSNodeTemplate", "Pod", "DaemonSet", "ConfigMap", "Secret", "KubernetesUpgrade", "KubeadmConfig", "KubeadmConfigTemplate":
		return true, false
	default:
		return strings.HasSuffix(kind, "Configuration") || strings.Contains(document, "+k3s") || strings.Contains(document, "+rke2") || strings.Contains(document, "+k0s"), false
	}
}

func (r *reading) readLines(text source.Text, hasVersion bool) {
	ofTools := listsTools(r.path)
	before := len(r.uses)
	var options optionOwner
	var continued source.Text
	for line := range outline.Lines(text) {
		command := line.Text
		if continued.Len() > 0 {
			command = source.Concat(continued, command)
		}
		uses := usesIn(command)
		if options.isMinikube(line.String()) {
			for i := range uses {
				uses[i].site = ofOtherTool
			}
		}
		r.uses, continued = append(r.uses, uses...), continuedEKSCommand(command.String())
	}
	hasUses, eks := len(r.uses) > before, eksPlacesIn(text)
	options = false
	for line := range outline.Lines(text) {
		if ofTools {
			if at := pinnedTool().FindStringSubmatchIndex(line.String()); at != nil {
				r.definitions = append(r.definitions, definition{name: line.String()[at[2]:at[3]], value: valueAt(line.From(at[1]))})
				continue
			}
		}
		if options.isMinikube(line.String()) {
			continue
		}
		for _, d := range definitionsIn(line, hasUses) {
			switch {
			case hasVersion && distributionIn(d.value.String()) == model.Upstream && slices.Contains([]string{"spec.version", "topology.version"}, d.name):
				r.uses = append(r.uses, use{d.value, ofCluster})
			case eks.takes(d, line):
				r.uses = append(r.uses, use{d.value, ofEKS})
			default:
				r.definitions = append(r.definitions, d)
			}
		}
	}
}
