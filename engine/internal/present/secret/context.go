package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

const ellipsis = "..."

var (
	commandEnd       = regexp.MustCompile(`; | && | \|\| `)
	commandOrComment = regexp.MustCompile(commandEnd.String() + `|[ \t]# ?`)
)

// Beside is [Masker.Span] for the context before or after a marked span, on the line where it starts. It also leaves
// out the line's comment and other commands, and masks values that could be secrets. A reader can do without those, and
// they may hold secrets that neither name nor shape reveals.
func (m *Masker) Beside(part, marked source.Span) string {
	content, shown := marked.File.Content, byteRange{part.Start, part.End}
	start, end := marked.Start-len(lineBefore(content, marked.Start)), max(part.End, marked.Start)
	hidden := slices.Clone(overlapping(m.hidden(marked.File), shown))
	for _, s := range doubtfulValues(content[start:end] + lineFrom(content, end)) {
		if start+s.end <= marked.Start || start+s.start >= marked.End {
			hidden = append(hidden, byteRange{start + s.start, start + s.end})
		}
	}
	if part.End <= marked.Start || part.Start == part.End {
		if ends := commandEnd.FindAllStringIndex(part.String(), -1); ends != nil {
			return ellipsis + maskRanges(content, merged(hidden), byteRange{part.Start + ends[len(ends)-1][0], part.End})
		}
	} else if marked.String() == "#" {
		return " " + ellipsis
	} else if end := commandOrComment.FindStringIndex(part.String()); end != nil {
		return maskRanges(content, merged(hidden), byteRange{part.Start, part.Start + end[1]}) + ellipsis
	}
	return maskRanges(content, merged(hidden), shown)
}

// MayHold reports whether a line has a value in it that [Masker.Beside] would mask.
func (m *Masker) MayHold(line source.Span) bool { return len(doubtfulValues(line.String())) > 0 }

// doubtfulValues finds the values of environment variables, and the words that look like passwords.
func doubtfulValues(line string) []byteRange {
	var found []byteRange
	runs(line, inVariable, func(name byteRange) {
		word := name.of(line)
		if word != strings.ToUpper(word) || !isUpper(word[0]) || !strings.HasPrefix(line[name.end:], "=") {
			return
		}
		start := skip(line, name.end+1, oneOf(quotes))
		end := start + nextEntry(strings.ReplaceAll(line[start:], ` "`, "  "), ' ')
		if value := strings.TrimRight(line[start:end], quotes+` \`); !isSetting(value) {
			found = append(found, byteRange{start, start + len(value)})
		}
	})
	runs(line, noneOf(" \t=:,[]{}"+quotes), func(word byteRange) {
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
	return strings.HasPrefix(first, "-") || strings.HasPrefix(first, "{{") || isPlain(first) || isMeasure(first) && len(first) < shortestPassword || isAddress
}
