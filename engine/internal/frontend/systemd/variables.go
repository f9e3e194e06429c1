package systemd

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
)

// ownerOf returns the component whose flags a variable holds, going by its name alone.
func ownerOf(variable string) catalog.Component {
	if !namesFlags(variable) {
		return ""
	}
	words := strings.Split(strings.ToLower(variable), "_")
	if len(words) > 1 && words[0] == "kube" && words[1] == "api" {
		return catalog.APIServer
	}
	for n := range min(len(words), 4) {
		if component, byAlias := naming.Guess(words[:n]...); component != "" && !byAlias {
			return component
		}
	}
	return ""
}

func namesFlags(variable string) bool {
	switch strings.ToUpper(variable[strings.LastIndexByte(variable, '_')+1:]) {
	case "ARGS", "OPTS", "FLAGS", "OPTIONS", "ARGUMENTS":
		return true
	}
	return false
}

// isForWrapper reports whether a variable holds the options of a program round the component.
func isForWrapper(variable string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToUpper(variable), "_"), func(word string) bool {
		switch word {
		case "DOCKER", "PODMAN", "NERDCTL", "RKT", "RUN", "IMAGE", "CURL", "KUBECTL", "ETCDCTL", "SSD", "SUPERVISE", "STOP", "VOLUMES", "MOUNTS":
			return true
		}
		return false
	})
}

// holdsFlags reports whether an assignment looks like part of a component's command line.
func holdsFlags(a systemd.Assignment) bool {
	value := strings.TrimLeft(a.Value.String(), " \t\n\"'"+typographicQuotes)
	first, _, _ := strings.Cut(strings.ReplaceAll(value, "=", " "), " ")
	// k3s and others take a component's flags as the value of one of their own.
	if isForWrapper(a.Name.String()) || strings.HasSuffix(first, "-arg") || strings.HasSuffix(first, "-args") {
		return false
	}
	return strings.HasPrefix(value, "--") ||
		namesFlags(a.Name.String()) && (strings.IndexAny(value, "-$"+typographicDashes) == 0 || source.StartsWithHole(value))
}

// componentOf returns the component that a file is named after.
func componentOf(file *model.File) catalog.Component {
	name := file.Name
	switch path.Ext(name) {
	case ".env", ".conf", ".confd", ".cfg", ".default", ".defaults", ".sysconfig", ".args", ".flags", ".txt":
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	component, _ := naming.Guess(name)
	// Many programs have a file of one of these names.
	if (name == "proxy" || name == "scheduler") && !strings.Contains(file.Text.String(), "KUBE_") {
		component = ""
	}
	if component == "" && strings.Contains(file.Text.String(), "KUBE_API_ARGS=") {
		component = catalog.APIServer
	}
	return cmp.Or(component, file.Component)
}

// owner returns the component that an assignment's flags are for. Fallback is
// that of the unit or file that holds it.
func (a assignment) owner(fallback catalog.Component) catalog.Component {
	if !holdsFlags(a.Assignment) {
		return ""
	}
	if a.file != nil {
		fallback = cmp.Or(componentOf(a.file), fallback)
	}
	if fallback == "" && strings.HasPrefix(a.Name.String(), "KUBELET_") && (a.file == nil || strings.Contains(a.file.Text.String(), "KUBELET_ARGS=")) {
		fallback = catalog.Kubelet
	}
	// The API server's file may well have KUBELET_ARGS and ETCD_ARGS, for its own flags about those two.
	if fallback == catalog.APIServer {
		return fallback
	}
	return cmp.Or(ownerOf(a.Name.String()), fallback)
}

// variableFlags are the flags that variables hold for one component.
type variableFlags struct {
	component catalog.Component
	// anchor is the name of the first variable.
	anchor  source.Text
	args    []model.Arg
	remarks remarks
}

// flagVariables gathers flags from variables when no command line says how they
// are used. BySystemd says that no shell stands between kubeadm's variables and the kubelet.
func flagVariables(env *environment, fallback catalog.Component, bySystemd bool) []*variableFlags {
	var all []*variableFlags
	of := func(component catalog.Component, anchor source.Text) *variableFlags {
		at := slices.IndexFunc(all, func(v *variableFlags) bool { return v.component == component })
		if at < 0 {
			at, all = len(all), append(all, &variableFlags{component: component, anchor: anchor})
		}
		return all[at]
	}
	// A shell may have copied one variable into another.
	seen := map[source.Span]bool{}
	for a := range env.inForce {
		// etcd takes its settings from the environment too. Its clients have variables of the same prefix.
		if name := a.Name.String(); name == "ETCD_LISTEN_CLIENT_URLS" || fallback == catalog.Etcd && strings.HasPrefix(name, fallback.Descriptor().EnvPrefix) {
			of(catalog.Etcd, a.Name)
		}
		component, value := a.owner(fallback), env.values[a.Name.String()]
		// The kubelet gets these whatever they hold, even if no word of it looks like a flag.
		passedOn := bySystemd && isKubeadms(a.Name.String())
		if passedOn && strings.TrimSpace(value.String()) != "" {
			component = catalog.Kubelet
		}
		if component == "" {
			continue
		}
		v := of(component, a.Name)
		if passedOn {
			args, found := explain(systemd.Split(value), env, component, nil)
			v.args, v.remarks = append(v.args, args...), append(v.remarks, found...)
			continue
		}
		for _, word := range systemd.Split(evaluated(value)) {
			if span := word.Span(); !seen[span] || !word.Literal() {
				v.args, seen[span] = append(v.args, model.Arg{Text: word}), true
			}
		}
	}
	return all
}

// isKubeadms reports whether kubeadm's drop-in passes a variable to the kubelet.
func isKubeadms(variable string) bool {
	return variable == "KUBELET_EXTRA_ARGS" || variable == "KUBELET_KUBEADM_ARGS"
}

// evaluated puts holes where a shell that is given the value would expand it.
func evaluated(value source.Text) source.Text {
	for _, opener := range []string{"$(", "`"} {
		if before, command, found := value.Cut(opener); found {
			value = source.Concat(before, source.Hole("command", command.Span()))
		}
	}
	return holesFor(value, func(string) bool { return true })
}
