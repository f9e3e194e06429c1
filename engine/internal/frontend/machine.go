package extract

import (
	"fmt"
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// A machine collects the files that one document installs.
type machine struct {
	*extractor
	outer *model.File
	name  string
	// others are the files that are not recognised, and found says that some are.
	others []*model.File
	found  bool
}

func (e *extractor) newMachine(outer *model.File) *machine {
	e.machines++
	return &machine{extractor: e, outer: outer, name: fmt.Sprintf("%s#%s#%d", outer.Path, outer.Install, e.machines)}
}

// file makes an empty file on the machine. One without an absolute path joins by name.
func (m *machine) file(install string) *model.File {
	file := &model.File{Place: model.Place{Path: m.outer.Path, Embedded: true}, Caveat: m.caveat}
	if install != "" {
		file.Name = path.Base(install)
	}
	if path.IsAbs(install) || source.StartsWithHole(install) && strings.Contains(install, "/") {
		file.Machine, file.Install = m.name, path.Clean(install)
	}
	return file
}

// add reads an embedded file.
func (m *machine) add(install string, written source.Text) {
	text := m.placeholders.Restore(written)
	if !m.spend(text.Len(), text.Span()) || onlyPlaceholders(written) {
		m.addOpaque(install)
		return
	}
	file, recognised := m.file(install), false
	if file.Text = text; mentionsComponent(install) || mentionsComponent(text.String()) {
		m.deeper(text.Span(), func() { recognised = m.read(file) })
	}
	m.found = m.found || recognised
	if other := m.file(install); !recognised && other.Name != "" {
		other.Text, m.others = text, append(m.others, other)
	}
}

// addOpaque records a file whose content comes from elsewhere.
func (m *machine) addOpaque(install string) {
	if file := m.file(install); file.Install != "" {
		file.Opaque, m.others = true, append(m.others, file)
	}
}

// kubeadmFile makes the file that a provider writes kubeadm's configuration to.
func (m *machine) kubeadmFile(install string, settings *yaml.Node) *model.File {
	file := m.file(install)
	file.Format, file.Text = model.Documents, settings.Raw
	return file
}

// finish reports whether the machine has to do with a component. Only then are
// its other files kept, since only then can anything name them.
func (m *machine) finish() bool {
	if !m.found {
		return false
	}
	for _, file := range m.others {
		m.readAny(file)
	}
	m.set.Files = append(m.set.Files, m.others...)
	return true
}

func onlyPlaceholders(text source.Text) bool {
	return !text.Known() && strings.TrimSpace(strings.Join(source.Literals(text.String()), "")) == ""
}
