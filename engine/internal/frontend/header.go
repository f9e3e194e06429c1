package extract

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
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
	var h header
	for _, entry := range node.Members() {
		h.keys = append(h.keys, entry.Key.String())
		h.set(entry.Key.String(), entry.Value.String())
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
		h.set(key, value)
	}
	return h
}

// set takes a top-level key that may be one of the header's two. Kubernetes takes these in any case.
func (h *header) set(key, value string) {
	switch {
	case strings.EqualFold(key, "apiVersion") && (h.apiVersion == "" || key == "apiVersion"):
		h.apiVersion = value
	case strings.EqualFold(key, "kind") && (h.kind == "" || key == "kind"):
		// There are only so many kinds, so KUBELET_CONFIGURATION is a wrong one.
		h.kind = source.WithoutGuesses(source.Plain(value), func(name string) bool { return !placeholder.NamesSetting(name, key) }).String()
	}
}

var jsonHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[{,]\s*"?(apiVersion|kind)"?: *"?([^",}\s]*)`) })

// skimBroken is skim that also finds the header of JSON that does not parse. That
// may stand anywhere on a line, and comes before the headers of the objects inside.
func skimBroken(file *model.File, content string) header {
	h := skim(content)
	if h.shape() == unrelated && strings.Contains(content, "apiVersion") && (path.Ext(file.Name) == ".json" || strings.HasPrefix(firstLine(content), "{")) {
		for _, match := range slices.Backward(jsonHeader().FindAllStringSubmatch(content[:min(len(content), maxJSONHeader)], 2)) {
			h.set(match[1], match[2])
		}
	}
	return h
}

// maxJSONHeader is how far into a text its own header is looked for. One further on is likely another object's.
const maxJSONHeader = 500

func (h header) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(h.keys, key) })
}

func (h header) group() string { return groupOf(h.apiVersion) }

func (h header) shape() shape {
	switch group := h.group(); {
	case h.kind == "Config" && group == "", h.kind == "" && h.has("clusters") && h.has("contexts", "users"):
		return kubeconfig
	case h.isConfiguration():
		return configuration
	case strings.HasSuffix(h.kind, "List") && h.has("items"), h.kind == "Template" && h.has("objects"):
		return objectList
	case group == "" && (h.kind == "Secret" || h.kind == "ConfigMap" || h.has("data") && (h.kind == "" && h.apiVersion == "v1" || resembles(h.kind, "ConfigMap") != "")):
		return configMap
	case h.mayBeWorkload():
		return workload
	case h.isKindCluster():
		return kindCluster
	case h.clusterAPIKind() != "":
		return clusterAPI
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

func (h header) isConfiguration() bool { return h.configurationGroup() != "" }

const (
	kubeadmGroup = "kubeadm.k8s.io"
	auditGroup   = "audit.k8s.io"
)

// looksOurs guesses whether a document that cannot be read configures a component.
func (h header) looksOurs(content string) bool {
	switch h.shape() {
	case configuration, clusterAPI, kindCluster:
		return true
	case unrelated, kubeconfig, machineDeployment:
		return false
	case workload:
		return showsLaunch(content) || showsEtcdPod(h, content)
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
		if key, value, _ := keyOf(line); key == "apiVersion" && isOurGroup(groupOf(value)) || key == "kubeletExtraArgs" || key == "kubeadmConfigPatches" {
			return true
		}
	}
	return false
}

// showsEtcdPod reports a pod that runs etcd from the image that kubeadm uses.
func showsEtcdPod(h header, content string) bool {
	return h.kind == "Pod" && (strings.Contains(content, "registry.k8s.io/etcd:") || strings.Contains(content, "k8s.gcr.io/etcd:"))
}
