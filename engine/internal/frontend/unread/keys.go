package unread

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/rules/suggest"
)

// content is what a key's name says that it holds.
type content uint8

const (
	anything content = iota
	flags
	gates
)

var (
	flagWords = []string{"arg", "args", "arguments", "flags", "options", "opts"}
	// fillerWords say nothing of which program a key is about.
	fillerWords = []string{"additional", "config", "configuration", "custom", "deploy", "embedded", "extra", "local", "set", "settings", "stateful"}
	// commandKeys hold a command line, with its program.
	commandKeys = []string{"command", "cmd", "entrypoint", "ExecStart", "script"}
)

// meaning is what a key's name says.
type meaning struct {
	holds content
	// component is the one that it names, and byAlias is as for [naming.Guess].
	component catalog.Component
	byAlias   bool
	// inherits says that it names nothing, and so is about whatever its map is.
	inherits bool
}

func meaningOf(key string) (m meaning) {
	words := suggest.Words(key)
	switch n := len(words); {
	case n >= 2 && words[n-2] == "feature" && words[n-1] == "gates":
		m.holds, words = gates, words[:n-2]
	case n >= 1 && slices.Contains(flagWords, words[n-1]):
		m.holds, words = flags, words[:n-1]
	case n == 0:
		return m
	}
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(fillerWords, word) })
	if m.inherits = len(words) == 0; !m.inherits {
		m.component, m.byAlias = naming.Guess(strings.Replace(strings.Join(words, "-"), "api-server", "apiserver", 1))
	}
	// Many programs bring an etcd of their own.
	m.byAlias = m.byAlias || m.component == catalog.Etcd
	return m
}

// listKeyIn returns where the first key of a list of flags or gates, or of a command, lies in YAML or JSON that is not parsed.
func listKeyIn(text string, orCommand bool) (start, end int, found bool) {
	for at := strings.IndexByte(text, ':'); at >= 0; {
		before := strings.TrimRight(text[:at], `"'`)
		start = len(strings.TrimRightFunc(before, func(c rune) bool { return c == '-' || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }))
		if key := before[start:]; mayHoldList(key) && meaningOf(key).holds != anything || orCommand && slices.Contains(commandKeys, key) {
			return start, len(before), true
		}
		next := strings.IndexByte(text[at+1:], ':')
		if next < 0 {
			break
		}
		at += 1 + next
	}
	return 0, 0, false
}

// mayHoldList spares most keys the cost of [meaningOf].
func mayHoldList(key string) bool {
	ends := func(word string) bool {
		return len(key) >= len(word) && strings.EqualFold(key[len(key)-len(word):], word)
	}
	return ends("gates") || slices.ContainsFunc(flagWords, ends)
}
