package pod

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// pod is a pod's specification, with what its surroundings say about it.
type pod struct {
	*frontend.Reader
	file *model.File
	spec *yaml.Node
	// static says that the kubelet may run the pod from a file, without a service account.
	static bool
	// onEveryNode says that a DaemonSet runs it, and picks no nodes by name.
	onEveryNode bool
	// patch says that the pod is merged into another.
	patch bool
	// whole says that it evidently is not, so what it lacks is missing.
	whole   bool
	volumes map[string]*yaml.Node
	// volumesOpen says that there may be more volumes than those.
	volumesOpen bool
}

// containers adds a launch for each component that the pod runs.
func (p *pod) containers() bool {
	before := len(p.Set.Launches)
	for _, container := range slices.Concat(p.spec.Get("initContainers").Elements(), p.spec.Get("containers").Elements()) {
		p.container(container)
	}
	if len(p.Set.Launches) == before {
		return false
	}
	if first := p.Set.Launches[before]; p.static && first.Extent != model.Part {
		first.Remarks = append(first.Remarks, p.volumeFaults()...)
	}
	return true
}

func (p *pod) container(spec *yaml.Node) {
	env := p.environment(spec)
	words := p.words(spec, env)
	image := spec.Get("image").Text()
	explicit := len(spec.Get("command").Elements()) > 0 || spec.Get("command").String() != ""
	var commands []command.Command
	if explicit {
		commands = command.Recognise(words, env)
	} else {
		commands = slices.DeleteFunc(command.InImage(image, words, env), func(c command.Command) bool { return len(words) == 0 && !c.Configures() })
	}
	if len(commands) == 0 && len(words) > 0 && strings.HasPrefix(words[0].String(), "-") && image.Len() == 0 {
		// A patch adds flags to a container that it knows only by name.
		if component := cmp.Or(p.file.Component, naming.Program(spec.Get("name").String())); component != "" {
			commands = []command.Command{{Component: component, Program: words[0], Args: words, Env: env}}
		}
	}
	for _, c := range commands {
		p.Set.Launches = append(p.Set.Launches, p.launch(spec, c))
		if c.Unread != nil {
			p.Unread(c.Unread)
		}
	}
	if len(commands) > 0 {
		p.checkStrings(spec)
	}
}

func (p *pod) launch(spec *yaml.Node, c command.Command) *model.Launch {
	image := spec.Get("image").Text()
	_, version, stock := naming.Image(image)
	container := &model.Container{Image: image, Stock: stock, Spec: spec, OnEveryNode: p.onEveryNode}
	container.Mounts, container.MountsOpen = p.mounts(spec)
	container.InCluster = p.hasServiceAccount(container.Mounts)
	launch := &model.Launch{
		Component:   c.Component,
		Launcher:    model.ByPod,
		From:        p.file,
		Files:       []*model.File{p.file},
		Anchor:      c.Program.Span(),
		Args:        model.Args(c.Args),
		Env:         c.Env,
		Container:   container,
		Version:     c.Version,
		Dormant:     c.Conditional,
		Conditional: c.Conditional,
	}
	if version.Len() > 0 && c.Component.HasKubernetesVersion() {
		launch.Version = version
	}
	switch {
	case p.patch || image.Len() == 0:
		launch.Extent, launch.Why = model.Part, "the pod is a patch for another"
		container.MountsOpen, container.InCluster = true, true
		if image.Len() == 0 {
			container.Image = source.Hole("image", source.Span{})
		}
	case spec.Open || hidesWords(spec.Get("command")) || hidesWords(spec.Get("args")):
		launch.Extent, launch.Why = model.Part, "a placeholder may stand for more arguments"
	case spec.Get("command") == nil && !stock:
		launch.Extent, launch.Why = model.Likely, "the image's entry point may add arguments"
	}
	c.EnvOpen = c.EnvOpen || spec.Get("envFrom") != nil || distribution.IsOpen(spec.Get("env"))
	c.LimitExtent(launch)
	if launch.Remarks = slices.Concat(p.unexpanded(spec), p.undefined(spec)); p.static && launch.Extent != model.Part {
		launch.Remarks = append(launch.Remarks, p.mountFaults(spec)...)
	}
	container.MountsOpen = container.MountsOpen || c.OtherFiles || c.Container != nil
	return launch
}

