// Package secret finds tokens, keys and passwords in text, by their names and
// by their shapes, and masks them.
package secret

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/parallel"
	"github.com/kubevet/kubevet/engine/internal/source"
)

// Mask stands for a secret of any length.
const Mask = "***"

const (
	// A value this long that has a digit is taken for the secret wherever it stands.
	distinctiveLength = 8
	// A shorter value than this is masked only where its name is beside it.
	shortestRecalled = 3
	// maxWords is how many of a file's other secrets are looked for in a message.
	maxWords = 100
)

// stretch is a range of bytes.
type stretch struct{ start, end int }

// Masker masks the secrets of some files, in those files and in other text.
// It is not safe for concurrent use.
type Masker struct {
	files       map[*source.File]secrets
	given       []string
	distinctive *strings.Replacer
}

type secrets struct {
	stretches []stretch // sorted and apart
	// words are the values that could be ordinary words in a message about another file.
	words []string
}

// NewMasker finds the secrets in files and among named values.
func NewMasker(files []*source.File, values map[string]string) *Masker {
	m := &Masker{files: map[*source.File]secrets{}}
	distinctive := map[string]bool{}
	sortOut := func(value string, words []string) []string {
		if len(value) >= distinctiveLength && strings.ContainsAny(value, digits) {
			distinctive[value] = true
		} else if len(value) >= shortestRecalled && len(words) < maxWords {
			return append(words, value)
		}
		return words
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file *source.File) bool {
		_, seen := m.files[file]
		m.files[file] = secrets{}
		return seen
	})
	for i, stretches := range parallel.Map(files, func(file *source.File) []stretch { return scan(file.Content, ":=") }) {
		file, found := files[i], secrets{stretches: stretches}
		for _, s := range found.stretches {
			found.words = sortOut(file.Content[s.start:s.end], found.words)
		}
		m.files[file] = found
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if Named(name, values[name]) {
			m.given = sortOut(values[name], m.given)
		}
	}
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, value := range slices.SortedFunc(maps.Keys(distinctive), longestFirst) {
		pairs = append(pairs, value, Mask)
	}
	m.distinctive = strings.NewReplacer(pairs...)
	return m
}

// Span returns the characters of a span with their secrets masked. A secret
// that the span holds only part of is masked too.
func (m *Masker) Span(span source.Span) string {
	if span.Start == span.End {
		return ""
	}
	return m.distinctive.Replace(blank(span.File.Content, m.files[span.File].stretches, stretch{span.Start, span.End}))
}

// Text masks a message or a value that is about some files.
func (m *Masker) Text(text string, about ...*source.File) string {
	text = m.distinctive.Replace(text)
	// A colon in a sentence assigns nothing.
	text = blank(text, scan(text, "="), stretch{0, len(text)})
	for _, word := range m.given {
		text = replaceWord(text, word)
	}
	for _, file := range about {
		for _, word := range m.files[file].words {
			text = replaceWord(text, word)
		}
	}
	return text
}

// scan finds the secrets in a text, in which the separators stand between a name and its value.
func scan(text, separators string) []stretch {
	found := append(byName(text, separators), byShape(text)...)
	slices.SortFunc(found, func(a, b stretch) int { return a.start - b.start })
	var merged []stretch
	for _, s := range found {
		if last := len(merged) - 1; last >= 0 && s.start <= merged[last].end {
			merged[last].end = max(merged[last].end, s.end)
		} else if s.start < s.end {
			merged = append(merged, s)
		}
	}
	return merged
}

// blank returns a part of the text with the stretches masked.
func blank(text string, stretches []stretch, part stretch) string {
	var b strings.Builder
	first := sort.Search(len(stretches), func(i int) bool { return stretches[i].end > part.start })
	for _, s := range stretches[first:] {
		if s.start >= part.end {
			break
		}
		b.WriteString(text[part.start:max(s.start, part.start)])
		b.WriteString(Mask)
		part.start = min(s.end, part.end)
	}
	return b.String() + text[part.start:part.end]
}

// replaceWord masks a word where it stands alone, and not as part of a name or a path.
func replaceWord(text, word string) string {
	var alone []stretch
	for at := 0; ; {
		next := strings.Index(text[at:], word)
		if next < 0 {
			break
		}
		start, end := at+next, at+next+len(word)
		before, after := strings.TrimSuffix(text[:start], "."), strings.TrimPrefix(text[end:], ".")
		if (before == "" || !inPath(before[len(before)-1])) && (after == "" || !inPath(after[0])) {
			alone = append(alone, stretch{start, end})
		}
		at = end
	}
	return blank(text, alone, stretch{0, len(text)})
}

const digits = "0123456789"

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isAlnum(c byte) bool  { return isDigit(c) || isLower(c) || isUpper(c) }
func inName(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func inPath(c byte) bool   { return inName(c) || c == '/' }
func inBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }

// skip returns the offset of the first byte from at on that fails the test.
func skip(text string, at int, test func(byte) bool) int {
	for at < len(text) && test(text[at]) {
		at++
	}
	return at
}

// runs calls visit with each longest run of bytes that pass the test.
func runs(text string, test func(byte) bool, visit func(stretch)) {
	for at := 0; at < len(text); at++ {
		if end := skip(text, at, test); end > at {
			visit(stretch{at, end})
			at = end
		}
	}
}
