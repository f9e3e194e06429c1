package secret

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Text masks a message or a value that is about some files.
func (m *Masker) Text(text string, about ...*source.File) string {
	return blank(text, merged(m.inText(text, about)), stretch{0, len(text)})
}

// Message masks a message about some places. If a secret lies on the line of one,
// the message may quote any part of it.
func (m *Masker) Message(text string, places ...source.Span) string {
	var about []*source.File
	var found []stretch
	for _, place := range places {
		var parts wordSet
		about = append(about, place.File)
		content := place.File.Content
		near := stretch{place.Start - len(leadOf(content, place.Start)), max(place.Start+len(restOf(content, place.Start)), min(place.End, place.Start+reach))}
		for _, s := range overlapping(m.hidden(place.File), near) {
			parts.addParts(content[max(s.start, near.start):min(s.end, near.end)])
			if quoted := place.String(); s.start <= place.Start && place.End <= s.end && len(quoted) > 1 {
				found = append(found, wholeWords(text, quoted)...)
				parts.addPieces(quoted[:min(len(quoted), reach)])
			}
		}
		found = append(found, m.unlessOpen(text, parts.apart(text), place.File)...)
	}
	return blank(text, merged(append(m.inText(text, about), found...)), stretch{0, len(text)})
}

// wholeWords finds a word between spaces, however short it is.
func wholeWords(text, word string) (found []stretch) {
	runs(text, noneOf(spaces), func(s stretch) {
		if s.of(text) == word {
			found = append(found, s)
		}
	})
	return found
}

// unlessOpen drops the words of a text that a file has in the open too.
func (m *Masker) unlessOpen(text string, words []stretch, file *source.File) []stretch {
	return slices.DeleteFunc(words, func(s stretch) bool { return standsInTheOpen(s.of(text), file.Content, m.hidden(file)) })
}

func (m *Masker) inText(text string, about []*source.File) []stretch {
	f := newFinder(&source.File{Content: text}, m.flows)
	f.prose = true
	found := f.find().hidden
	for _, file := range slices.Concat(about, m.given) {
		found = append(found, m.of(file).words.alone(text)...)
	}
	strangers := slices.DeleteFunc(m.words.alone(text), func(s stretch) bool { return m.isOrdinary(s.of(text)) })
	return slices.Concat(found, strangers, m.distinctive.anywhere(text))
}

// isOrdinary reports whether a secret is also a word that a message about another file may well have.
func (m *Masker) isOrdinary(word string) bool {
	ordinary, known := m.ordinary[word]
	if !known {
		ordinary = len(word) < shortestPassword && word == strings.ToLower(word)
		for file, found := range m.files {
			ordinary = ordinary || standsInTheOpen(word, file.Content, found.hidden)
		}
		m.ordinary[word] = ordinary
	}
	return ordinary
}

func standsInTheOpen(word, content string, hidden []stretch) bool {
	for at := 0; ; at += len(word) {
		next := strings.Index(content[at:], word)
		if next < 0 {
			return false
		}
		if at += next; len(overlapping(hidden, stretch{at, at + len(word)})) == 0 {
			return true
		}
	}
}
