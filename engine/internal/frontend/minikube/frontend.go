// Package minikube is the front end for minikube start, in scripts and in the steps of CI workflows.
//
// minikube writes a configuration for kubeadm, so the control plane is what package kubeadm makes of that. It
// writes the kubelet's unit itself.
package minikube

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const minikube catalog.Component = "minikube"

// FrontEnd reads minikube.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words:    []string{"--extra-config", "minikube start", "setup-minikube"},
		Nested:   []string{"setup-minikube"},
		Commands: []string{"--extra-config", "minikube start", "minikube -p", "minikube --profile"},
	},
	ReadScript: readScript,
	ReadInner:  readStep,
}

var maxStarts = &frontend.Limit{Max: 200, Reason: "it starts minikube more than %d times"}

func readScript(m *frontend.Machine, script shell.Script) (found bool) {
	used := map[source.Span]bool{}
	for _, call := range script.Calls {
		words, _ := command.Unwrap(call.Words, nil)
		if args, starts := startIn(words); starts {
			for _, use := range distribution.Options(args, extraConfig) {
				used[use.Name.Span()] = true
			}
			found = keep(m, words[0], args, call.Conditional) || found
		}
	}
	if len(script.Assignments) > 0 && strings.Contains(strings.ToLower(m.Outer.Text.String()), string(minikube)) {
		for _, assignment := range script.Assignments {
			found = keepCollected(m, assignment.Name, shell.Words(assignment.Value), used) || found
		}
	}
	return found
}

// keepCollected reads the options in a variable that no command was seen to use, as when a script adds to it under conditions.
func keepCollected(m *frontend.Machine, variable source.Text, value []source.Text, used map[source.Span]bool) bool {
	var words []source.Text
	for _, use := range distribution.Options(value, extraConfig) {
		if !used[use.Name.Span()] && use.Name.Literal() {
			used[use.Name.Span()], words = true, append(words, use.Words...)
		}
	}
	return keep(m, variable, append(words, distribution.MoreFlags("options").Text), true)
}

// startIn returns the options of a command that runs minikube start. The program may be in a variable, or behind a function such as retry.
func startIn(words []source.Text) (args []source.Text, starts bool) {
	at := slices.IndexFunc(words, func(word source.Text) bool {
		name := strings.ToLower(source.Display(word.String()))
		name = name[strings.LastIndexByte(name, '/')+1:]
		return name == "minikube" || name == "minikube.exe" || strings.HasPrefix(name, "minikube-") || source.StartsWithHole(word.String()) && strings.Contains(name, "minikube")
	})
	if at < 0 || slices.Contains([]string{"echo", "printf", "log", "info", "warn", "die", "error"}, strings.TrimPrefix(words[0].String(), "log_")) {
		return nil, false
	}
	args = words[at+1:]
	for i, word := range args {
		if word.String() == "start" {
			return slices.Concat(args[:i], args[i+1:]), true
		}
		if !strings.HasPrefix(word.String(), "-") && (i == 0 || !strings.HasPrefix(args[i-1].String(), "-")) && word.Known() {
			break
		}
	}
	return nil, false
}

// readStep reads a step of a GitHub workflow that uses one of the two common actions for minikube.
func readStep(d *frontend.Documents, step *yaml.Node) bool {
	if !strings.Contains(step.Get("uses").String(), "setup-minikube") {
		return false
	}
	var args []source.Text
	for _, input := range step.Get("with").Members() {
		text := d.Placeholders.Replace(d.Placeholders.Restore(input.Value.Text()), placeholder.Shell)
		switch key := strings.ReplaceAll(input.Key.String(), " ", "-"); key {
		case "start-args":
			args = append(args, shell.Words(text)...)
		case "extra-config", "feature-gates", "kubernetes-version":
			if text.Len() > 0 {
				args = append(args, source.Concat(source.Plain("--"+key+"="), text.TrimSpace()))
			}
		}
	}
	return keep(d.NewMachine(d.File), step.Get("uses").Text(), args, false)
}

// keep adds the plan of one start, if it states a version or gives a component any setting.
func keep(m *frontend.Machine, program source.Text, args []source.Text, inBranch bool) bool {
	if len(distribution.Options(args, extraConfig, featureGates, kubernetesVersion)) == 0 || !m.Spend(maxStarts, 1, program.Span()) {
		return false
	}
	cluster := &model.Cluster{
		Name: cmp.Or(model.NameIn(distribution.LastOption(args, "-p", "--profile").Value), string(minikube)), Path: m.Outer.Path,
		Version: distribution.LastOption(args, kubernetesVersion).Value,
	}
	from := m.File("/var/tmp/minikube/kubeadm.yaml")
	// A branch of a script may be about a version that is in a variable. Whatever else the command lies in is not.
	from.Caveat = max(from.Caveat, frontend.CaveatIf(inBranch))
	if from.Caveat == model.Conditional && cluster.Version.Len() > 0 && (cluster.Version.Known() || !inBranch) {
		from.Caveat = model.NoCaveat
	}
	m.Set.Plans = append(m.Set.Plans, newStart(&model.Node{Cluster: cluster, Name: cluster.Name}, from, program.Span(), args).plan())
	return true
}
