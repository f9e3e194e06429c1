package k3s

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// This file reads the commands of a script that start k3s: its install script, k3sup, k3d, and the program itself.

var commandSigns = []string{
	"get.k3s.io", "INSTALL_K3S_", "k3sup ", "k3d cluster create", "rancher/k3s", "k3s server", "k3s agent", "rke2 server", "rke2 agent",
	"--kubelet-arg", "--kube-proxy-arg", "--kube-apiserver-arg", "--kube-controller-manager-arg", "--kube-scheduler-arg",
}

// scriptReader follows one script.
type scriptReader struct {
	*frontend.Machine
	starts []*model.Launch
	// downloads are the names under which the script has saved the installer.
	downloads []string
}

func readScript(m *frontend.Machine, script shell.Script) bool {
	r := scriptReader{Machine: m}
	piped := false
	for _, call := range script.Calls {
		words, env := unwrap(call)
		before := len(r.starts)
		if len(words) > 0 {
			piped = r.call(words, env, piped)
		}
		for _, start := range r.starts[before:] {
			// The condition may well be about the version.
			start.Dormant, start.Conditional = call.Conditional, call.Conditional
		}
	}
	r.addUnplaced(script)
	return keep(m.Reader, r.starts...)
}

// unwrap takes sudo and env off a command, and returns it with its environment.
func unwrap(call shell.Call) (words []source.Text, env map[string]source.Text) {
	env = map[string]source.Text{}
	for _, a := range slices.Concat(call.Inherited, call.Env) {
		env[a.Name.String()] = a.Value
	}
	return command.Unwrap(call.Words, env)
}

// call reads one command. Piped says that the one before it printed the installer, and the result says that this one does.
func (r *scriptReader) call(words []source.Text, env map[string]source.Text, piped bool) bool {
	program := path.Base(words[0].String())
	switch {
	case program == "curl" || program == "wget":
		return r.download(words[1:])
	case program == "k3sup" && len(words) > 1:
		r.k3sup(words[0], words[1].String(), words[2:])
	case program == "k3d" && len(words) > 2 && words[1].String() == "cluster" && words[2].String() == "create":
		r.starts = append(r.starts, k3dCommand(r.Machine, words)...)
	case program == "sh" || program == "bash":
		script, args, fromInput := shellArguments(words[1:])
		if fromInput && piped || !fromInput && r.isInstaller(script.String(), env) {
			r.install(words[0], env, args)
		}
	case r.isInstaller(words[0].String(), env):
		r.install(words[0], env, words[1:])
	default:
		for _, c := range command.Recognise(words, env) {
			if c.Component == k3s || c.Component == rke2 {
				start := inPart(r.start(c.Component, c.Program, anyRole, c.Args), "a script starts it")
				start.Env, start.Container, start.Version = c.Env, c.Container, c.Version
			}
		}
	}
	return false
}

func (r *scriptReader) start(product catalog.Component, anchor source.Text, role role, words []source.Text) *model.Launch {
	start := newStart(product, r.File("/usr/local/bin/"+string(product)), anchor.Span(), role, words...)
	start.Files = append(start.Files, r.Outer)
	r.starts = append(r.starts, start)
	return start
}

// download notes where curl or wget saves the installer, and reports whether it prints it instead.
func (r *scriptReader) download(args []source.Text) (prints bool) {
	if !slices.ContainsFunc(args, func(word source.Text) bool {
		url := strings.TrimSuffix(word.String(), "/")
		return strings.HasSuffix(url, "get.k3s.io") || strings.Contains(url, "://") && strings.Contains(url, "k3s") && strings.HasSuffix(url, "install.sh")
	}) {
		return false
	}
	for i, word := range args[:len(args)-1] {
		option, target := word.String(), args[i+1].String()
		if (option == "--output" || strings.HasPrefix(option, "-") && strings.HasSuffix(strings.ToLower(option), "o")) && target != "-" && !strings.Contains(target, "://") {
			r.downloads = append(r.downloads, path.Base(target))
			return false
		}
	}
	return true
}

// isInstaller reports whether a script is k3s's own. One that only has such a name may be the user's, with options of its own.
func (r *scriptReader) isInstaller(script string, env map[string]source.Text) bool {
	name := path.Base(script)
	if slices.Contains(r.downloads, name) {
		return true
	}
	_, hasOptions := env["INSTALL_K3S_EXEC"]
	_, offline := env["INSTALL_K3S_SKIP_DOWNLOAD"]
	return (hasOptions || offline) && strings.Contains(name, "install") && strings.HasSuffix(name, ".sh")
}

