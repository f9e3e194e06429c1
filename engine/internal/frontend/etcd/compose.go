package etcd

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// showsService reports whether a document that does not parse is a Compose file with an image of etcd.
func showsService(h frontend.Header, content string) bool {
	if !h.Has("services") {
		return false
	}
	for line := range skim.ContentLines(content) {
		if key, value, _ := skim.KeyOf(strings.TrimSpace(line)); key == "image" {
			if component, _, _ := naming.Image(source.Plain(value)); component == catalog.Etcd {
				return true
			}
		}
	}
	return false
}

// readService reads a service of Docker Compose as the docker run that it stands for.
func readService(d *frontend.Documents, service *yaml.Node) (found bool) {
	h, image := frontend.HeaderOf(service), service.Get("image").Text()
	// A container of a pod, or of one of Ansible's modules, has a name.
	if !strings.Contains(strings.ToLower(image.String()), string(catalog.Etcd)) || h.Has("name", "kind", "args") || !h.Has("command", "entrypoint", "environment") {
		return false
	}
	for _, c := range command.Recognise(dockerRun(service), nil) {
		if c.Component != catalog.Etcd || !c.Configures() {
			continue
		}
		launch := &model.Launch{
			Component: c.Component, From: d.File, Files: []*model.File{d.File}, Anchor: c.Program.Span(),
			Args: model.Args(c.Args), Env: c.Env, Container: c.Container, Version: c.Version, Dormant: c.Conditional, Conditional: c.Conditional,
		}
		if service.Open || h.Has("extends") || service.Get("command") != nil && service.Get("command").Open {
			launch.Extent, launch.Why = model.Part, "a part of the service is not known"
		}
		c.LimitExtent(launch)
		c.Container.MountsOpen = c.Container.MountsOpen || c.OtherFiles || launch.Extent == model.Part || h.Has("build", "secrets", "configs", "volumes_from", "tmpfs")
		d.Set.Launches, found = append(d.Set.Launches, launch), true
	}
	return found
}

func dockerRun(service *yaml.Node) []source.Text {
	words := []source.Text{source.Plain("docker"), source.Plain("run")}
	add := func(option string, value source.Text) {
		words = append(words, source.Concat(source.Plain(option+"="), value))
	}
	environment := service.Get("environment")
	for _, item := range environment.Elements() {
		name, _, _ := item.Text().Cut("=")
		add("--env", source.Concat(source.Unguessed(name), item.Text().From(name.Len())))
	}
	for _, entry := range environment.Members() {
		if entry.Value.Is(yaml.Null) {
			add("--env", entry.Key)
		} else {
			add("--env", source.Concat(entry.Key, source.Plain("="), entry.Value.Text()))
		}
	}
	if service.Get("env_file") != nil || distribution.IsOpen(environment) {
		add("--env-file", source.Text{})
	}
	for _, volume := range service.Get("volumes").Elements() {
		if volume.Is(yaml.Map) {
			add("--volume", volume.Get("target").Text())
		} else {
			add("--volume", volume.Text())
		}
	}
	entryPoint := wordsOf(service.Get("entrypoint"))
	if len(entryPoint) > 0 {
		add("--entrypoint", entryPoint[0])
		entryPoint = entryPoint[1:]
	}
	return append(append(append(words, service.Get("image").Text()), entryPoint...), wordsOf(service.Get("command"))...)
}

// wordsOf reads a command, which is a list or a string that Compose splits itself.
func wordsOf(node *yaml.Node) (words []source.Text) {
	for _, item := range node.Elements() {
		words = append(words, item.Text())
	}
	return append(words, shell.Words(node.Text())...)
}
