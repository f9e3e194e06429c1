package systemd

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
)

// outcome is what one unit starts.
type outcome struct {
	model.Set
	// kubeadm holds its runs of that tool, which are no launches of the unit's own component.
	kubeadm []*model.Launch
	// scripts are the words of its commands, which may name files that a shell reads.
	scripts []source.Text
	// envSettings are its EnvironmentFile= settings.
	envSettings []systemd.EnvironmentFile
	// unset are the words of its UnsetEnvironment= settings.
	unset []source.Text
	// commanded says that the tree shows the component's command line.
	commanded bool
	// whole says that the tree has the unit itself, and not only drop-ins.
	whole bool
}

// starter works out what systemd would start for one unit.
type starter struct {
	*unit
	outcome
	files   []*model.File
	service systemd.Service
	env     *environment
	remarks remarks
	// expanded counts the bytes that variables have given.
	expanded int
}

func (u *unit) start(index *locate.Index) outcome {
	s := &starter{unit: u, files: u.files()}
	s.read()
	s.env = environmentOf(&s.service, s.files, index)
	s.remarks = append(s.remarks, s.env.remarks...)
	for _, c := range s.commands() {
		s.launch(c)
	}
	s.findKubeadm()
	if s.commanded = len(s.Launches) > 0; s.commanded {
		s.findUnused(s.Launches[0].Component)
		s.findReplaced(s.Launches[0])
		s.findOverwritten()
	} else {
		s.findMasked()
		s.findOverriddenUnit()
		s.launchVariables()
	}
	if len(s.Launches) == 0 {
		return s.outcome
	}
	s.findOverridden()
	if first := s.Launches[0]; !u.dormant {
		first.Remarks = append(first.Remarks, s.remarks...)
	} else if u.misnamed {
		(*remarks)(&first.Remarks).add(unreadFiles, "name", cmp.Or(s.files[0].Install, s.files[0].Name), opening(s.files[0]))
	} else if u.mask != nil {
		first.Remarks = append(first.Remarks, maskRemark(u.mask, first))
	}
	s.launchReplaced()
	s.envSettings, s.unset, s.whole = s.service.EnvironmentFiles, s.service.Unset, s.base != nil
	for _, c := range s.service.Start {
		s.scripts = append(s.scripts, c.Args...)
	}
	return s.outcome
}

func (s *starter) read() {
	for _, file := range s.files {
		text, fault := file.Text, (*systemd.Fault)(nil)
		if file.Mark == source.UTF16LE || file.Mark == source.UTF16BE {
			text, fault = source.Text{}, &systemd.Fault{Cause: systemd.BadEncoding, Text: opening(file)}
		}
		fault = cmp.Or(s.service.Read(text), fault)
		if fault != nil && file == s.base {
			s.remarks.addAs(refusedUnits, *fault)
		} else if fault != nil {
			s.remarks.addAs(unreadFiles, *fault)
		}
		// The lines after a fault take effect once it is fixed, so the service may have more settings than were read.
		s.service.Open = s.service.Open || file.Opaque || fault != nil
	}
	s.remarks.addFaults(s.service.Faults)
	s.countCommands()
}

// countCommands notes a service that has not exactly one ExecStart=.
func (s *starter) countCommands() {
	start := s.service.Start
	if s.service.Open || s.uncertainDropIns || s.service.Type == "oneshot" || strings.Contains(source.Display(s.service.Type), "$") {
		return
	}
	switch wasReset := s.service.Reset.Len() > 0; {
	case len(start) > 1:
		s.remarks.add(refusedUnits, "second", "ExecStart", start[1].Key, note(start[0].Key, "the first ExecStart="))
	case len(start) == 1 && !wasReset && s.base == nil && s.name != "":
		s.remarks.add(refusedUnits, "unreset", "ExecStart", start[0].Key)
	case len(start) == 0 && wasReset && s.installed():
		s.remarks.add(refusedUnits, "none", "ExecStart", s.service.Reset)
	case len(start) == 0 && !wasReset:
		s.findIgnoredCommand()
	}
}

func (s *starter) installed() bool { return s.base != nil && s.base.Install != "" }

// commands returns those that may start a component.
func (s *starter) commands() []systemd.Command {
	// A container may be started before ExecStart=, which then only waits for it.
	containers := slices.DeleteFunc(slices.Clone(s.service.Pre), func(c systemd.Command) bool {
		return !slices.Contains([]string{"docker", "podman", "nerdctl"}, path.Base(c.Program.String()))
	})
	start := s.service.Start
	if s.service.Type != "oneshot" && len(start) > 1 {
		start = start[len(start)-1:]
	}
	return append(containers, start...)
}

