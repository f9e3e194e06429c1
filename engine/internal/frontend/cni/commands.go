package cni

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/frontend/neighbour"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file reads the commands that install a plugin: kubectl with a stock manifest's address, helm, and cilium install.

var commands = []string{"/kube-flannel.yml", "/manifests/custom-resources.yaml", "/manifests/calico.yaml", " cilium/cilium", "cilium install", " flannel/flannel"}

//go:embed tables/stock.tsv
var stockTable string

// stock is a manifest as its project publishes it.
type stock struct {
	plugin                             catalog.Component
	address, file, form, setting, cidr string
}

var stocks = distribution.Table(stockTable, func(r distribution.Row) stock {
	return stock{catalog.Component(r.At(0)), r.At(1), r.At(2), r.At(3), r.At(4), r.At(5)}
})

// readScript gives a launch for each installation. That alone does not make a script a component's.
func readScript(m *frontend.Machine, script shell.Script) bool {
	for _, call := range script.Calls {
		words, _ := command.Unwrap(call.Words, nil)
		has := func(verbs ...string) bool {
			return slices.ContainsFunc(words, func(word source.Text) bool { return slices.Contains(verbs, word.String()) })
		}
		if len(words) == 0 {
			continue
		}
		switch program := path.Base(words[0].String()); {
		case program == "kubectl" && has("apply", "create"):
			for _, option := range distribution.Options(words, "-f", "--filename") {
				readStock(m, option.Value)
			}
		case program == "cilium" && has("install"), program == "helm" && has("install", "upgrade") && has("cilium/cilium"):
			readValues(m, cilium, words)
		case program == "helm" && has("install", "upgrade") && has("flannel/flannel"):
			readValues(m, flannel, words)
		}
	}
	return false
}

// changesAfter are texts by which a script shows that it changes a plugin's ranges once it has applied them.
var changesAfter = []string{"kube-flannel-cfg", "net-conf", "patch installation", "edit installation"}

func readStock(m *frontend.Machine, address source.Text) {
	at := slices.IndexFunc(stocks(), func(s stock) bool {
		return strings.HasPrefix(address.String(), "http") && strings.Contains(address.String(), s.address) && path.Base(address.String()) == s.file
	})
	if at < 0 || address.Span().IsZero() {
		return
	}
	s := stocks()[at]
	var pools []*yaml.Node
	if s.cidr != "" && !signs.ContainsAny(address.Span().File.Content, changesAfter) {
		pools = append(pools, pool(s.setting+" in the stock "+s.file, yaml.Entry{Value: yaml.NewString(source.Mapped(s.cidr, address.Span()))}))
	}
	ipam := ownAddresses()
	if s.plugin == flannel {
		ipam = fromNodes()
	}
	m.Set.Launches = append(m.Set.Launches, found{s.plugin, address.Span(), describe(s.form, ipam, pools)}.launch(m.Outer))
}

// readValues reads the values that a command gives a chart: those of its files, and then those of --set.
func readValues(m *frontend.Machine, plugin catalog.Component, words []source.Text) {
	values := neighbour.Object()
	var files []*model.File
	for _, option := range distribution.Options(words, "-f", "--values", "--helm-values") {
		layer := yaml.NewUnknown(source.Span{})
		if file := m.InTree(option.Value.String()); file != nil {
			read := m.Named(m.PlaceOf(file.Path), file)
			if files = append(files, read); len(read.Documents) == 1 {
				layer = read.Documents[0].Node
			}
		}
		values = yaml.Merge(values, layer)
	}
	for _, option := range distribution.Options(words, "--set", "--set-string", "--helm-set") {
		values = withSettings(values, new(placeholder.Replacer).Replace(option.Value, placeholder.Data))
	}
	settings := flannelValues(values)
	if plugin == cilium {
		settings = ciliumValueKeys().describe(values)
	}
	launch := found{plugin, words[0].Span(), settings}.launch(m.Outer)
	launch.Files = append(launch.Files, files...)
	m.Set.Launches = append(m.Set.Launches, launch)
}

// withSettings applies the argument of --set, such as a.b=1,c={x,y}. An index counts as the whole list.
func withSettings(values *yaml.Node, argument source.Text) *yaml.Node {
	for rest := argument; rest.Len() > 0; {
		key, after, assigns := rest.Cut("=")
		if !assigns {
			break
		}
		var value *yaml.Node
		if strings.HasPrefix(after.String(), "{") {
			items, tail, _ := after.From(1).Cut("}")
			value = &yaml.Node{Kind: yaml.List}
			for _, item := range items.Split(",") {
				value.Items = append(value.Items, yaml.NewString(item.TrimSpace()))
			}
			_, rest, _ = tail.Cut(",")
		} else {
			after, rest, _ = after.Cut(",")
			value = yaml.NewString(after)
		}
		key, _, _ = key.Cut("[")
		for _, part := range slices.Backward(key.Split(".")) {
			value = neighbour.Object(yaml.Entry{Key: part, Value: value})
		}
		values = yaml.Merge(values, value)
	}
	return values
}

// dropOverridden takes out the launch of each file of values that a command has read with its own.
func dropOverridden(site *frontend.Site) {
	isPlugin := func(launch *model.Launch) bool { return launch.Component == cilium || launch.Component == flannel }
	read := map[string]bool{}
	for _, launch := range site.Launches {
		if isPlugin(launch) {
			for _, file := range launch.Files[1:] {
				read[file.Path] = true
			}
		}
	}
	if len(read) > 0 {
		site.Launches = slices.DeleteFunc(slices.Clone(site.Launches), func(launch *model.Launch) bool { return isPlugin(launch) && read[launch.From.Path] })
	}
}
