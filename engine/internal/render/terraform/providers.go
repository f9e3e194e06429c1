package terraform

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// This file writes the resources of some providers as the documents that they stand for.

// readerOf returns what reads a type of resource that is about components whatever it holds, or nil.
func readerOf(kind string) func(*writer) {
	switch {
	case generatesTalos(kind):
		return (*writer).generateTalos
	case kind == "talos_machine_configuration_apply":
		return (*writer).applyTalos
	case kind == "rke_cluster", kind == "rancher2_cluster":
		return (*writer).rke
	case kind == "rancher2_cluster_v2":
		return (*writer).rancher
	case kind == "kind_cluster":
		return (*writer).kind
	}
	return nil
}

// write emits what one turn of a block holds.
func (w *writer) write() {
	if w.survey != nil {
		w.survey.evaluated[symbol(w.module, w.block.address)] = true
	}
	w.provision()
	kind := strings.TrimSuffix(w.block.kind, "_v1")
	switch read := readerOf(kind); {
	case read != nil:
		read(w)
	case kind == callKind:
		w.call()
	case onlyComputes(kind), kind == "terraform_data":
		// What takes their results emits them.
	case kind == "cloudinit_config", kind == "template_cloudinit_config":
		w.multipart(itemsOf(member(w.whole(), "part")))
	case kind == "helm_release", kind == "helm_template":
		w.chartValues()
	case objectKinds[kind] != "":
		w.kubernetesObject(objectKinds[kind])
	default:
		w.connect(w.scope, w.block.body)
		w.search("", w.bearingArguments())
	}
}

func (w *writer) whole() eval.Value { return w.object(w.r, w.block.body, everything) }

func (w *writer) argument(name string) eval.Value { return w.eval(w.r, w.block.body.Get(name)) }

// bearingArguments evaluates those that may carry a component's text, and those that name a file.
func (w *writer) bearingArguments() eval.Value {
	return w.object(w.r, w.block.body, func(a hcl.Attribute) bool {
		name := a.Name.String()
		return name != "tags" && name != "description" && (slices.Contains(pathKeys, name) || w.bears(w.module, a))
	})
}

// newMap returns a map at the block's name with the keys whose values are not null.
func (w *writer) newMap(entries ...entry) eval.Value {
	at := w.block.name.Span()
	v := eval.NewMap(at)
	for _, e := range entries {
		if e.value.Kind != eval.Null {
			v.Map.Set(eval.NewString(source.Mapped(e.key, at)), e.value)
		}
	}
	return v
}

type entry struct {
	key   string
	value eval.Value
}

func (w *writer) word(s string) eval.Value {
	return eval.NewString(source.Mapped(s, w.block.name.Span()))
}

// chartValues emits the values that a module writes for a chart. A file that is passed as it is stays a plain one.
func (w *writer) chartValues() {
	for _, text := range w.texts(w.argument("values")) {
		if from := mainFile(text); isHCL(from) {
			w.built("values.yaml", text)
		} else if from != "" && w.tree.Relevant(from) && !text.Literal() {
			w.emit(template.Output{Template: from, Name: "values.yaml", Text: text})
		}
	}
}

// rke writes the resource of RKE's provider, or Rancher's for the same, whose blocks are named as Rancher names those keys.
func (w *writer) rke() {
	config := w.whole()
	if w.block.kind != "rke_cluster" {
		config = member(config, "rke_config")
	}
	if member(config, "services").Kind == eval.Map {
		services := w.renamed(member(config, "services"), 1, func(key string) string { return key })
		for _, service := range services.Map.Entries() {
			// The provider has other names and types than RKE for the rest.
			kept := eval.NewMap(service.Value.Span())
			for _, e := range service.Value.Map.Entries() {
				if e.Value.Kind != eval.Map && e.Value.Kind != eval.List || e.Key.String() == "extra_args" || e.Key.String() == "extra_binds" {
					kept.Map.Set(e.Key, e.Value)
				}
			}
			services.Map.Set(service.Key, kept)
		}
		w.document("cluster.yaml", w.newMap(entry{"rancher_kubernetes_engine_config", w.newMap(entry{"kubernetes_version", member(config, "kubernetes_version")}, entry{"services", services})}))
	}
}

// rancher writes a cluster of k3s or RKE2 that Rancher provisions.
func (w *writer) rancher() {
	config := member(w.whole(), "rke_config")
	selectors := eval.NewList(nil, config.Span())
	for _, selector := range itemsOf(member(config, "machine_selector_config")) {
		picked := w.renamed(member(selector, "machine_label_selector"), 1, camelCase)
		selectors.List.Values = append(selectors.List.Values, w.newMap(entry{"machineLabelSelector", picked}, entry{"config", w.decoded(member(selector, "config"))}))
	}
	w.document("cluster.yaml", w.newMap(
		entry{"apiVersion", w.word("provisioning.cattle.io/v1")}, entry{"kind", w.word("Cluster")}, entry{"metadata", w.newMap(entry{"name", w.argument("name")})},
		entry{"spec", w.newMap(entry{"kubernetesVersion", w.argument("kubernetes_version")}, entry{"rkeConfig", w.newMap(
			entry{"machineGlobalConfig", w.decoded(member(config, "machine_global_config"))}, entry{"machineSelectorConfig", selectors},
		)})},
	))
}

