package systemd

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
)

// readers records which files the units read.
type readers struct {
	read map[*model.File][]catalog.Component
	// units holds the unit in force for each component of each machine.
	units map[machineComponent]outcome
	// unset holds the words of UnsetEnvironment= for each, even if the tree has only drop-ins.
	unset map[machineComponent][]source.Text
}

type machineComponent struct {
	machine   string
	component catalog.Component
}

func newReaders() *readers {
	return &readers{
		read: map[*model.File][]catalog.Component{}, units: map[machineComponent]outcome{}, unset: map[machineComponent][]source.Text{},
	}
}

func (r *readers) add(o outcome) {
	for _, l := range o.Launches {
		for _, file := range l.Files {
			if file.Format == model.Env && !slices.Contains(r.read[file], l.Component) {
				r.read[file] = append(r.read[file], l.Component)
			}
		}
		if l.Dormant || l.From.Machine == "" {
			continue
		}
		key := machineComponent{l.From.Machine, l.Component}
		if r.unset[key] = append(r.unset[key], o.unset...); o.commanded {
			r.units[key] = o
		}
	}
}

// alone checks what a file holds for components whose units do not read it.
func (r *readers) alone(file *model.File) model.Set {
	switch file.Format {
	case model.Env:
		return model.Set{Launches: r.envFile(file)}
	case model.Flags:
		return flagFile(file)
	case model.Script:
		return script(file)
	}
	return model.Set{}
}

func loneLaunch(file *model.File, component catalog.Component, anchor source.Text) *model.Launch {
	return &model.Launch{Component: component, From: file, Files: []*model.File{file}, Anchor: anchor.Span()}
}

func (r *readers) envFile(file *model.File) []*model.Launch {
	named := componentOf(file)
	if slices.Contains(r.read[file], named) {
		return nil
	}
	env, bySystemd := r.readAlone(file)
	found := flagVariables(env, named, bySystemd)
	if len(found) == 0 && bySystemd && len(env.remarks) > 0 {
		found = []*variableFlags{{component: catalog.Kubelet, anchor: opening(file)}}
	}
	var launches []*model.Launch
	for _, v := range found {
		// Whatever an API server's files call ETCD_ARGS or KUBELET_ARGS is its own.
		if slices.Contains(r.read[file], v.component) || slices.Contains(r.read[file], catalog.APIServer) {
			continue
		}
		l := loneLaunch(file, v.component, v.anchor)
		l.Args, l.Env, l.EnvLikely, l.Remarks = v.args, env.values, true, v.remarks
		l.Extent, l.Why = model.Part, "no unit in the tree reads "+file.Name
		if i, whole := env.last["DAEMON_ARGS"]; whole && v.component == named {
			l.Extent, l.Anchor = model.Likely, env.history[i].Name.Span()
		}
		if v.component == catalog.Etcd && len(v.args) == 0 && env.assigned["ETCD_LISTEN_CLIENT_URLS"] {
			l.Extent = model.Likely
		}
		if !r.markUnread(l) && bySystemd && len(launches) == 0 {
			l.Remarks = slices.Concat(l.Remarks, env.remarks, env.overridden())
		}
		launches = append(launches, l)
	}
	return launches
}

