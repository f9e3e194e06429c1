package k3s

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file reads the variables of the usual Ansible roles, whose tasks are seldom in the user's tree.

var variableNames = func() (names []string) {
	for _, v := range variables() {
		names = append(names, v.name)
	}
	return names
}()

func hasVariables(h frontend.Header) bool { return h.Kind == "" && h.Has(variableNames...) }

// readVariables gives a start for each role of node that a map of variables has options for.
func readVariables(d *frontend.Documents, vars *yaml.Node) bool {
	before := len(d.Set.Launches)
	for _, product := range []catalog.Component{k3s, rke2} {
		var given []variable
		for _, v := range variables() {
			if node := vars.Get(v.name); v.product == product && len(node.Members())+len(node.Elements())+len(node.String()) > 0 {
				given = append(given, v)
			}
		}
		has := func(r role) bool { return slices.ContainsFunc(given, func(v variable) bool { return v.role == r }) }
		for _, r := range []role{server, agent, anyRole} {
			// What is for both roles is judged on its own only if nothing is for one of them.
			if has(r) && (r != anyRole || !has(agent) && !has(server)) && d.Spend(maxStarts, 1, vars.Span()) {
				addRoleStart(d, vars, given, r)
			}
		}
	}
	return readLoose(d, vars) || len(d.Set.Launches) > before
}

func addRoleStart(d *frontend.Documents, vars *yaml.Node, given []variable, r role) {
	m := d.NewMachine(d.File)
	start := newStart(given[0].product, m.File("/usr/local/bin/"+string(given[0].product)), source.Span{}, r)
	start.Files = append(start.Files, d.File)
	for _, v := range given {
		if entry, _ := vars.Entry(v.name); v.role == r || v.role == anyRole {
			start.Anchor = start.Anchor.Or(entry.Key.Span())
			addVariable(m, start, v, entry)
		}
	}
	if len(start.Config) > 0 || slices.ContainsFunc(start.Args, func(arg model.Arg) bool { return strings.HasPrefix(arg.String(), "-") }) {
		d.Set.Launches = append(d.Set.Launches, inPart(start, "its role and other variables add options"))
	}
}

func addVariable(m *frontend.Machine, start *model.Launch, v variable, entry yaml.Entry) {
	// Some of these names could serve any program.
	origin := entry.Key.Span().File
	named := strings.Contains(strings.ToLower(v.name), string(v.product)) ||
		origin != nil && (strings.Contains(origin.Path, string(v.product)) || strings.Contains(origin.Content, string(v.product)))
	add := func(node *yaml.Node) {
		if node != nil && (named || isConfig(frontend.HeaderOf(node))) {
			start.Config = append(start.Config, model.Document{Node: node, File: start.From})
		}
	}
	switch node := entry.Value; v.form {
	case "command":
		words := shell.Words(node.Text())
		if !named {
			words = argListsAmong(words, map[source.Span]bool{})
		}
		start.Args = append(start.Args, model.Args(words)...)
	case "map":
		if node.Is(yaml.Map) {
			add(node)
		}
	case "text":
		if named {
			add(parseOptions(m, node))
		}
	case "lines":
		start.Config = append(start.Config, model.Document{Node: parseLines(m, node), File: start.From, Partial: true})
	case "kubelet":
		addKubeletFile(m, node)
	default:
		if named {
			add(&yaml.Node{Kind: yaml.Map, Entries: []yaml.Entry{{Key: source.Mapped(v.form, entry.Key.Span()), Value: node}}})
		}
	}
}

// parseOptions parses a configuration that is written as a string.
func parseOptions(m *frontend.Machine, node *yaml.Node) *yaml.Node {
	if !node.Is(yaml.String) && !node.Is(yaml.Unknown) {
		return node
	}
	text := node.Text()
	if count, first := placeholder.ControlFlow(text); count > 0 {
		m.NoteControlFlow(first)
		return yaml.NewUnknown(node.Span())
	}
	parsed, err := yaml.Libyaml.ParseDocument(text)
	if err != nil {
		m.Unread(err)
		return yaml.NewUnknown(node.Span())
	}
	return parsed
}

// parseLines parses a list whose items the role writes one after the other.
func parseLines(m *frontend.Machine, list *yaml.Node) *yaml.Node {
	if !list.Is(yaml.List) {
		return yaml.NewUnknown(list.Span())
	}
	var lines source.Builder
	config := &yaml.Node{Kind: yaml.Map, Open: list.Open}
	for _, item := range list.Items {
		config.Entries = append(config.Entries, item.Members()...)
		lines.Write(item.Text())
		lines.WritePlain("\n")
	}
	if parsed := parseOptions(m, yaml.NewString(lines.Text())); parsed != nil {
		config.Entries, config.Open = append(config.Entries, parsed.Members()...), config.Open || parsed.Open || parsed.Is(yaml.Unknown)
	}
	return config
}

// addKubeletFile adds the file that a role makes of some fields. It is judged on its own unless config= names it.
func addKubeletFile(m *frontend.Machine, fields *yaml.Node) {
	if !fields.Is(yaml.Map) {
		return
	}
	file := m.Generated("/etc/rancher/rke2/kubelet-config.yaml", fields)
	document := model.Document{APIVersion: kubeadm.KubeletAPIVersion, Kind: kubeadm.KubeletKind, Group: signs.GroupOf(kubeadm.KubeletAPIVersion), File: file}
	header := yaml.Merge(yaml.Nest(yaml.NewString(source.Plain(document.APIVersion)), "apiVersion"), yaml.Nest(yaml.NewString(source.Plain(document.Kind)), "kind"))
	document.Node = yaml.Merge(fields, header)
	file.Ours, file.Documents = true, []model.Document{document}
	m.Keep(file)
}
