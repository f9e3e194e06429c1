package k3s

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file tells a configuration file of k3s or RKE2 by its place or by its keys, as it has no kind.

// argLists maps each option that lists flags to the component that gets them.
var argLists = map[string]catalog.Component{
	"kubelet-arg": catalog.Kubelet, "kube-proxy-arg": catalog.KubeProxy, "kube-apiserver-arg": catalog.APIServer,
	"kube-controller-manager-arg": catalog.ControllerManager, "kube-scheduler-arg": catalog.Scheduler, "etcd-arg": catalog.Etcd,
	// k3s has a second name for this one.
	"kube-controller-arg": catalog.ControllerManager,
}

var argListNames = slices.Sorted(maps.Keys(argLists))

// ownKeys are options that no other program's files have.
var ownKeys = slices.Concat(argListNames, []string{"tls-san", "write-kubeconfig-mode", "cluster-init", "flannel-backend", "node-label", "node-taint"})

func isArgList(key string) bool { return argLists[strings.TrimSuffix(key, "+")] != "" }

// meantArgList returns the list of flags that a key is, or misspells, or "".
func meantArgList(key string) string {
	if key = strings.TrimSuffix(key, "+"); !strings.Contains(strings.ToLower(key), "ar") || len(key) < len("etcd-arg") {
		return ""
	}
	if meant := suggest.Resembles(key, argListNames...); meant != "" {
		return meant
	}
	// The component may be called as other tools call it, as in apiserver-extra-args.
	words := slices.DeleteFunc(suggest.Words(key), func(word string) bool { return word == "kube" || word == "extra" })
	if last := len(words) - 1; last > 0 && (words[last] == "arg" || words[last] == "args") {
		if component, _ := naming.Guess(words[:last]...); argLists[string(component)+"-arg"] != "" {
			return string(component) + "-arg"
		}
	}
	return ""
}

// isConfig accepts a document that has a list of flags, or that has mostly options and among them one that only k3s and RKE2 have.
func isConfig(h frontend.Header) bool {
	if h.Kind != "" || h.APIVersion != "" || !slices.ContainsFunc(h.Keys, func(key string) bool { return strings.Contains(key, "-") }) {
		return false
	}
	own := func(key string) bool {
		return slices.Contains(ownKeys, strings.TrimSuffix(key, "+")) || strings.Contains(key, "-") && meantArgList(key) != ""
	}
	return slices.ContainsFunc(h.Keys, isArgList) || slices.ContainsFunc(h.Keys, own) && hasMostlyOptions(h)
}

func hasMostlyOptions(h frontend.Header) bool {
	known := 0
	for _, key := range h.Keys {
		if optionOf("", strings.TrimSuffix(key, "+")) != nil || meantArgList(key) != "" && strings.Contains(key, "-") {
			known++
		}
	}
	return 3*known >= 2*len(h.Keys)
}

func configPath(product catalog.Component) string {
	return "/etc/rancher/" + string(product) + "/config.yaml"
}

// productAt returns the product that reads its configuration from a place, or "".
func productAt(place model.Place) catalog.Component {
	if !strings.HasPrefix(place.Install, "/etc/rancher/") {
		return ""
	}
	for _, product := range []catalog.Component{k3s, rke2} {
		if place.Install == configPath(product) || path.Dir(place.Install) == configPath(product)+".d" {
			return product
		}
	}
	return ""
}

// readInstalled reads a file whose place shows that it is a configuration, whatever its keys are.
func readInstalled(r *frontend.Reader, file *model.File) bool {
	file.Ours = true
	r.ReadDocuments(file)
	if len(file.Documents) > 0 && isDropInName(file.Name) && file.Text.Known() {
		if root := file.Documents[0].Node; root.Is(yaml.List) || root.Is(yaml.String) {
			r.Broken(root.Span(), "the file is not a map of options to values: "+string(productAt(file.Place))+" refuses it")
		}
	}
	return true
}

// readAdded checks the options that a step adds to a configuration.
func readAdded(r *frontend.Reader, file *model.File) bool {
	if productAt(file.Place) == "" {
		return false
	}
	file.Text = frontend.AddedFields(file.Text, func(key string) bool { return optionOf("", key) != nil })
	if file.Format = model.Documents; file.Text.Len() > 0 {
		readInstalled(r, file)
	}
	return true
}

// holdsConfig reports whether a file is a configuration file, even one whose content is not known.
func holdsConfig(file *model.File) bool {
	return productAt(file.Place) != "" || len(file.Documents) > 0 && file.Documents[0].Kind == "" && isConfig(frontend.HeaderOf(file.Documents[0].Node))
}

// isDropInName reports whether k3s reads a file of the drop-in folder, given its path from there.
func isDropInName(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return !strings.Contains(name, "/") && (extension == ".yaml" || extension == ".yml")
}

// guessProduct tells by a file's place, by options that only one product has, or by its path, which product it is for. It may be "".
func guessProduct(file *model.File, config *yaml.Node) catalog.Component {
	if product := productAt(file.Place); product != "" {
		return product
	}
	var found []catalog.Component
	for _, entry := range config.Members() {
		if all := optionsByName()[entry.Key.String()]; len(all) == 1 && all[0].products != "both" {
			found = append(found, catalog.Component(all[0].products))
		}
	}
	if found = slices.Compact(found); len(found) == 1 {
		return found[0]
	}
	if len(found) > 1 {
		return ""
	}
	return productNamedIn(file.Path)
}

// productNamedIn returns the product that a text names, unless it names both or neither.
func productNamedIn(text string) catalog.Component {
	text = strings.ToLower(text)
	switch ofK3s, ofRKE2 := strings.Contains(text, "k3s"), strings.Contains(text, "rke2"); {
	case ofK3s == ofRKE2:
		return ""
	case ofK3s:
		return k3s
	default:
		return rke2
	}
}
