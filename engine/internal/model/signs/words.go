package signs

import (
	"slices"
	"strings"
)

// wordSet finds any of many words in one pass. Every byte of a tree goes through it, so it
// looks at three bytes at a time, and compares whole words only where one may start.
type wordSet struct {
	mayStart [1 << hashBits]bool
	byStart  map[string][]string
}

const (
	startSize = 3
	hashBits  = 14
)

// hash takes the last three bytes of a window.
func hash(window uint32) uint32 { return (window << 8) * 2654435761 >> (32 - hashBits) }

func newWordSet(words []string) *wordSet {
	set := &wordSet{byStart: map[string][]string{}}
	for _, word := range words {
		start := word[:startSize]
		set.mayStart[hash(uint32(start[0])<<16|uint32(start[1])<<8|uint32(start[2]))] = true
		set.byStart[start] = append(set.byStart[start], word)
	}
	return set
}

func (s *wordSet) occursIn(text string) bool {
	var window uint32
	for i := range len(text) {
		window = window<<8 | uint32(text[i])
		if s.mayStart[hash(window)] && i >= startSize-1 && s.starts(text[i+1-startSize:]) {
			return true
		}
	}
	return false
}

func (s *wordSet) starts(text string) bool {
	return slices.ContainsFunc(s.byStart[text[:startSize]], func(word string) bool { return strings.HasPrefix(text, word) })
}
