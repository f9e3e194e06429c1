package terraform

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/named"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/rules/suggest"
)

// call emits what is handed to a module that is not in the tree. What its names do not explain is offered to the front
// ends as one document.
func (w *writer) call() {
	arguments := w.bearingArguments()
	if w.block.inputs != nil {
		arguments = w.eval(w.r, w.block.inputs)
	}
	rest, _ := w.search("", w.takeNamed("", arguments))
	if text := w.r.Dump(rest, eval.Style{Block: true}); w.tree.Signs().MayNest("", text.String()) || w.configures(text.String()) {
		w.built("arguments.yaml", text)
	}
}

// takeNamed emits the settings of nodes of EKS and the flags under a component's name, at any depth, and returns the rest.
func (w *writer) takeNamed(outer string, v eval.Value) eval.Value {
	defer w.r.Enter(v.Span())()
	if v.Kind == eval.List {
		rest := w.r.Copy(v)
		for i, item := range rest.Items() {
			rest.List.Values[i] = w.takeNamed("", item)
		}
		return rest
	}
	if v.Kind != eval.Map {
		return v
	}
	v, rest := w.takeNodeGroup(v), eval.NewMap(v.Span())
	for _, e := range v.Map.Entries() {
		key := e.Key.String()
		if !w.flags(key, w.block.source, e.Value) && (outer == "" || !w.flags(outer+"_"+key, w.block.source, e.Value)) {
			rest.Map.Set(e.Key, w.takeNamed(key, e.Value))
		}
	}
	return rest
}

// nodeWords say which nodes a variable's flags are for, or that there are others.
var nodeWords = []string{
	"additional", "agent", "cluster", "control", "controlplane", "custom", "default", "eks", "extra", "global", "group", "k3s", "master",
	"node", "nodes", "plane", "pool", "rke2", "server", "talos", "worker", "workers",
}

// flagsOf returns the component whose flags a name stands for, in the call of a module from some source, and how to write them.
func flagsOf(name, from string) (catalog.Component, func(*eval.Run, eval.Value) source.Text) {
	words := suggest.Words(name)
	for len(words) > 0 && slices.Contains(nodeWords, words[0]) {
		words = words[1:]
	}
	name = strings.NewReplacer("_additional_", "_", "api_server", "apiserver", "kube_api_", "kube_apiserver_").Replace(strings.Join(words, "_"))
	component, lines := named.Flags(name)
	if component == "" && !strings.HasPrefix(name, "proxy") && makesClusters(from) {
		return named.Flags("k8s_" + name)
	}
	return component, lines
}

// flags emits a value if its name says whose flags it holds, and reports whether it does.
func (w *writer) flags(name, source string, v eval.Value) bool {
	component, lines := flagsOf(name, source)
	if component == "" || v.Kind != eval.String && v.Kind != eval.List && v.Kind != eval.Map {
		return false
	}
	if !strings.HasSuffix(strings.ToLower(name), "gates") {
		v = w.dashed(v)
	}
	w.emit(template.Output{Template: w.home, Embedded: true, Name: template.ExtraFlags, Component: component, Text: lines(w.r, v)})
	return true
}

// makesClusters reports whether a module's source says that it sets up Kubernetes, so that a scheduler there is the cluster's.
// One whose last part is kubernetes or helm installs some program into a cluster.
func makesClusters(source string) bool {
	for _, provider := range []string{"/kubernetes", "/helm", "/kubectl"} {
		if strings.Count(source, "/") == 2 && strings.HasSuffix(source, provider) {
			return false
		}
	}
	return !strings.Contains(source, "terraform-kubernetes-") && signs.ContainsAny(source, []string{"kube", "k8s", "k3s", "rke", "talos", "k0s"})
}

// dashed returns a list or a map with only what is spelt as a flag, and with dashes before each name=value that has none.
// Other spellings are the fields of a configuration, or a module's own names.
func (w *writer) dashed(v eval.Value) eval.Value {
	isFlag := func(name string) bool {
		return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
	}
	switch v.Kind {
	case eval.List:
		list := w.r.Copy(v)
		for i, item := range list.Items() {
			if name, _, assigns := strings.Cut(item.String(), "="); assigns && isFlag(name) && name[0] != '-' {
				list.List.Values[i] = eval.NewString(w.r.Concat(source.Plain("--"), item.Text))
			}
		}
		return list
	case eval.Map:
		flags := eval.NewMap(v.Span())
		for _, e := range v.Map.Entries() {
			if isFlag(e.Key.String()) {
				flags.Map.Set(e.Key, e.Value)
			}
		}
		return flags
	}
	return v
}
