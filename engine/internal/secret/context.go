package secret

import (
	"strings"
)

// needless finds what a line can be shown without, beside its marked part, and
// what could be a secret that nothing gives away: a comment, the value of an
// environment variable, and a word that looks like a password.
func needless(line string, marked stretch) []stretch {
	var found []stretch
	for at := range len(line) {
		if line[at] == '#' && at >= marked.end && (at == 0 || isBlank(line[at-1])) {
			found = append(found, stretch{skip(line, at, oneOf("# \t")), len(line)})
			break
		}
	}
	runs(line, inVariable, func(name stretch) {
		word := name.of(line)
		if word != strings.ToUpper(word) || !isUpper(word[0]) || !strings.HasPrefix(line[name.end:], "=") {
			return
		}
		start := skip(line, name.end+1, oneOf(quotes))
		end := start + nextEntry(strings.ReplaceAll(line[start:], ` "`, "  "), ' ')
		if value := strings.TrimRight(line[start:end], quotes+` \`); !isSetting(value) {
			found = append(found, stretch{start, start + len(value)})
		}
	})
	runs(line, noneOf(" \t=:,[]{}"+quotes), func(word stretch) {
		isName := strings.IndexAny(strings.TrimLeft(line[word.end:], quotes), "=:") == 0
		if text := word.of(line); !isName && text != strings.ToLower(text) && looksLikePassword(text) {
			found = append(found, word)
		}
	})
	var beside []stretch
	for _, s := range found {
		if s.end <= marked.start || s.start >= marked.end {
			beside = append(beside, s)
		}
	}
	return beside
}

// isSetting reports whether a variable's value is evidently configuration: flags, a switch, a path, a number or addresses.
func isSetting(value string) bool {
	first := value[:wordEnd(value, 0, spaces+quotes)]
	isAddress := strings.Contains(first, "://") || strings.Contains(first, ".") && (first == strings.ToLower(first) || strings.Contains(first, "@"))
	return strings.HasPrefix(first, "-") || isPlain(first) || isMeasure(first) && len(first) < shortestPassword || isAddress
}