// decoded reads a string of YAML.
func (w *writer) decoded(v eval.Value) eval.Value {
	if v.Kind != eval.String {
		return v
	}
	documents, fault := w.r.ParseYAML(v.Text)
	if fault != nil {
		w.r.SkipRendered(template.Unreadable("configuration", "YAML", fault))
	}
	if len(documents) == 0 {
		return eval.Value{}
	}
	return w.r.FromYAML(documents[0], nil)
}

// kind writes the resource of kind's provider.
func (w *writer) kind() {
	config := member(w.whole(), "kind_config")
	if config.Kind != eval.Map {
		return
	}
	nodes := eval.NewList(nil, config.Span())
	for _, node := range itemsOf(member(config, "node")) {
		image := member(node, "image")
		if image.Kind == eval.Null {
			image = w.argument("node_image")
		}
		nodes.List.Values = append(nodes.List.Values, w.newMap(
			entry{"role", member(node, "role")}, entry{"image", image}, entry{"kubeadmConfigPatches", member(node, "kubeadm_config_patches")},
			entry{"extraMounts", w.blocks(member(node, "extra_mounts"))},
		))
	}
	w.document("kind.yaml", w.newMap(
		entry{"apiVersion", w.word("kind.x-k8s.io/v1alpha4")}, entry{"kind", w.word("Cluster")}, entry{"nodes", nodes},
		entry{"networking", w.renamed(member(config, "networking"), 1, camelCase)}, entry{"featureGates", switches(member(config, "feature_gates"))},
	))
}

// switches returns a map of strings with true and false as Booleans.
func switches(v eval.Value) eval.Value {
	if v.Kind != eval.Map {
		return v
	}
	typed := eval.NewMap(v.Span())
	for _, e := range v.Map.Entries() {
		if word := strings.ToLower(e.Value.String()); word == "true" || word == "false" {
			e.Value = eval.NewBool(word == "true", e.Value.Span())
		}
		typed.Map.Set(e.Key, e.Value)
	}
	return typed
}

// objectKinds are the kinds of the resources of Kubernetes' provider that may hold or run a component.
var objectKinds = map[string]string{
	"kubernetes_config_map": "ConfigMap", "kubernetes_pod": "Pod", "kubernetes_deployment": "Deployment", "kubernetes_daemonset": "DaemonSet",
	"kubernetes_daemon_set": "DaemonSet", "kubernetes_stateful_set": "StatefulSet",
}

// repeatedBlocks holds the key of the list that each of these blocks is an item of.
var repeatedBlocks = map[string]string{
	"container": "containers", "init_container": "initContainers", "volume": "volumes", "volume_mount": "volumeMounts", "env": "env", "env_from": "envFrom",
	"port": "ports", "toleration": "tolerations", "items": "items", "sources": "sources",
}

func (w *writer) kubernetesObject(kind string) {
	arguments, apiVersion := w.whole(), "v1"
	if kind != "ConfigMap" && kind != "Pod" {
		apiVersion = "apps/v1"
	}
	w.document("object.yaml", w.newMap(
		entry{"apiVersion", w.word(apiVersion)}, entry{"kind", w.word(kind)}, entry{"metadata", w.newMap(entry{"name", member(arguments, "metadata", "name")})},
		entry{"data", member(arguments, "data")}, entry{"spec", w.renamed(member(arguments, "spec"), eval.MaxDepth, camelCase)},
	))
}

// blocks returns the blocks of one type as a list of maps, with their keys in camel case.
func (w *writer) blocks(v eval.Value) eval.Value {
	if v.Kind == eval.Null {
		return v
	}
	return w.renamed(eval.NewList(itemsOf(v), v.Span()), 1, camelCase)
}

// renamed returns a copy of a value with other keys, down to some depth of maps.
func (w *writer) renamed(v eval.Value, depth int, rename func(string) string) eval.Value {
	defer w.r.Enter(v.Span())()
	switch {
	case depth == 0:
		return v
	case v.Kind == eval.List:
		list := w.r.Copy(v)
		for i, item := range list.Items() {
			list.List.Values[i] = w.renamed(item, depth, rename)
		}
		return list
	case v.Kind != eval.Map:
		return v
	}
	renamed := eval.NewMap(v.Span())
	renamed.Map.Open = v.Open()
	for _, e := range v.Map.Entries() {
		key := rename(e.Key.String())
		if plural, repeats := repeatedBlocks[e.Key.String()]; repeats && depth > 1 {
			key, e.Value = plural, eval.NewList(itemsOf(e.Value), e.Value.Span())
		}
		renamed.Map.Set(eval.NewString(source.Mapped(key, e.Key.Span())), w.renamed(e.Value, depth-1, rename))
	}
	return renamed
}

func camelCase(key string) string {
	words := strings.Split(key, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
		if i > 0 && slices.Contains([]string{"cni", "pid", "ipc"}, word) {
			words[i] = strings.ToUpper(word)
		}
	}
	return strings.Join(words, "")
}
