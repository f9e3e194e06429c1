package secret

import (
	"slices"
	"strings"
)

// needless finds what a line can be shown without, beside its marked part, and
// what could be a secret that nothing gives away: a comment, or a doubtful value.
func needless(line string, marked stretch) []stretch {
	found := slices.DeleteFunc(doubtfulValues(line), func(s stretch) bool { return s.end > marked.start && s.start < marked.end })
	for at := marked.end; at < len(line); at++ {
		if line[at] == '#' && (at == 0 || isBlank(line[at-1])) {
			return append(found, stretch{skip(line, at, oneOf("# \t")), len(line)})
		}
	}
	return found
}

// doubtfulValues finds the values of environment variables, and the words that look like passwords.
func doubtfulValues(line string) []stretch {
	var found []stretch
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
	return found
}

// isSetting reports whether a variable's value is evidently configuration: flags, a switch, a path, a number or addresses.
func isSetting(value string) bool {
	first := value[:wordEnd(value, 0, spaces+quotes)]
	isAddress := strings.Contains(first, "://") || strings.Contains(first, ".") && (first == strings.ToLower(first) || strings.Contains(first, "@"))
	return strings.HasPrefix(first, "-") || isPlain(first) || isMeasure(first) && len(first) < shortestPassword || isAddress
}
