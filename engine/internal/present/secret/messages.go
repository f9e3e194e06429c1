package secret

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Text masks a message or a value that is about some files.
func (m *Masker) Text(text string, about ...*source.File) string {
	return maskRanges(text, merged(m.inText(text, about)), byteRange{0, len(text)})
}

// Message masks a message about some places. If a secret lies on the line of one of them, its parts are masked too,
// since the message may quote any of them.
func (m *Masker) Message(text string, places ...source.Span) string {
	var about []*source.File
	var found []byteRange
	for _, place := range places {
		var parts wordSet
		about = append(about, place.File)
		content := place.File.Content
		near := byteRange{place.Start - len(lineBefore(content, place.Start)), max(place.Start+len(lineFrom(content, place.Start)), min(place.End, place.Start+searchWindow))}
		for _, s := range overlapping(m.hidden(place.File), near) {
			parts.addParts(content[max(s.start, near.start):min(s.end, near.end)])
			if quoted := place.String(); s.start <= place.Start && place.End <= s.end && len(quoted) > 1 {
				found = append(found, wholeWords(text, quoted)...)
				parts.addPieces(quoted[:min(len(quoted), searchWindow)])
			}
		}
		found = append(found, m.withoutPublicWords(text, parts.apart(text), place.File)...)
	}
	return maskRanges(text, merged(append(m.inText(text, about), found...)), byteRange{0, len(text)})
}

// wholeWords finds a word between spaces, however short it is.
func wholeWords(text, word string) (found []byteRange) {
	runs(text, noneOf(spaces), func(s byteRange) {
		if s.of(text) == word {
			found = append(found, s)
		}
	})
	return found
}

// withoutPublicWords drops the matches whose word also appears unmasked in the file.
func (m *Masker) withoutPublicWords(text string, words []byteRange, file *source.File) []byteRange {
	return slices.DeleteFunc(words, func(s byteRange) bool { return appearsUnmasked(s.of(text), file.Content, m.hidden(file)) })
}

func (m *Masker) inText(text string, about []*source.File) []byteRange {
	f := newFinder(&source.File{Content: text}, m.names)
	f.prose = true
	found := f.find().hidden
	for _, file := range slices.Concat(about, m.given) {
		found = append(found, m.of(file).words.alone(text)...)
	}
	fromOtherFiles := slices.DeleteFunc(m.words.alone(text), func(s byteRange) bool { return m.isOrdinary(s.of(text)) })
	return slices.Concat(found, fromOtherFiles, m.distinctive.anywhere(text))
}

// isOrdinary reports whether a secret is also an everyday word, which a message about another file may contain by
// chance: it is short and in lower case, or appears unmasked in some file.
func (m *Masker) isOrdinary(word string) bool {
	ordinary, known := m.ordinary[word]
	if !known {
		ordinary = len(word) < shortestPassword && word == strings.ToLower(word)
		for file, found := range m.files {
			ordinary = ordinary || appearsUnmasked(word, file.Content, found.hidden)
		}
		m.ordinary[word] = ordinary
	}
	return ordinary
}

func appearsUnmasked(word, content string, hidden []byteRange) bool {
	for at := 0; ; at += len(word) {
		next := strings.Index(content[at:], word)
		if next < 0 {
			return false
		}
		if at += next; len(overlapping(hidden, byteRange{at, at + len(word)})) == 0 {
			return true
		}
	}
}
