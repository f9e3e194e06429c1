package frontend

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// This file follows the writes and edits on a machine in order, so that each file is read as they leave it.

// stepWork counts the bytes that steps are applied to.
var stepWork = &Limit{Max: 16 * source.MaxFileSize, Reason: "its steps edit more than %d bytes in all"}

// disk holds what has been written to a machine, and is not read yet.
type disk struct {
	versions []*version
	// live has the versions that a later step may find, by the base name of their path.
	live map[string][]*version
	// anyTime has the edits that stand in a loop or a function, and so may also run after a later write, by path.
	anyTime map[string][]step.Step
	scripts int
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
	// spared says that a command has named the path, and so may have used the text.
	spared bool
}

func (v *version) text() source.Text {
	if len(v.parts) != 1 {
		v.parts = []source.Text{source.Concat(v.parts...)}
	}
	return v.parts[0]
}

func (v *version) change(text source.Text) {
	v.parts, v.edited = []source.Text{text}, true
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
	v := &version{parts: []source.Text{text}, at: text.Span(), scope: scope, caveat: m.Caveat, depth: m.depth}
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
	live := append(d.live[path.Base(install)], v)
	d.live[path.Base(install)] = live[max(0, len(live)-maxLive):]
}

// overwrite ends the versions of a path that a write in a scope surely takes the place of.
func (m *Machine) overwrite(install string, scope shell.Scope) {
	if name := path.Base(install); m.disk.live[name] != nil {
		m.disk.live[name] = slices.DeleteFunc(m.disk.live[name], func(v *version) bool {
			v.replaced = v.install == path.Clean(install) && scope.Covers(v.scope)
			return v.replaced
		})
	}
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
	if len(found) > 0 || m.tree == nil {
		return found, false
	}
	if file := m.tree.Find(m.Outer.Path, install); file != nil {
		v := m.newVersion(install, file.Text(), scope)
		v.copied = true
		return []*version{v}, true
	}
	return nil, false
}

// MayBeSame reports whether two clean paths may name one file. Each may be relative to any folder, and may have holes or wildcards.
func MayBeSame(a, b string) bool {
	covers := func(pattern, name string) bool {
		for strings.HasPrefix(pattern, "../") || strings.HasPrefix(pattern, "~/") {
			_, pattern, _ = strings.Cut(pattern, "/")
		}
		hole := source.Hole("any", source.Span{}).String()
		if pattern = strings.ReplaceAll(pattern, "*", hole); !path.IsAbs(pattern) && !source.StartsWithHole(pattern) {
			pattern = hole + "/" + pattern
		}
		return source.CouldEqual(pattern, "/"+strings.TrimPrefix(name, "/"))
	}
	return covers(a, b) || covers(b, a)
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
		if !m.Spend(stepWork, from.text().Len(), s.Span) {
			return
		}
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
		if after := s.Copy(from.text()); after.String() != from.text().String() {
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
			m.editIfFollowed(v, s)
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
		parts := append(v.parts, more)
		v.change(more)
		v.parts = parts
		return !v.open
	case v.added:
		m.editIfFollowed(v, s)
	case m.Spend(stepWork, v.text().Len(), s.Span):
		s.Conditional = !certain
		if after := s.Apply(v.text()); after.String() != v.text().String() {
			v.change(after)
		}
	}
	_, _, lost := step.Lost(v.text())
	return certain && !lost
}

// editIfFollowed makes unknown what a step may change in a version, unless that is all of it: the step is more likely about other text.
func (m *Machine) editIfFollowed(v *version, s step.Step) {
	if s.Conditional = true; !m.Spend(stepWork, v.text().Len(), s.Span) {
		return
	}
	after := s.Apply(v.text())
	if _, _, lost := step.Lost(after); !lost && after.String() != v.text().String() {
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

// Run notes a command of a script. If its program writes a file anew, what the script has put there is lost, and is remarked on.
func (m *Machine) Run(words []source.Text, scope shell.Scope) {
	for _, f := range m.frontEnds {
		if f.Overwritten == nil || !m.HasWrites() {
			continue
		}
		installs, by := f.Overwritten(words)
		for _, install := range installs {
			for _, v := range m.disk.live[path.Base(install)] {
				// It is not known when a function runs.
				if v.install == install && !v.spared && (scope == v.scope || !scope.Repeats() && !v.scope.Repeats() && (scope.Covers(v.scope) || v.scope.Covers(scope))) {
					m.remarkLost(v, by, scope.Covers(v.scope))
				}
			}
			m.overwrite(install, scope)
		}
	}
}

func (m *Machine) remarkLost(v *version, by string, surely bool) {
	if v.spared = true; surely {
		v.caveat = model.Unused
	}
	remark := model.Remark{Kind: "overwrittenFiles", Span: v.at, Name: v.install, Value: by}
	m.Found, m.Set.Launches = true, append(m.Set.Launches, &model.Launch{
		Component: catalog.Kubelet, From: m.Outer, Files: []*model.File{m.Outer}, Anchor: v.at,
		Extent: model.Part, Why: by + " writes its configuration", Remarks: []model.Remark{remark},
	})
}

// Settle reads the files that have been written so far, as the steps have left them.
func (m *Machine) Settle() {
	versions, caveat, depth := m.disk.versions, m.Caveat, m.depth
	m.disk = disk{scripts: m.disk.scripts}
	for _, v := range versions {
		m.Caveat, m.depth = v.caveat, v.depth
		switch text := v.text(); {
		case text.Len() == 0 || v.copied && !v.edited || v.hidden && v.replaced:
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
