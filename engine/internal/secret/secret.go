// Package secret finds tokens, keys and passwords in files, by their names and
// by their shapes, and masks them there and wherever they are quoted.
package secret

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/parallel"
	"github.com/kubevet/kubevet/engine/internal/source"
)

// Mask stands for a secret of any length.
const Mask = "***"

// Masker masks the secrets of some files, in those files and in other text.
// It is not safe for concurrent use.
type Masker struct {
	files map[*source.File]*secrets
	// given are the secrets among the named values.
	given secrets
	// flows holds the variables whose values flow into a secret, whatever their names.
	flows map[string]bool
	// distinctive holds the secrets that are masked wherever they stand.
	distinctive wordSet
}

// secrets are those of one file.
type secrets struct {
	// hidden is where they are written, sorted and apart.
	hidden []stretch
	// complete says that hidden holds the distinctive secrets of the other files too.
	complete bool
	// words are the values that could be ordinary words in a message about another file.
	words wordSet
	// parts are what a program could split them into.
	parts wordSet
}

// NewMasker finds the secrets in files and among named values.
func NewMasker(files []*source.File, values map[string]string) *Masker {
	m := &Masker{files: map[*source.File]*secrets{}, flows: map[string]bool{}}
	labels := map[*source.File]string{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		labels[source.NewFile("", []byte(values[name]))] = name
	}
	finders := map[*source.File]*finder{}
	for _, file := range slices.AppendSeq(slices.Clone(files), maps.Keys(labels)) {
		finders[file] = nil
	}
	// A file is read again if it names a variable that has turned out to flow into a secret.
	for pending := slices.Collect(maps.Keys(finders)); len(pending) > 0; {
		var fresh wordSet
		for _, f := range parallel.Map(pending, func(file *source.File) *finder {
			f := newFinder(file, m.flows)
			f.assign(f.suspect(labels[file]), file.Text())
			return f.find()
		}) {
			finders[f.file] = f
			for _, name := range f.sources {
				if !m.flows[name] && suspect(name) != certain {
					m.flows[name] = true
					fresh.add(name)
				}
			}
		}
		pending = slices.DeleteFunc(slices.Collect(maps.Keys(finders)), func(file *source.File) bool {
			return len(fresh.apart(file.Content+" "+labels[file])) == 0
		})
	}
	for file, f := range finders {
		if _, given := labels[file]; given {
			m.remember(&m.given, f)
		} else {
			m.files[file] = &secrets{hidden: f.hidden}
			m.remember(m.files[file], f)
		}
	}
	return m
}

func (m *Masker) remember(into *secrets, f *finder) {
	for _, value := range slices.Compact(f.values) {
		for _, spelling := range spellings(strings.TrimSpace(value)) {
			if isDistinctive(spelling) {
				m.distinctive.add(spelling)
			} else {
				into.words.add(spelling)
			}
		}
	}
	for _, s := range f.hidden {
		into.parts.addParts(s.of(f.file.Content))
	}
	for _, fragment := range f.fragments {
		into.parts.addParts(fragment)
	}
}

func (m *Masker) of(file *source.File) *secrets {
	if m.files[file] == nil {
		m.files[file] = &secrets{}
	}
	return m.files[file]
}

// hidden returns where a file holds secrets, its own or those of other files.
func (m *Masker) hidden(file *source.File) []stretch {
	found := m.of(file)
	if !found.complete {
		found.hidden, found.complete = merged(append(found.hidden, byLine(file.Content, m.distinctive.anywhere(file.Content))...)), true
	}
	return found.hidden
}

// Span returns the characters of a span with their secrets masked. A secret
// that the span holds only part of is masked too.
func (m *Masker) Span(span source.Span) string {
	if span.Start == span.End {
		return ""
	}
	return blank(span.File.Content, m.hidden(span.File), stretch{span.Start, span.End})
}

// Beside is [Masker.Span] for a part of the line that a marked span starts on.
// It also masks what a reader can do without, if that could be a secret.
func (m *Masker) Beside(part, marked source.Span) string {
	content := marked.File.Content
	start := marked.Start - len(leadOf(content, marked.Start))
	line := content[start : max(part.End, marked.Start)+len(restOf(content, max(part.End, marked.Start)))]
	hidden := overlapping(m.hidden(marked.File), stretch{part.Start, part.End})
	for _, s := range needless(line, stretch{marked.Start - start, marked.End - start}) {
		hidden = append(hidden, stretch{start + s.start, start + s.end})
	}
	return blank(content, merged(slices.Clone(hidden)), stretch{part.Start, part.End})
}

// Text masks a message or a value that is about some files.
func (m *Masker) Text(text string, about ...*source.File) string {
	return blank(text, merged(m.inText(text, about)), stretch{0, len(text)})
}

// Message masks a message about some places. If a secret lies at one of them,
// the message may quote any part of it.
func (m *Masker) Message(text string, places ...source.Span) string {
	var about []*source.File
	var parts wordSet
	for _, place := range places {
		about = append(about, place.File)
		for _, s := range overlapping(m.hidden(place.File), stretch{place.Start, place.End}) {
			parts.addParts(s.of(place.File.Content))
			parts.add(place.File.Content[max(s.start, place.Start):min(s.end, place.End)])
		}
	}
	return blank(text, merged(append(m.inText(text, about), parts.apart(text)...)), stretch{0, len(text)})
}

func (m *Masker) inText(text string, about []*source.File) []stretch {
	f := newFinder(&source.File{Content: text}, m.flows)
	f.prose = true
	found := slices.Concat(f.find().hidden, m.distinctive.anywhere(text), m.given.words.alone(text))
	for _, file := range about {
		found = append(found, m.of(file).words.alone(text)...)
	}
	return found
}