// readAlone reads a file as systemd does if kubeadm's drop-in would name it.
// Any other may be meant for a shell, and is read so if it makes use of one.
func (r *readers) readAlone(file *model.File) (env *environment, bySystemd bool) {
	content := file.Text.String()
	bySystemd = file.Name == kubeadmFlagsFile ||
		strings.Contains(content, "KUBELET_EXTRA_ARGS") && (file.Install == "/etc/default/kubelet" || file.Install == "/etc/sysconfig/kubelet")
	bySystemd = bySystemd && !r.sourced(file, catalog.Kubelet)
	env = &environment{}
	if bySystemd {
		env.read(file, systemd.EnvironmentFile{Optional: true})
		env.settle(r.unset[machineComponent{file.Machine, catalog.Kubelet}])
		return env, true
	}
	assignments := systemd.ParseEnv(file.Text, source.NoMark).Assignments
	if strings.ContainsAny(content, "$`;") || strings.Contains(content, "export ") || strings.Contains(content, " #") {
		// A value with spaces and no quotes is a command to a shell, so such a file is not for one.
		read := shell.Read(file.Text, nil)
		if read.Err == nil && !slices.ContainsFunc(read.Calls, func(c shell.Call) bool { return len(c.Env) > 0 }) {
			assignments = nil
			for _, a := range read.Assignments {
				assignments = append(assignments, systemd.Assignment(a))
			}
		}
	}
	for _, a := range assignments {
		env.history = append(env.history, assignment{Assignment: a, file: file})
	}
	// A shell that reads the file does so after systemd has unset anything.
	var unset []source.Text
	if component := componentOf(file); !r.sourced(file, cmp.Or(component, catalog.Kubelet)) {
		unset = r.unset[machineComponent{file.Machine, component}]
	}
	env.settle(unset)
	return env, false
}

// sourced reports whether a script in a component's unit names a file.
func (r *readers) sourced(file *model.File, component catalog.Component) bool {
	return slices.ContainsFunc(r.units[machineComponent{file.Machine, component}].scripts, func(word source.Text) bool {
		return strings.Contains(word.String(), file.Install)
	})
}

// markUnread makes a launch dormant if its machine's unit does not read its file.
func (r *readers) markUnread(l *model.Launch) bool {
	file := l.From
	unit, ok := r.units[machineComponent{file.Machine, l.Component}]
	if !ok || !unit.whole || r.sourced(file, l.Component) || unit.Launches[0].Extent == model.Likely {
		return false
	}
	var related []source.Note
	instead := ""
	for _, setting := range unit.envSettings {
		named := holesFor(setting.Path, func(string) bool { return true }).String()
		if source.CouldEqual(named, file.Install) {
			return false
		}
		if path.Base(named) == file.Name {
			related, instead = []source.Note{note(setting.Path, "the file that the unit reads")}, named
		}
	}
	l.Dormant, l.Extent = true, model.Part
	if slices.ContainsFunc(l.Args, func(a model.Arg) bool { return isFlag(a.Text) }) && !isBackup(file.Name) {
		l.Remarks = append(l.Remarks, model.Remark{Kind: unreadFiles, Cause: "unnamed", Span: l.Anchor, Name: file.Install, Value: instead, Related: related})
	}
	return true
}

// flagFile reads a file with one flag a line, which a script hands to the component.
func flagFile(file *model.File) model.Set {
	component := componentOf(file)
	if component == "" {
		return model.Set{}
	}
	l := loneLaunch(file, component, opening(file))
	l.Extent, l.Why = model.Likely, "whatever reads "+file.Name+" may add flags"
	if strings.Contains(file.Name, "extra") {
		l.Extent = model.Part
	}
	for _, line := range file.Text.Split("\n") {
		l.Args = append(l.Args, model.Args(shell.Words(evaluated(line)))...)
	}
	return model.Set{Launches: []*model.Launch{l}}
}

// script finds the commands in a script that start a component with flags.
func script(file *model.File) model.Set {
	var set model.Set
	for _, found := range command.InScript(shell.Read(file.Text, nil), nil) {
		if found.Unread != nil {
			set.Broken = append(set.Broken, found.Unread)
		}
		if !found.Configures() {
			continue
		}
		l := loneLaunch(file, found.Component, found.Program)
		l.Args, l.Env, l.Container, l.Version = model.Args(found.Args), found.Env, found.Container, found.Version
		// The condition may well be about the version.
		l.Dormant, l.Conditional = found.Conditional, found.Conditional
		l.Extent, l.Why = model.Likely, "a script starts it"
		found.LimitExtent(l)
		set.Launches = append(set.Launches, l)
	}
	return set
}
