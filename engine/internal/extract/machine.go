package extract

import (
	"fmt"
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/fragment"
	"github.com/kubevet/kubevet/engine/internal/source"
)

// A machine collects the files that one document installs.
type machine struct {
	*extractor
	outer *fragment.File
	name  string
	// others are the files that are not recognised, and found says that some are.
	others []*fragment.File
	found  bool
}

func (e *extractor) newMachine(outer *fragment.File) *machine {
	e.machines++
	return &machine{extractor: e, outer: outer, name: fmt.Sprintf("%s#%s#%d", outer.Path, outer.Install, e.machines)}
}

// place puts a file on the machine. One without an absolute path joins by name.
func (m *machine) place(install string) fragment.Place {
	place := fragment.Place{Path: m.outer.Path, Embedded: true}
	if install != "" {
		place.Name = path.Base(install)
	}
	if path.IsAbs(install) || source.StartsWithHole(install) && strings.Contains(install, "/") {
		place.Machine, place.Install = m.name, path.Clean(install)
	}
	return place
}

// add reads an embedded file.
func (m *machine) add(install string, text source.Text) {
	m.addFile(&fragment.File{Place: m.place(install), Text: text})
}

func (m *machine) addFile(file *fragment.File) {
	text := m.placeholders.Restore(file.Text)
	switch {
	case !m.spend(text.Len(), text.Span()), onlyPlaceholders(file.Text):
		m.addOpaque(file.Install)
	case !mentionsComponent(file.Install+"/"+file.Name) && !mentionsComponent(text.String()):
		m.addOther(file.Place, text)
	case m.depth == MaxDepth:
		m.unchecked(text.Span(), fmt.Sprintf("files are embedded more than %d deep", MaxDepth))
		m.found = true
	default:
		m.depth++
		file.Text = text
		if m.read(file) {
			m.found = true
		} else {
			m.addOther(file.Place, text)
		}
		m.depth--
	}
}

func (m *machine) addOther(place fragment.Place, text source.Text) {
	if place.Name != "" {
		m.others = append(m.others, &fragment.File{Place: place, Text: text})
	}
}

// addOpaque records a file whose content comes from elsewhere.
func (m *machine) addOpaque(install string) {
	if place := m.place(install); place.Install != "" {
		m.others = append(m.others, &fragment.File{Place: place, Opaque: true})
	}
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
