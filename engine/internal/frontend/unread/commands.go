package unread

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// command checks the command lines of a map that describes a container or a service.
func (s *search) command(node *yaml.Node, p place) {
	if !node.Is(yaml.Map) {
		return
	}
	image, given := node.Get("image").Text(), false
	if _, version, _ := naming.Image(image); version.Len() > 0 {
		p.version = version
	}
	for _, entry := range node.Entries {
		if slices.Contains(commandKeys, entry.Key.String()) {
			given = true
			s.commandsIn(entry, entry.Value, node.Get("args"), p)
		}
	}
	if args, found := node.Entry("args"); found && !given && image.Len() > 0 {
		s.run(args, command.InImage(image, s.wordsIn(args.Value, p), nil), p)
	}
}

// commandsIn looks through a key's value for a string or a list that starts a component. The arguments may be nil.
func (s *search) commandsIn(entry yaml.Entry, node, args *yaml.Node, p place) {
	p.conditional = p.conditional || s.conditional[node]
	switch {
	case node.Is(yaml.String) && s.Mentions(node.String()):
		s.run(entry, command.InScript(shell.Read(s.known(node.Value, p), nil), nil), p)
	case node.Is(yaml.List):
		s.run(entry, command.Recognise(append(s.wordsIn(node, p), s.wordsIn(args, p)...), nil), p)
	case node.Is(yaml.Unknown):
		for _, item := range node.Items {
			s.commandsIn(entry, item, nil, p)
		}
	}
}

func (s *search) run(entry yaml.Entry, commands []command.Command, p place) {
	for _, found := range commands {
		// In YAML, k3s has a front end of its own wherever it stands.
		isOurs := signs.IsKubernetes(found.Component) || found.Component.Descriptor().Role == catalog.Distribution && p.language != nil
		if !isOurs || !slices.ContainsFunc(found.Args, isFlag) {
			continue
		}
		p := p
		if p.form, p.component, p.byAlias, p.conditional = nil, found.Component, false, p.conditional || found.Conditional; found.Version.Len() > 0 {
			p.version = found.Version
		}
		s.note(&s.list, entry.Key, p, flags)
		s.launch(entry.Key, list{args: append(model.Args(found.Args), distribution.MoreFlags("more"))}, p)
	}
}
