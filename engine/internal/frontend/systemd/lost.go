package systemd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// kubeadmDropIn comes with kubeadm's package, wherever that installs it.
const kubeadmDropIn = "10-kubeadm.conf"

func isPackaged(file *model.File) bool {
	return file.Name == kubeadmDropIn || strings.HasPrefix(strings.TrimPrefix(file.Install, "/usr"), "/lib/")
}

// findReplaced notes flags that are lost because a package's drop-in replaces the user's own command. The reverse, a
// user's drop-in that replaces a packaged command, is intended.
func (s *starter) findReplaced(l *model.Launch) {
	if s.service.Open || s.uncertainDropIns || len(s.service.Start) == 0 || !isPackaged(s.files[s.service.Start[0].File]) {
		return
	}
	passed := map[string]bool{}
	for _, arg := range l.Args {
		passed[flagName(arg.Text)] = true
	}
	for _, c := range s.service.Replaced {
		lost := slices.IndexFunc(c.Args, func(word source.Text) bool { return isFlag(word) && !passed[flagName(word)] })
		if file := s.files[c.File]; lost >= 0 && file.Install != "" && !isPackaged(file) {
			s.remarks.add(ignoredLines, "replaced", flagName(c.Args[lost]), c.Key, note(s.service.Reset, "this takes its place"))
		}
	}
}

// findIgnoredCommand handles a service whose only ExecStart= line is ignored. systemd then refuses the unit, so the
// remark is raised to a refusal.
func (s *starter) findIgnoredCommand() {
	// A kubelet's unit without flags is the packaged one, whose command comes from a drop-in.
	if s.base == nil || s.component() == catalog.Kubelet && !strings.Contains(s.base.Text.String(), " --") {
		return
	}
	for i, r := range s.remarks {
		if r.Kind == ignoredLines && r.Name == "ExecStart" {
			s.remarks[i].Kind, s.remarks[i].Cause = refusedUnits, "ignored"
		}
	}
}

// findMasked notes a drop-in that hides the one with the command, and so leaves the bare program.
func (s *starter) findMasked() {
	if s.service.Open || s.uncertainDropIns || len(s.service.Start) != 1 || len(s.service.Start[0].Args) > 0 {
		return
	}
	for _, hidden := range s.masked {
		own := slices.IndexFunc(s.dropIns, func(file *model.File) bool { return file.Name == hidden.Name })
		if !s.dropIns[own].Masked && strings.Contains(hidden.Text.String(), "\nExecStart=") {
			s.remarks.add(unreadFiles, "masked", hidden.Install, opening(s.dropIns[own]), note(opening(hidden), "the hidden file"))
		}
	}
}

// findOverriddenUnit notes a unit file that has no command, and takes the place of one that has.
func (s *starter) findOverriddenUnit() {
	if s.service.Open || s.uncertainDropIns || s.overridden == nil || len(s.service.Start) > 0 || s.service.Reset.Len() > 0 {
		return
	}
	if strings.Contains(s.overridden.Text.String(), "\nExecStart=") {
		first, _, _ := s.base.Text.Cut("\n")
		s.remarks.add(unreadFiles, "overridden-unit", s.overridden.Install, first, note(opening(s.overridden), "the hidden file"))
	}
}

// maskRemark says that a service does not start at all. A link has no text, so that remark stands at the launch.
func maskRemark(mask *model.File, l *model.Launch) model.Remark {
	remark := model.Remark{Kind: unreadFiles, Cause: "null-unit", Name: cmp.Or(mask.Install, mask.Name), Span: l.Anchor}
	if !mask.Masked {
		remark.Cause, remark.Span = "empty-unit", cmp.Or(mask.Text.Span(), l.Anchor)
	}
	return remark
}

func flagName(word source.Text) string {
	name, _, _ := strings.Cut(word.String(), "=")
	return name
}
