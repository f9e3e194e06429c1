package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Wrapper is a program that runs the rest of its command line.
type Wrapper struct {
	// valued lists the options, without dashes, whose value may be the next word.
	valued string
	// operands is how many words stand between the options and the program.
	operands int
	// assigns says that NAME=value words may precede the program.
	assigns bool
	// unsets says that its options may take variables away.
	unsets bool
	// Reroots says that the program sees another file system.
	Reroots bool
}

// WrapperNamed returns the wrapper that a program is.
func WrapperNamed(name string) (Wrapper, bool) {
	switch name {
	case "go-runner", "kube-log-runner":
		return Wrapper{valued: "log-file log-file-size log-file-age flush-interval"}, true
	case "env":
		return Wrapper{valued: "u unset C chdir", assigns: true, unsets: true}, true
	case "sudo":
		return Wrapper{valued: "u user g group", assigns: true}, true
	case "exec":
		return Wrapper{valued: "a"}, true
	case "nohup", "setsid", "busybox", "dumb-init", "tini", "catatonit":
		return Wrapper{}, true
	case "nice", "ionice":
		return Wrapper{valued: "n adjustment c class classdata"}, true
	case "stdbuf":
		return Wrapper{valued: "i o e"}, true
	case "systemd-cat":
		return Wrapper{valued: "t identifier p priority"}, true
	case "systemd-run":
		return Wrapper{valued: "u unit p property slice description E setenv"}, true
	case "taskset", "chrt", "gosu", "su-exec":
		return Wrapper{operands: 1}, true
	case "cloud-init-per":
		return Wrapper{operands: 2}, true
	case "timeout", "flock":
		return Wrapper{valued: "s signal k kill-after w timeout", operands: 1}, true
	case "chroot":
		return Wrapper{operands: 1, Reroots: true}, true
	case "nsenter":
		return Wrapper{valued: "t target", Reroots: true}, true
	}
	return Wrapper{}, false
}

// Unsets returns the variables that the wrapper's own words take out of the environment. A hole stands for all.
func (w Wrapper) Unsets(words []source.Text) (names []source.Text) {
	for i, word := range words {
		switch option, value, joined := word.Cut("="); {
		case !w.unsets:
		case option.String() == "-i", option.String() == "--ignore-environment":
			names = append(names, source.Hole("variables", word.Span()))
		case option.String() == "--unset" && joined:
			names = append(names, value)
		case (option.String() == "-u" || option.String() == "--unset") && i+1 < len(words):
			names = append(names, words[i+1])
		}
	}
	return names
}

// Split returns the command line that a wrapper runs, and the variables that it sets.
func (w Wrapper) Split(args []source.Text) ([]source.Text, []Assignment) {
	for len(args) > 1 && strings.HasPrefix(args[0].String(), "-") {
		if slices.Contains(strings.Fields(w.valued), strings.TrimLeft(args[0].String(), "-")) {
			args = args[1:]
		}
		args = args[1:]
	}
	var env []Assignment
	for w.assigns && len(args) > 0 {
		name, value, found := args[0].Cut("=")
		if !found {
			break
		}
		env, args = append(env, Assignment{Name: name, Value: value}), args[1:]
	}
	return args[min(w.operands, len(args)):], env
}

// Remote returns the command line that ssh, or the exec command of a tool for containers or machines, runs elsewhere.
func Remote(words []source.Text) (inner []source.Text, ok bool) {
	if len(words) < 3 {
		return nil, false
	}
	switch name := path.Base(words[0].String()); {
	case name == "ssh":
		inner, _ = Wrapper{valued: "B b c D E e F I i J L l m O o p R S W w", operands: 1}.Split(words[1:])
		// The other machine's shell reads the words again.
		if slices.ContainsFunc(inner, func(word source.Text) bool { return strings.ContainsAny(word.String(), " \t\n\"'`$\\;&|<>()#") }) {
			return nil, false
		}
	case words[1].String() == "exec" && slices.Contains([]string{"docker", "podman", "nerdctl", "lxc", "incus", "multipass"}, name):
		inner, _ = Wrapper{valued: "e env u user w workdir", operands: 1}.Split(words[2:])
	}
	if len(inner) > 0 && inner[0].String() == "--" {
		inner = inner[1:]
	}
	return inner, len(inner) > 0
}
