package puppet

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
)

// mentions finds the things whose files hold a word, so that only those need
// be parsed. Most words that are asked for are qualified names, which it indexes.
type mentions[T comparable] struct {
	things    []T
	files     func(T) []*source.File
	qualified func() map[string][]T
	others    memo.Map[string, []T]
}

func newMentions[T comparable](things []T, files func(T) []*source.File) *mentions[T] {
	m := &mentions[T]{things: things, files: files}
	m.qualified = sync.OnceValue(m.index)
	return m
}

// of returns the things that mention a word, in their order.
func (m *mentions[T]) of(word string) []T {
	if strings.Contains(word, "::") && nameLength(word) == len(word) {
		return m.qualified()[word]
	}
	return m.others.Get(word, func() []T {
		return slices.DeleteFunc(slices.Clone(m.things), func(thing T) bool {
			return !slices.ContainsFunc(m.files(thing), func(file *source.File) bool { return strings.Contains(file.Content, word) })
		})
	})
}

func (m *mentions[T]) index() map[string][]T {
	index := map[string][]T{}
	for _, thing := range m.things {
		for _, file := range m.files(thing) {
			for name, rest := nextQualified(file.Content); name != ""; name, rest = nextQualified(rest) {
				if known := index[name]; len(known) == 0 || known[len(known)-1] != thing {
					index[name] = append(known, thing)
				}
			}
		}
	}
	return index
}

// nextQualified returns the first name such as a::b, and the text after it.
func nextQualified(text string) (name, rest string) {
	for {
		at := strings.Index(text, "::")
		if at < 0 {
			return "", ""
		}
		start := at
		for start > 0 && scriptlet.WordLength(text[start-1:start]) > 0 {
			start--
		}
		if end := start + nameLength(text[start:]); start < at && end > at {
			return text[start:end], text[end:]
		}
		text = text[at+len("::"):]
	}
}
