// Package secret finds tokens, keys and passwords in files, by their names and
// by their shapes, and masks them there and wherever they are quoted.
package secret

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Mask stands for a secret of any length.
const Mask = "***"

// Masker masks the secrets of some files, in those files and in other text.
// It is not safe for concurrent use.
type Masker struct {
	files map[*source.File]*secrets
	// given are the named values that were passed to [NewMasker], each wrapped in a file.
	given []*source.File
	names *knownNames
	// distinctive holds the secrets that are masked wherever they stand.
	distinctive wordSet
	// words holds the others, which are masked where they stand alone, unless they are ordinary words.
	words wordSet
	// ordinary caches the answers of isOrdinary, which is true for a word such as "kubelet".
	ordinary map[string]bool
}

// secrets are those of one file.
type secrets struct {
	// hidden is where they are written, sorted and apart.
	hidden []byteRange
	// complete says that hidden holds the distinctive secrets of the other files too.
	complete bool
	// words are those that are masked in a message about the file even if they are ordinary words.
	words wordSet
	// parts are what a program could split them into.
	parts wordSet
}

// NewMasker finds the secrets in files and among named values.
func NewMasker(files []*source.File, values map[string]string) *Masker {
	m := &Masker{files: map[*source.File]*secrets{}, names: &knownNames{flows: map[string]bool{}}, ordinary: map[string]bool{}}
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
			f := newFinder(file, m.names)
			f.assign(f.suspect(labels[file]), file.Text())
			return f.search()
		}) {
			finders[f.file] = f
			for _, name := range f.sources {
				if !m.names.flows[name] && suspect(name) != certain {
					m.names.flows[name] = true
					fresh.add(name)
				}
			}
		}
		pending = slices.DeleteFunc(slices.Collect(maps.Keys(finders)), func(file *source.File) bool {
			return len(fresh.apart(file.Content+" "+labels[file])) == 0
		})
	}
	for file, f := range finders {
		m.remember(f)
		if _, isValue := labels[file]; isValue {
			m.given = append(m.given, file)
		}
	}
	return m
}

func (m *Masker) remember(f *finder) {
	into := &secrets{hidden: f.hidden}
	m.files[f.file] = into
	for _, value := range slices.Compact(f.values) {
		for _, spelling := range spellings(strings.TrimSpace(value)) {
			if isDistinctive(spelling) {
				m.distinctive.addPieces(spelling)
			} else {
				into.words.add(spelling)
				m.words.add(spelling)
			}
		}
	}
	for _, s := range f.hidden {
		into.parts.addParts(s.of(f.file.Content))
	}
}

// of returns a file's secrets, and looks for them if the file is new.
func (m *Masker) of(file *source.File) *secrets {
	if m.files[file] == nil {
		m.remember(newFinder(file, m.names).search())
	}
	return m.files[file]
}

// hidden returns where a file holds secrets, its own or those of other files.
func (m *Masker) hidden(file *source.File) []byteRange {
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
	return maskRanges(span.File.Content, m.hidden(span.File), byteRange{span.Start, span.End})
}

// Holds reports whether a span has some of a secret in it.
func (m *Masker) Holds(span source.Span) bool {
	return len(overlapping(m.hidden(span.File), byteRange{span.Start, span.End})) > 0
}
