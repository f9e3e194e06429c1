package frontend

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// This file keeps the files that are written to a machine until no step is left to edit them.

// disk holds what has been written to a machine, and is not read yet.
type disk struct {
	versions []*version
	// live has the versions that a later step may find, by the base name of their path.
	live map[string][]*version
	// anyTime has the edits that stand in a loop or a function, and so may also run after a later write, by path.
	anyTime map[string][]step.Step
	scripts int
	// commands counts those that may have read a file.
	commands int
}

// version is one content that a path gets, with the edits so far.
type version struct {
	install string
	// parts make up the text. Appends are joined only when it is needed.
	parts  []source.Text
	at     source.Span
	scope  shell.Scope
	caveat model.Caveat
	depth  int
	// added says that the text is only what steps add to a file that is not in view. appended says that they add it to its end.
	added, appended bool
	// copied says that the text comes from another file, which is read by itself. origin is that file, if it is one of the machine.
	copied bool
	origin *version
	edited bool
	// open says that lines which are not known were appended, so those after them may belong to any of these.
	open bool
	// replaced says that the path has another content by now, and hidden that an edited copy is read in its place.
	replaced, hidden bool
	// commands is their count when it was written. unread says that it was replaced before another ran.
	commands int
	unread   bool
	// spared says that the text was copied, or that its loss has been remarked on.
	spared bool
}

func (v *version) text() source.Text {
	if len(v.parts) != 1 {
		v.parts = []source.Text{source.Concat(v.parts...)}
	}
	return v.parts[0]
}

// change gives the version another text, in parts.
func (v *version) change(parts ...source.Text) {
	v.parts, v.edited = parts, true
	for origin := v.origin; origin != nil && !origin.hidden; origin = origin.origin {
		origin.hidden = true
	}
}

// NextScript returns a number that no other script on the machine has.
func (m *Machine) NextScript() int {
	m.disk.scripts++
	return m.disk.scripts
}

// HasWrites reports whether any file is waiting for its edits.
func (m *Machine) HasWrites() bool { return len(m.disk.versions) > 0 }

// Write puts a file on the machine, which is read when the machine settles. The path is empty for a text that a program reads.
func (m *Machine) Write(install string, written source.Text, scope shell.Scope) {
	if onlyPlaceholders(written) {
		m.overwrite(install, scope)
		m.AddOpaque(install)
		return
	}
	m.write(install, m.Placeholders.Restore(written), scope)
}

func (m *Machine) write(install string, text source.Text, scope shell.Scope) *version {
	m.overwrite(install, scope)
	v := m.newVersion(install, text, scope)
	for _, s := range m.disk.anyTime[v.install] {
		m.edit(v, s, false)
	}
	return v
}

func (m *Machine) newVersion(install string, text source.Text, scope shell.Scope) *version {
	v := &version{parts: []source.Text{text}, at: text.Span(), scope: scope, caveat: m.Caveat, depth: m.depth, commands: m.disk.commands}
	m.disk.versions = append(m.disk.versions, v)
	if install != "" {
		m.disk.place(v, install)
	}
	return v
}

// maxLive bounds the versions of one name that a step is applied to.
const maxLive = 64

func (d *disk) place(v *version, install string) {
	if d.live == nil {
		d.live = map[string][]*version{}
	}
	v.install = path.Clean(install)
	name := path.Base(install)
	d.live[name] = append(d.live[name][max(0, len(d.live[name])+1-maxLive):], v)
}

// overwrite ends the versions of a path that a write in a scope surely takes the place of.
func (m *Machine) overwrite(install string, scope shell.Scope) {
	if name := path.Base(install); m.disk.live[name] != nil {
		m.disk.live[name] = slices.DeleteFunc(m.disk.live[name], func(v *version) bool {
			v.replaced = v.install == path.Clean(install) && scope.Covers(v.scope)
			v.unread = v.replaced && v.commands == m.disk.commands && !scope.Repeats()
			return v.replaced
		})
	}
}

// maxCopied is the size of the largest file of the tree that is read again for a script. A larger one is a bundle of other objects.
const maxCopied = 256 << 10

// InTree returns the file of the tree that the machine's own file means by a relative path, or nil.
func (m *Machine) InTree(name string) *source.File {
	if m.tree == nil {
		return nil
	}
	if file := m.tree.Find(m.Outer.Path, name); file != nil && len(file.Content) <= maxCopied {
		return file
	}
	return nil
}

// find returns the versions that a path names. If it has none, they are those that it may name.
func (m *Machine) find(install string, scope shell.Scope) (found []*version, surely bool) {
	install = path.Clean(install)
	name := path.Base(install)
	if found = slices.DeleteFunc(slices.Clone(m.disk.live[name]), func(v *version) bool { return v.install != install }); len(found) > 0 {
		return found, true
	}
	candidates := m.disk.live[name]
	if source.HasHole(name) || strings.ContainsAny(name, "*?[") {
		candidates = m.disk.versions[max(0, len(m.disk.versions)-maxLive):]
	}
	found = slices.DeleteFunc(slices.Clone(candidates), func(v *version) bool { return v.replaced || v.install == "" || !MayBeSame(install, v.install) })
	if len(found) > 0 {
		return found, false
	}
	if file := m.InTree(install); file != nil {
		v := m.newVersion(install, file.Text(), scope)
		v.copied = true
		return []*version{v}, true
	}
	return nil, false
}

// Settle reads the files that have been written so far, as the steps have left them.
func (m *Machine) Settle() {
	versions, caveat, depth := m.disk.versions, m.Caveat, m.depth
	m.disk = disk{scripts: m.disk.scripts}
	for _, v := range versions {
		if m.Caveat, m.depth = v.caveat, v.depth; v.unread && !v.spared {
			m.Caveat = model.Unused
		}
		switch text := v.text(); {
		case text.Len() == 0 || v.copied && !v.edited || v.hidden && v.replaced:
		case v.replaced && !step.PrintedAt(text).IsZero():
		case v.hidden:
			m.AddOpaque(v.install)
		case !v.added:
			m.add(v.install, text, v.edited)
		case (m.Mentions(v.install) || m.Mentions(text.String())) && m.Spend(Embedded, text.Len(), v.at):
			file := m.File(v.install)
			file.Text, file.Edited = text, true
			m.Deeper(v.at, func() { m.Found = m.readAdded(file) || m.Found })
		}
	}
	m.Caveat, m.depth = caveat, depth
}
