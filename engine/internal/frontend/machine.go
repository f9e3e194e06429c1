package frontend

import (
	"fmt"
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Machine collects the files that one document or script installs.
type Machine struct {
	*Reader
	// Outer is the file that holds them.
	Outer *model.File
	// Name is their [model.Place.Machine].
	Name string
	// Found says that the machine has to do with a component.
	Found bool
	// others are the files that are not recognised.
	others []*model.File
	disk   disk
}

// NewMachine starts a machine that no other file is installed on.
func (r *Reader) NewMachine(outer *model.File) *Machine {
	r.machines++
	return &Machine{Reader: r, Outer: outer, Name: fmt.Sprintf("%s#%s#%d", outer.Path, outer.Install, r.machines)}
}

// File makes an empty file on the machine. One without an absolute path joins by name.
func (m *Machine) File(install string) *model.File {
	file := &model.File{Place: model.Place{Path: m.Outer.Path, Embedded: true}, Caveat: m.Caveat}
	if install != "" {
		file.Name = path.Base(install)
	}
	if path.IsAbs(install) || source.StartsWithHole(install) && strings.Contains(install, "/") {
		file.Machine, file.Install = m.Name, path.Clean(install)
	}
	return file
}

// Add reads an embedded file at once. One that commands may go on to edit is given to [Machine.Write] instead.
func (m *Machine) Add(install string, written source.Text) {
	if onlyPlaceholders(written) {
		m.AddOpaque(install)
		return
	}
	m.add(install, m.Placeholders.Restore(written), false)
}

func (m *Machine) add(install string, text source.Text, edited bool) {
	if !m.Spend(Embedded, text.Len(), text.Span()) {
		m.AddOpaque(install)
		return
	}
	file, recognised := m.File(install), false
	if file.Text, file.Edited = text, edited; m.Mentions(install) || m.MayMention(text.String()) {
		m.Deeper(text.Span(), func() { recognised = m.read(file) })
	}
	m.Found = m.Found || recognised
	if other := m.File(install); !recognised && other.Name != "" {
		other.Text, other.Edited, m.others = text, edited, append(m.others, other)
	}
}

// AddOpaque records a file whose content comes from elsewhere.
func (m *Machine) AddOpaque(install string) {
	if file := m.File(install); file.Install != "" {
		file.Opaque, m.others = true, append(m.others, file)
	}
}

// AddMasked records a link to /dev/null.
func (m *Machine) AddMasked(install string) {
	file := m.File(install)
	file.Masked, m.others = true, append(m.others, file)
}

// Generated makes the file that a provider writes some settings to, for the tool that it runs.
func (m *Machine) Generated(install string, settings *yaml.Node) *model.File {
	file := m.File(install)
	file.Format, file.Text = model.Documents, settings.Raw
	return file
}

// OfferScript shows a script that runs on the machine to the front ends whose commands it has.
func (m *Machine) OfferScript(text string, script shell.Script) {
	for _, f := range m.frontEnds {
		if signs.ContainsAny(text, f.Signs.Commands) {
			m.Found = f.ReadScript(m, script) || m.Found
		}
	}
}

// Finish reports whether the machine has to do with a component. Only then are
// its other files kept, since only then can anything name them.
func (m *Machine) Finish() bool {
	if m.Settle(); !m.Found {
		return false
	}
	for _, file := range m.others {
		m.readAny(file)
		m.Keep(file)
	}
	return true
}

func onlyPlaceholders(text source.Text) bool {
	return !text.Known() && strings.TrimSpace(strings.Join(source.Literals(text.String()), "")) == ""
}
