package frontend

import (
	"path"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// This file applies the steps of a script to the files of its machine.

// maxEdited is how many bytes the steps for one file of the tree may be applied to in all.
const maxEdited = 4 * source.MaxFileSize

// afford counts a step on a text towards that limit. Past it, the step is not followed.
func (r *Reader) afford(s step.Step, text source.Text) step.Step {
	if r.edited += text.Len(); r.edited > maxEdited {
		return s.Unfollowed()
	}
	return s
}

// Apply takes a step of a script that runs on the machine.
func (m *Machine) Apply(s step.Step, scope shell.Scope) {
	install := s.Path.String()
	switch {
	case s.From.Len() > 0:
		m.copy(s, scope)
	case s.Overwrites:
		text := s.Apply(source.Text{})
		if text.Len() > maxPlaceholder || !onlyPlaceholders(new(placeholder.Replacer).Replace(text, placeholder.Shell)) {
			m.write(install, text, scope).at = s.Span
		} else if m.overwrite(install, scope); text.String() != step.OtherLines(s.Span).String() {
			// What a program prints is not recorded, since it may well be a file of the tree.
			m.AddOpaque(install)
		}
	default:
		m.amend(s, scope)
	}
}

// maxPlaceholder is the length of the longest text that is tested for being placeholders alone.
const maxPlaceholder = 1000

func (m *Machine) copy(s step.Step, scope shell.Scope) {
	sources, surely := m.find(s.From.String(), scope)
	m.overwrite(s.Path.String(), scope)
	if !surely {
		m.addLines(s, scope)
		return
	}
	for _, from := range sources {
		if from.spared = true; s.Moves && from.edited {
			m.overwrite(from.install, from.scope)
			from.replaced = false
			m.disk.place(from, s.Path.String())
			continue
		}
		if from.added {
			m.addLines(s, scope)
			continue
		}
		v := m.newVersion(s.Path.String(), from.text(), max(scope, from.scope))
		v.copied, v.origin, v.at, v.caveat = true, from, s.Span, max(v.caveat, from.caveat)
		if after := m.afford(s, from.text()).Copy(from.text()); after.String() != from.text().String() {
			v.change(after)
		}
	}
}

// amend takes a step that builds on what a file holds.
func (m *Machine) amend(s step.Step, scope shell.Scope) {
	install := path.Clean(s.Path.String())
	if scope.Repeats() && len(m.disk.anyTime[install]) < maxLive {
		if m.disk.anyTime == nil {
			m.disk.anyTime = map[string][]step.Step{}
		}
		m.disk.anyTime[install] = append(m.disk.anyTime[install], s)
	}
	found, surely := m.find(install, scope)
	if n := len(found); surely && s.Appends() && found[n-1].appended && found[n-1].scope == scope {
		found[n-1].parts = append(found[n-1].parts, s.Apply(source.Text{}))
		return
	}
	followed := false
	for _, v := range found {
		if certain := surely && !v.added && scope.Covers(v.scope); surely || path.Base(v.install) == path.Base(install) {
			followed = m.edit(v, s, certain) || followed
		} else if !s.Appends() {
			m.editPart(v, s)
		}
	}
	if !followed {
		m.addLines(s, scope)
	}
}

// edit applies a step to a version. If the step is not certain, what it would change becomes unknown, and edit reports false.
func (m *Machine) edit(v *version, s step.Step, certain bool) bool {
	switch {
	case s.Appends() && v.added:
		v.appended = false
		return false
	case s.Appends():
		more := s.Apply(source.Text{})
		if v.open = v.open || !certain || onlyPlaceholders(more); v.open {
			more = source.Concat(source.Plain("\n"), step.OtherLines(s.Span))
		}
		v.change(append(v.parts, more)...)
		return !v.open
	case v.added:
		m.editPart(v, s)
	default:
		s.Conditional = !certain
		if after := m.afford(s, v.text()).Apply(v.text()); after.String() != v.text().String() {
			v.change(after)
		}
	}
	_, _, lost := step.Lost(v.text())
	return certain && !lost
}

// editPart is edit for a version that is only a part of the file, or may be another file's.
func (m *Machine) editPart(v *version, s step.Step) {
	if m.edited += v.text().Len(); m.edited > maxEdited {
		return
	}
	if after := s.ApplyToPart(v.text()); after.String() != v.text().String() {
		v.change(after)
	}
}

// addLines records what a step adds to a file whose content is not known.
func (m *Machine) addLines(s step.Step, scope shell.Scope) {
	if lines := s.Added(); lines.Len() > 0 {
		v := m.newVersion(s.Path.String(), lines, scope)
		v.added, v.appended, v.edited, v.at = true, s.Appends(), true, s.Span
	}
}
