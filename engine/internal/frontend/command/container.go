package command

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// containerRun is what the options of docker run say.
type containerRun struct {
	model.Container
	entryPoint []source.Text
	env        map[string]source.Text
	envOpen    bool
}

// engine follows docker run, podman run and nerdctl run.
func (c context) engine(args []source.Text) []Command {
	verb := indexOf(args, "run", "create")
	if verb < 0 || indexOf(args[:verb], "exec", "compose") >= 0 {
		return nil
	}
	run := containerRun{env: map[string]source.Text{}}
	args = run.options(args[verb+1:], c.Env)
	if len(args) == 0 {
		return nil
	}
	run.Image = args[0]
	_, c.Version, run.Stock = naming.Image(run.Image)
	c.Container, c.Env, c.EnvOpen, c.OtherFiles = &run.Container, run.env, run.envOpen, false
	if len(run.entryPoint) > 0 {
		return c.line(append(run.entryPoint, args[1:]...))
	}
	return c.entryPoint(run.Image, args[1:])
}

// entryPoint takes an image that is named after a component to run it, unless
// the arguments name a program themselves.
func (c context) entryPoint(image source.Text, args []source.Text) []Command {
	component, version, _ := naming.Image(image)
	c.Version = version
	found := c.line(args)
	if _, name, _ := naming.SplitImage(image); name == "hyperkube" && len(found) == 0 {
		return c.hyperkube(args)
	}
	namesProgram := len(args) > 0 && !couldBeFlag(args[0]) && !slices.Contains(component.Descriptor().Subcommands, args[0].String())
	if component == "" || len(found) > 0 || namesProgram {
		return found
	}
	return c.run(component, image, args)
}

func couldBeFlag(word source.Text) bool {
	return strings.HasPrefix(word.String(), "-") || source.StartsWithHole(word.String())
}

// options reads the engine's options, and returns the words from the image on.
func (r *containerRun) options(args []source.Text, hostEnv map[string]source.Text) []source.Text {
	for len(args) > 0 && couldBeFlag(args[0]) {
		word := args[0]
		if source.StartsWithHole(word.String()) {
			if isImage(args) {
				break
			}
			r.MountsOpen, r.envOpen, args = true, true, args[1:]
			continue
		}
		name, value, inline := word.Cut("=")
		args = args[1:]
		if !inline && takesValue(name.String()) && len(args) > 0 && !strings.HasPrefix(args[0].String(), "--") {
			value, args = args[0], args[1:]
		}
		r.option(name.String(), value, hostEnv)
	}
	return args
}

// isImage reports whether a first word that starts with a hole is the image,
// and not more options.
func isImage(args []source.Text) bool {
	if component, _, _ := naming.Image(args[0]); component != "" || strings.ContainsAny(args[0].String(), "/:") {
		return true
	}
	return len(args) > 1 && (naming.Program(args[1].String()) != "" || naming.ProgramName(args[1].String()) == "hyperkube")
}

func takesValue(option string) bool {
	switch option {
	case "--rm", "--detach", "--interactive", "--tty", "--privileged", "--init", "--read-only", "--replace", "--rmi",
		"--publish-all", "--oom-kill-disable", "--no-healthcheck", "--no-hosts", "--env-host", "--quiet", "--sig-proxy",
		"--tls-verify", "--http-proxy", "--disable-content-trust", "--":
		return false
	}
	return strings.HasPrefix(option, "--") || len(strings.TrimLeft(option, "-ditPq")) == 1
}

func (r *containerRun) option(name string, value source.Text, hostEnv map[string]source.Text) {
	switch name {
	case "--entrypoint":
		if value.Len() > 0 {
			r.entryPoint = []source.Text{value}
		}
	case "-e", "--env":
		if variable, given, found := value.Cut("="); found {
			r.env[variable.String()] = given
		} else if inherited, ok := hostEnv[variable.String()]; ok {
			r.env[variable.String()] = inherited
		} else {
			r.envOpen = true
		}
	case "--env-file", "--env-host":
		r.envOpen = true
	case "-v", "--volume":
		r.mount(volume(value))
	case "--mount":
		r.mount(mount(value))
	case "--tmpfs":
		target, _, _ := value.Cut(":")
		r.mount(model.Mount{Path: target, Span: value.Span()})
	case "--volumes-from", "--secret", "--pod", "--rootfs":
		r.MountsOpen = true
	default:
		// A value that is glued to its option, as in -v/etc:/etc, or -dv /etc:/etc.
		r.MountsOpen = r.MountsOpen || !strings.HasPrefix(name, "--") && strings.Contains(name, "v")
	}
}

func (r *containerRun) mount(m model.Mount) {
	if !strings.HasPrefix(m.Host, "/") && !source.StartsWithHole(m.Host) {
		m.Host = "" // a named volume
	}
	if m.Path.Len() == 0 {
		r.MountsOpen = true
		return
	}
	r.Mounts = append(r.Mounts, m)
}

// volume reads [HOST:]PATH[:OPTIONS].
func volume(value source.Text) model.Mount {
	parts := value.Split(":")
	if len(parts) == 1 {
		return model.Mount{Path: value, Span: value.Span()}
	}
	readOnly := len(parts) > 2 && slices.Contains(strings.Split(parts[2].String(), ","), "ro")
	return model.Mount{Host: parts[0].String(), Path: parts[1], ReadOnly: readOnly, Span: value.Span()}
}

// mount reads type=bind,source=HOST,target=PATH.
func mount(value source.Text) model.Mount {
	m := model.Mount{Span: value.Span()}
	for _, field := range value.Split(",") {
		switch key, given, _ := field.Cut("="); key.String() {
		case "source", "src":
			m.Host = given.String()
		case "target", "destination", "dst":
			m.Path = given
		case "readonly", "ro":
			m.ReadOnly = given.Len() == 0 || given.String() == "true" || given.String() == "1"
		}
	}
	return m
}
