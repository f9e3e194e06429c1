package k3s

import (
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
	// fetched says that it has downloaded the installer, and fetches that it names the installer's address anywhere.
	fetched, fetches bool
}

func readScript(m *frontend.Machine, script shell.Script) bool {
	r := scriptReader{Machine: m, fetches: strings.Contains(m.Outer.Text.String(), "get.k3s.io")}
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
	if len(call.Words) > 1 && call.Words[0].String() == "sudo" && call.Words[1].String() != "-E" && env["K3S_URL"].Len() > 0 {
		// It depends on sudo's own settings whether the variable gets through.
		env["K3S_URL"] = source.Hole("K3S_URL", source.Span{})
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
		// The address may be in a variable, or the download inside the command.
		_, hasOptions := env["INSTALL_K3S_EXEC"]
		hidden := r.fetches && (fromInput || source.StartsWithHole(script.String())) && (hasOptions || len(args) > 0 && roleOf(args[0].String()) != anyRole)
		if hidden || fromInput && piped || !fromInput && r.isInstaller(script.String(), env) {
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
	r.fetched = true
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
	// A download that names no file was redirected to one.
	if slices.Contains(r.downloads, name) || r.fetched && len(r.downloads) == 0 && len(r.starts) == 0 && strings.Contains(name, "k3s") && strings.HasSuffix(name, ".sh") {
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
	case len(words) > 0 && !strings.HasPrefix(words[0].String(), "-"):
		// The first word is the role, or may be if it is not known.
		role = anyRole
	case strings.Join(source.Literals(env["K3S_URL"].String()), "") != "":
		role = agent
	case env["K3S_URL"].Len() > 0:
		// It may be empty.
		role = anyRole
	}
	start := r.start(k3s, anchor, role, words)
	start.Env = env
	// A channel such as "latest" names no minor, but it does say that no other file's version holds.
	for _, name := range []string{"INSTALL_K3S_CHANNEL", "INSTALL_K3S_VERSION"} {
		if stated := env[name]; stated.Len() > 0 {
			if start.Version = naming.VersionIn(stated); stated.Known() && start.Version.Len() == 0 {
				start.Version = stated
			}
		}
	}
}

// k3sup follows k3sup install and k3sup join, which run the installer on another host.
func (r *scriptReader) k3sup(anchor source.Text, verb string, args []source.Text) {
	role := server
	if verb == "join" {
		role = joinRole(args)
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

// joinRole returns the role that k3sup join gives a node.
func joinRole(args []source.Text) role {
	found := agent
	for i, word := range args {
		isValue := i > 0 && strings.HasPrefix(args[i-1].String(), "--") && !strings.Contains(args[i-1].String(), "=")
		switch text := word.String(); {
		case text == "--server" || text == "--server=true":
			return server
		case source.StartsWithHole(text) && !isValue, strings.HasPrefix(text, "--server=") && !word.Known():
			found = anyRole
		}
	}
	return found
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