// component returns the one that the unit's name or place stands for.
func (s *starter) component() catalog.Component {
	return cmp.Or(naming.Program(strings.TrimSuffix(s.name, ".service")), s.files[0].Component)
}

func (s *starter) launch(c systemd.Command) {
	line := s.expand(c)
	for _, found := range s.recognise(line.words, s.env.values) {
		if found.Component == catalog.Kubelet && len(c.Args) == 0 {
			continue // the packaged unit, whose command a drop-in replaces
		}
		l := s.newLaunch(found.Component, s.files[c.File], programName(c.Program))
		l.Env, l.Container, l.Version = found.Env, found.Container, found.Version
		l.Conditional = !l.Dormant && found.Conditional
		l.Dormant = l.Dormant || found.Conditional
		l.Args, l.Remarks = explain(found.Args, s.env, found.Component, line.joined)
		s.setExtent(l, line)
		found.LimitExtent(l)
		if found.Unread != nil {
			s.Broken = append(s.Broken, found.Unread)
		}
	}
}

// recognise finds the components in a command. If the program is a placeholder, the unit's name says which component it
// is.
func (s *starter) recognise(words []source.Text, env map[string]source.Text) []command.Command {
	found := command.Recognise(words, env)
	unknown := strings.Join(source.Literals(path.Base(words[0].String())), "") == ""
	if len(found) > 0 || !unknown || s.component() == "" || len(words) == 1 {
		return found
	}
	if found = command.Recognise(words[1:], env); len(found) == 0 && strings.HasPrefix(words[1].String(), "--") {
		return command.Recognise(append([]source.Text{source.Plain(string(s.component()))}, words[1:]...), env)
	}
	return found
}

func (s *starter) newLaunch(component catalog.Component, from *model.File, anchor source.Text) *model.Launch {
	l := &model.Launch{
		Component: component, Launcher: model.BySystemd, Traits: model.Traits{StockBinary: true, Linux: true},
		From: from, Files: slices.Concat(s.files, s.env.files),
		Anchor: anchor.Span(), Dormant: s.dormant, Env: s.env.values,
	}
	s.Launches = append(s.Launches, l)
	return l
}

// launchVariables checks the flags in the variables of a unit whose command line is elsewhere.
func (s *starter) launchVariables() {
	for _, v := range flagVariables(s.env, s.component(), len(s.service.Start) == 0 || len(s.service.Start[0].Args) == 0) {
		l := s.newLaunch(v.component, s.files[len(s.files)-1], v.anchor)
		l.Args, l.Remarks, l.EnvLikely = v.args, v.remarks, true
		l.Extent, l.Why = model.Part, "its command line is not in the tree"
	}
	component := s.component()
	if len(s.service.Start) > 0 {
		component = cmp.Or(naming.Program(s.service.Start[0].Program.String()), component)
	}
	for _, r := range s.remarks {
		component = cmp.Or(component, ownerOf(r.Name))
	}
	if len(s.Launches) == 0 && component != "" && (!s.dormant || s.misnamed || s.mask != nil && !s.files[0].Masked) {
		l := s.newLaunch(component, s.files[0], opening(s.files[0]))
		l.Extent, l.Why = model.Part, "its command line is not in the tree"
	}
}

// launchReplaced checks the flags that are written in commands no longer in force.
func (s *starter) launchReplaced() {
	replaced := s.service.Replaced
	// Of several commands, only the last was launched. What the tree does not show may choose another.
	if start := s.service.Start; len(start) > 1 && s.service.Type != "oneshot" && (s.service.Open || s.uncertainDropIns) {
		replaced = slices.Concat(replaced, start[:len(start)-1])
	}
	for _, c := range replaced {
		var words []source.Text
		for _, word := range append([]source.Text{c.Program}, c.Args...) {
			words = append(words, holesFor(word, func(string) bool { return true }))
		}
		for _, found := range s.recognise(words, nil) {
			if slices.ContainsFunc(found.Args, isFlag) {
				l := s.newLaunch(found.Component, s.files[c.File], c.Program)
				l.Files, l.Env, l.Args, l.Dormant = []*model.File{l.From}, nil, model.Args(found.Args), true
				l.Extent, l.Why = model.Part, "a later ExecStart= replaces this one"
			}
		}
	}
}

func isFlag(word source.Text) bool { return strings.HasPrefix(word.String(), "-") }

// programName leaves out the folder of a path that a template puts together, since that is written elsewhere.
func programName(program source.Text) source.Text {
	if name := program.From(strings.LastIndexByte(program.String(), '/') + 1); !program.Literal() && name.Literal() {
		return name
	}
	return program
}
