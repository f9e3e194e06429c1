package extract

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// A shape is a sort of document, which has an extractor.
type shape uint8

const (
	unrelated shape = iota
	configuration
	kubeconfig
	workload
	objectList
	configMap
	kindCluster
	clusterAPI
	clusterClass
	machineDeployment
	nodeSetup // cloud-init, Butane, Ignition and the like
	fileTask  // one file or unit, as kops lists them
)

// A header is the top level of a document, which is enough to tell its shape.
type header struct {
	apiVersion, kind string
	keys             []string
}

func headerOf(node *yaml.Node) header {
	h := header{apiVersion: node.Get("apiVersion").String(), kind: node.Get("kind").String()}
	for _, entry := range node.Members() {
		h.keys = append(h.keys, entry.Key.String())
	}
	return h
}

// skim reads a header without parsing, so that unrelated documents cost little
// and broken ones are still recognised.
func skim(content string) header {
	var h header
	margin := -1
	for line := range contentLines(content) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if margin >= 0 && indent > margin {
			continue
		}
		key, value, ok := keyOf(line)
		if !ok {
			continue
		}
		margin = indent
		h.keys = append(h.keys, key)
		switch key {
		case "apiVersion":
			h.apiVersion = value
		case "kind":
			h.kind = value
		}
	}
	return h
}

func (h header) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(h.keys, key) })
}

func (h header) group() string {
	if group, _, ok := strings.Cut(h.apiVersion, "/"); ok {
		return group
	}
	return ""
}

func (h header) shape() shape {
	switch group := h.group(); {
	case h.kind == "Config" && group == "", h.kind == "" && h.has("clusters") && h.has("contexts", "users"):
		return kubeconfig
	case h.isConfiguration():
		return configuration
	case podSpecPath(h.kind) != nil:
		return workload
	case strings.HasSuffix(h.kind, "List") && h.has("items"), h.kind == "Template" && h.has("objects"):
		return objectList
	case group == "" && (h.kind == "ConfigMap" || h.kind == "Secret"):
		return configMap
	case h.kind == "Cluster" && (group == kindGroup || group == "kind.sigs.k8s.io"), h.kind == "" && h.has("kubeadmConfigPatches"):
		return kindCluster
	case strings.HasSuffix(group, "cluster.x-k8s.io"):
		return h.clusterAPIShape()
	case h.kind == "MachineConfig", strings.HasPrefix(group, "kops"), h.kind == "" && h.has("write_files", "runcmd", "coreos", "storage", "systemd"):
		return nodeSetup
	case h.kind == "" && (h.has("contents") && h.has("path", "name") || h.has("definition") && h.has("Name")):
		return fileTask
	}
	return unrelated
}

func (h header) clusterAPIShape() shape {
	switch {
	case kubeadmSpecPath(h.kind) != nil:
		return clusterAPI
	case h.kind == "ClusterClass":
		return clusterClass
	case h.kind == "MachineDeployment", h.kind == "MachinePool":
		return machineDeployment
	}
	return unrelated
}

// isConfiguration accepts a kind of ours in a group of ours, and either with
// the other misspelt or missing, unless another project could mean it.
func (h header) isConfiguration() bool {
	group := h.group()
	switch {
	case h.kind == "ClusterStatus", h.kind == "Event", strings.HasSuffix(h.kind, "List"):
		// These share a group with configuration, but programs write them.
		return false
	case ourGroups()[group]:
		return true
	case h.kind == "Policy", h.kind == "Configuration", h.kind == "Config", len(catalog.APIVersions(h.kind)) == 0:
		return false
	}
	return !strings.Contains(group, ".") || source.HasHole(group) || strings.HasSuffix(group, ".k8s.io") && !strings.HasSuffix(group, ".sigs.k8s.io")
}

var ourGroups = sync.OnceValue(func() map[string]bool {
	groups := map[string]bool{}
	for _, kind := range catalog.KindNames() {
		for _, apiVersion := range catalog.APIVersions(kind) {
			groups[header{apiVersion: apiVersion}.group()] = true
		}
	}
	delete(groups, "")
	return groups
})

const kubeadmGroup = "kubeadm.k8s.io"

func (h header) isKubeadm() bool {
	return h.group() == kubeadmGroup || !ourGroups()[h.group()] && slices.ContainsFunc(catalog.APIVersions(h.kind), func(apiVersion string) bool {
		return strings.HasPrefix(apiVersion, kubeadmGroup)
	})
}

// looksOurs guesses whether a document that cannot be read configures a component.
func (h header) looksOurs(content string) bool {
	switch h.shape() {
	case configuration, clusterAPI, kindCluster:
		return true
	case unrelated, kubeconfig, machineDeployment:
		return false
	case workload:
		return showsLaunch(content)
	default:
		return showsConfiguration(content) || showsLaunch(content)
	}
}

// mayHideOurs is looksOurs for a template, where any document may turn out to hold one of ours.
func (h header) mayHideOurs(content string) bool {
	return h.looksOurs(content) || mayNest(h, content) && (showsConfiguration(content) || strings.Contains(content, "containers:"))
}

// showsConfiguration reports whether a text holds the start of one of our documents, at any depth.
func showsConfiguration(content string) bool {
	for line := range contentLines(content) {
		if key, value, _ := keyOf(line); key == "apiVersion" && ourGroups()[header{apiVersion: value}.group()] || key == "kubeletExtraArgs" || key == "kubeadmConfigPatches" {
			return true
		}
	}
	return false
}
