// Package k3s is the front end for k3s and for RKE2, which embeds k3s and takes the same options.
//
// Both are one program that starts the components. Its options come from config.yaml, that file's drop-ins and a
// command line, and those that end in -arg list the flags of a component.
//
// Whatever runs the program gives a start: a [model.Launch] of the component k3s or rke2. Units, pods and
// scripts give theirs through their own front ends. This package adds those of the install script, k3d, Rancher and the
// Ansible roles. Planning then joins each start with its configuration files into [settings], and the plan turns those
// into the components' launches, with what the tables say that the distribution adds on each minor.
package k3s

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// The two products, as components.
const (
	k3s  catalog.Component = "k3s"
	rke2 catalog.Component = "rke2"
)

// FrontEnd reads k3s and RKE2.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words:     []string{"k3s", "K3S", "k3d", "rke2", "RKE2", "-arg:", "tls-san", "provisioning.cattle.io"},
		Folders:   []string{"/etc/rancher/", "/var/lib/rancher/"},
		Names:     []string{"/rancher/k3s/config.yaml", "/rancher/rke2/config.yaml", "/kubelet.conf.d/"},
		Groups:    []string{"k3d.io/", "provisioning.cattle.io/"},
		Keys:      ownKeys,
		Nested:    []string{"k3d.io/", "provisioning.cattle.io/"},
		Commands:  commandSigns,
		Variables: variableNames,
	},
	Takes:     func(file *model.File) bool { return file.Format == model.Documents && productAt(file.Place) != "" },
	ReadFile:  readInstalled,
	ReadAdded: readAdded,
	Shapes: []*frontend.Shape{
		{Match: isConfig, LooksOurs: frontend.Always},
		{Match: isK3d, Read: readK3d, ReadNested: readK3d, LooksOurs: frontend.Always},
		{Match: isRancher, Read: readRancher, ReadNested: readRancher, LooksOurs: frontend.Always},
		{Match: hasVariables, Read: readVariables, LooksOurs: frontend.Never},
	},
	Parser: func(_ *model.File, headers []frontend.Header) (yaml.Reader, bool) {
		return yaml.Libyaml, isConfig(headers[0]) || isK3d(headers[0])
	},
	ReadInner:  readInner,
	ReadScript: readScript,
	Plan:       plan,
}

// maxStarts bounds the nodes that one file may describe.
var maxStarts = &frontend.Limit{Max: 500, Reason: "it describes more than %d nodes of k3s or RKE2"}

// keep adds starts to what a file holds, and reports whether there are any.
func keep(r *frontend.Reader, starts ...*model.Launch) bool {
	for _, start := range starts {
		if r.Spend(maxStarts, 1, start.Anchor) {
			r.Set.Launches = append(r.Set.Launches, start)
		}
	}
	return len(starts) > 0
}

// newStart returns a run of a product that a file sets up. The command line begins with the role, if that is known.
func newStart(product catalog.Component, from *model.File, anchor source.Span, role role, words ...source.Text) *model.Launch {
	if role != anyRole {
		words = append([]source.Text{source.Plain(string(role))}, words...)
	}
	return &model.Launch{Component: product, From: from, Files: []*model.File{from}, Anchor: anchor, Args: model.Args(words)}
}

// inPart marks a start that the tree shows only some options of.
func inPart(start *model.Launch, why string) *model.Launch {
	start.Extent, start.Why = model.Likely, why
	return start
}

// readInner reads a map inside another program's document: options, a role's variables, or a service of Docker Compose.
func readInner(d *frontend.Documents, node *yaml.Node) bool {
	h := frontend.HeaderOf(node)
	switch {
	case h.Kind != "":
		return false
	case slices.ContainsFunc(h.Keys, isArgList):
		product := cmp.Or(guessProduct(d.File, node), k3s)
		start := inPart(newStart(product, d.File, node.Entries[0].Key.Span(), anyRole), "another program makes the configuration")
		start.Config = []model.Document{{Node: node, File: d.File, Foreign: true}}
		return keep(d.Reader, start)
	case hasVariables(h):
		return readVariables(d, node)
	default:
		return h.Has("image") && h.Has("command") && readService(d, node) || readLoose(d, node)
	}
}

// readService reads a container that Docker Compose or a CI system runs.
func readService(d *frontend.Documents, service *yaml.Node) bool {
	image := service.Get("image").Text()
	if product, _, _ := naming.Image(image); product != k3s || service.Get("entrypoint") != nil {
		return false
	}
	words := shell.Words(service.Get("command").Text())
	for _, item := range service.Get("command").Elements() {
		words = append(words, item.Text())
	}
	found := command.InImage(image, words, nil)
	for _, c := range found {
		start := inPart(newStart(k3s, d.File, c.Program.Span(), anyRole, c.Args...), "the container may be given a configuration file")
		start.Version = c.Version
		keep(d.Reader, start)
	}
	return len(found) > 0
}