// hidesWords reports whether a list of arguments may have more than it shows. A
// placeholder glued to the end of a finished value often brings further lines.
func hidesWords(list *yaml.Node) bool {
	return list != nil && list.Open || slices.ContainsFunc(list.Elements(), func(item *yaml.Node) bool {
		if item.Kind != yaml.Unknown {
			return false
		}
		parts := source.Literals(item.String())
		if len(parts) < 2 {
			// The file itself has the character that starts a hole.
			return false
		}
		glued := parts[len(parts)-2]
		return parts[len(parts)-1] == "" && glued != "" && skim.IsIdentifier(glued[len(glued)-1:])
	})
}

func (p *pod) hasServiceAccount(mounts []model.Mount) bool {
	if slices.ContainsFunc(mounts, func(m model.Mount) bool { return strings.Contains(m.Path.String(), "/run/secrets") }) {
		return true
	}
	if p.spec.Get("automountServiceAccountToken").String() == "false" {
		return false
	}
	return !p.static || p.spec.Open || p.spec.Get("serviceAccountName") != nil || p.spec.Get("serviceAccount") != nil
}

// words returns a container's command and arguments as its program gets them.
func (p *pod) words(spec *yaml.Node, env map[string]source.Text) []source.Text {
	var words []source.Text
	for _, list := range []*yaml.Node{spec.Get("command"), spec.Get("args")} {
		items := list.Elements()
		if list.String() != "" {
			items = []*yaml.Node{list}
		}
		for _, item := range items {
			syntax := placeholder.Data
			if len(words) > 0 && takesScript(words[len(words)-1].String()) {
				syntax = placeholder.Shell
			}
			words = append(words, p.expand(wordOf(item), env, syntax))
		}
	}
	return words
}

func takesScript(option string) bool {
	letters, ok := strings.CutPrefix(option, "-")
	return ok && skim.IsIdentifier(letters) && strings.Contains(letters, "c")
}

// wordOf takes an item that YAML misreads as its author meant it, so that the slip is reported once.
func wordOf(item *yaml.Node) source.Text {
	if item.Kind == yaml.Map || item.Kind == yaml.List {
		return item.Raw
	}
	return item.Value
}

// checkStrings reports what makes Kubernetes refuse the whole pod.
func (p *pod) checkStrings(spec *yaml.Node) {
	for _, key := range []string{"command", "args"} {
		list := spec.Get(key)
		if list != nil && list.Kind != yaml.List && list.Kind != yaml.Null && list.Kind != yaml.Unknown {
			p.Broken(list.Span(), key+" must be a list of strings")
		}
		for _, item := range list.Elements() {
			name, _, _ := strings.Cut(item.Raw.String(), "=")
			if !strings.HasPrefix(name, "--") || strings.ContainsAny(name, " \n") {
				name = "an item of " + key
			}
			p.checkString(item, source.Display(name))
		}
	}
	for _, variable := range spec.Get("env").Elements() {
		p.checkString(variable.Get("value"), "the value of "+p.Placeholders.Restore(variable.Get("name").Text()).String())
	}
}

func (p *pod) checkString(node *yaml.Node, what string) {
	if node == nil {
		return
	}
	if node.Kind == yaml.String || kindNouns[node.Kind] == "" {
		return
	}
	p.Broken(node.Span(), fmt.Sprintf("%s must be a string, but YAML reads it as %s; put it in quotes", what, kindNouns[node.Kind]))
}