// shellArguments splits the arguments of sh into the script and the script's own.
func shellArguments(args []source.Text) (script source.Text, rest []source.Text, fromInput bool) {
	for ; len(args) > 0 && strings.HasPrefix(args[0].String(), "-"); args = args[1:] {
		if option := args[0].String(); option == "-" || option == "--" {
			args = args[1:]
			break
		}
		fromInput = fromInput || strings.Contains(args[0].String(), "s")
	}
	if fromInput || len(args) == 0 {
		return source.Text{}, args, true
	}
	return args[0], args[1:], false
}

// install follows the installer, which writes the words of INSTALL_K3S_EXEC and then its own arguments into a unit.
func (r *scriptReader) install(anchor source.Text, env map[string]source.Text, args []source.Text) {
	words := append(shell.Words(env["INSTALL_K3S_EXEC"]), args...)
	role := server
	switch {
	case len(words) > 0 && roleOf(words[0].String()) != anyRole:
		role = anyRole
	case len(words) > 0 && !strings.HasPrefix(words[0].String(), "-"):
		// An unknown word may be the role.
		role = anyRole
	case env["K3S_URL"].Len() > 0:
		role = agent
	}
	start := r.start(k3s, anchor, role, words)
	start.Env = env
	start.Version = naming.VersionIn(env["INSTALL_K3S_VERSION"])
	if env["INSTALL_K3S_VERSION"].Len() == 0 {
		start.Version = naming.VersionIn(env["INSTALL_K3S_CHANNEL"])
	}
}

// k3sup follows k3sup install and k3sup join, which run the installer on another host.
func (r *scriptReader) k3sup(anchor source.Text, verb string, args []source.Text) {
	role := server
	if verb == "join" && !slices.ContainsFunc(args, func(word source.Text) bool { return word.String() == "--server" }) {
		role = agent
	}
	extra := optionValues(args, "--k3s-extra-args")
	if verb != "install" && verb != "join" || len(extra) == 0 {
		return
	}
	start := r.start(k3s, anchor, role, shell.Words(extra[len(extra)-1]))
	for _, version := range slices.Concat(optionValues(args, "--k3s-channel"), optionValues(args, "--k3s-version")) {
		start.Version = naming.VersionIn(version)
	}
}

// optionValues returns the values of an option of some other program, after = or in the next word.
func optionValues(args []source.Text, names ...string) (values []source.Text) {
	for i, word := range args {
		name, given, attached := word.Cut("=")
		switch {
		case !slices.Contains(names, name.String()):
		case attached:
			values = append(values, given)
		case i+1 < len(args):
			values = append(values, args[i+1])
		}
	}
	return values
}

// addUnplaced checks the lists of flags that reach no command that could be followed, as when a branch adds one to a variable.
func (r *scriptReader) addUnplaced(script shell.Script) {
	placed := map[source.Span]bool{}
	for _, start := range r.starts {
		for _, arg := range start.Args {
			placed[arg.Slice(0, min(arg.Len(), len("--"))).Span()] = true
		}
	}
	var lines [][]source.Text
	for _, a := range script.Assignments {
		lines = append(lines, shell.Words(a.Value))
	}
	for _, call := range script.Calls {
		if !slices.Contains([]string{"echo", "printf", "grep", "sed"}, call.Words[0].String()) {
			lines = append(lines, call.Words)
		}
	}
	product := cmp.Or(productNamedIn(r.Outer.Text.String()), k3s)
	for _, words := range lines {
		if lists := argListsAmong(words, placed); len(lists) > 0 {
			start := r.start(product, lists[0], anyRole, lists)
			start.Extent, start.Why = model.Part, "the script's command for it could not be followed"
			start.Dormant, start.Conditional = true, true
		}
	}
}

// argListsAmong returns the options among some words that list flags, with their values. It leaves out those at places that are seen, and adds to those.
func argListsAmong(words []source.Text, seen map[source.Span]bool) (lists []source.Text) {
	for i, word := range words {
		key, _, attached := strings.Cut(word.String(), "=")
		if !strings.HasPrefix(key, "--") || !isArgList(key[len("--"):]) || !attached && i+1 == len(words) {
			continue
		}
		if place := word.Slice(0, len("--")).Span(); !seen[place] {
			if seen[place], lists = true, append(lists, word); !attached {
				lists = append(lists, words[i+1])
			}
		}
	}
	return lists
}

// startsInEnvFiles returns a start for each file of variables that is meant for the installer.
func startsInEnvFiles(files []*model.File) (starts []*model.Launch) {
	for _, file := range files {
		if file.Format != model.Env || !strings.Contains(file.Text.String(), "INSTALL_K3S_EXEC=") {
			continue
		}
		for _, a := range shell.Read(file.Text, nil).Assignments {
			if a.Name.String() == "INSTALL_K3S_EXEC" {
				starts = append(starts, inPart(newStart(k3s, file, a.Name.Span(), anyRole, shell.Words(a.Value)...), "the installer may be given more arguments"))
			}
		}
	}
	return starts
}
