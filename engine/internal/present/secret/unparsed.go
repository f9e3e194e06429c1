package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// longestLabel is how many bytes before a name are searched for its key.
const longestLabel = 20

var (
	// comparison follows a variable that is compared with, or falls back on, a literal.
	comparison = regexp.MustCompile(`^(?:\||[=!]=|\)|,|or |in )`)
	// lookUp precedes a name that a function is asked for, and that a fallback may follow.
	lookUp = regexp.MustCompile(`\((?:['"]\w+['"], *)?['"][\w:.]*$`)
	// label precedes a name that is the value of a key such as name.
	label = regexp.MustCompile(`\b(?:name|key)['"]?[ \t]*(?::|=>?)[ \t]*['"]?$`)
	// pairKey is a key of a name and value pair, with its separator.
	pairKey = regexp.MustCompile(`\b(name|value)['"]?[ \t]*(?::|=>?)?`)
)

// unparsed is the fallback for each suspect name that no parser has handled. It hides everything that could be the
// name's value.
func (f *finder) unparsed(text source.Text) {
	s, done := text.String(), 0
	runs(s, inName, func(name byteRange) {
		level := f.suspect(name.of(s))
		if name.start < done || level == harmless || f.handled[endOf(text.Slice(name.start, name.end))] {
			return
		}
		value, assigned := f.assignedTo(valueWindow(level, s, name), name)
		if !assigned {
			done = f.hideNearName(level, text, name)
			return
		}
		// If a key lacks the space after its colon, its value is the rest of its line in the file, which may be longer
		// than this text. So it is not marked as handled.
		written := text.Slice(name.start, name.end)
		if value.start < value.end && (s[name.end] != ':' || !startsLine(lineBefore(f.file.Content, written.Span().Start))) {
			f.markHandled(written)
		}
		// Skip the names inside a hidden value. Do the same for a long one that was not hidden: it is a path, and holds
		// no secret.
		if hidden := f.guess(level, text, name, value); level != possible && (hidden || value.end-value.start > searchWindow) {
			done = value.end
		}
	})
}

// valueWindow cuts a text to the part that can hold a name's value. A weakly suspect name, such as key, has a value of
// one word, so searchWindow bytes are enough.
func valueWindow(level suspicion, s string, name byteRange) string {
	if level == possible {
		return s[:min(len(s), name.end+searchWindow)]
	}
	return s
}

// guess hides what may be a name's value. A value in a comment is mostly prose, so it is masked in other text only if
// it looks like a password.
func (f *finder) guess(level suspicion, text source.Text, name, value byteRange) bool {
	s, known := text.String(), len(f.values)
	if level == possible {
		value.end = wordEnd(s[:value.end], value.start, spaces+",&")
	}
	if !f.assign(level, text.Slice(value.start, value.end)) {
		return false
	}
	f.values = append(f.values, s[value.start:wordEnd(s[:value.end], value.start, spaces)])
	if isComment(lineBefore(s, name.start)) {
		f.values = append(f.values[:known], slices.DeleteFunc(f.values[known:], func(v string) bool { return !looksLikePassword(v) })...)
	}
	return true
}

// startsLine reports whether the first part of a line has only what may stand before a key.
func startsLine(lead string) bool { return strings.Trim(lead, " \t-"+quotes) == "" }

// isComment reports whether a comment starts in the first part of a line.
func isComment(lead string) bool {
	return strings.Contains(" "+lead, " #") || strings.Contains(lead, "{#") || strings.HasPrefix(lead, ";")
}

// assignedTo finds the value after a name and its separator, if one follows it.
func (f *finder) assignedTo(s string, name byteRange) (value byteRange, assigned bool) {
	closed := skip(s, name.end, oneOf(quotes+`\]`))
	at := skip(s, closed, isBlank)
	rest := s[at:]
	switch {
	case strings.HasSuffix(s[:name.start], "${") && (strings.HasPrefix(rest, ":-") || strings.HasPrefix(rest, ":=")):
		return byteRange{at + 2, wordEnd(s, at+2, "}\r\n")}, true
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "://"):
		return value, false
	case strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "+="):
		at += 2
	case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ":") && (!f.prose || closed > name.end && strings.HasPrefix(rest, `: "`)):
		at++
	default:
		return value, false
	}
	if f.prose && at == name.end+1 && strings.IndexAny(s[at:], quotes) != 0 {
		return byteRange{at, entryEnd(s, name, at, wordEnd(s, at, spaces+quotes))}, true
	}
	return valueAt(s, name, skip(s, at, isBlank)), true
}

// valueAt returns the value at an offset: what is between its quotes if they are well formed, and otherwise the rest of
// the line with the lines that continue it.
func valueAt(s string, name byteRange, at int) byteRange {
	if value, sound := quoted(s, at); sound {
		return value
	}
	near := at + len(lineFrom(s, at))
	if first := wordEnd(s[:near], at, spaces+quotes+",})"); first > at && isPlain(s[at:first]) && endsValue(s, first) {
		return byteRange{at, first}
	}
	if entry := entryEnd(s, name, at, near); entry < near {
		return byteRange{at, entry}
	}
	end := skip(s, near, noneOf("\r\n"))
	written, indent := strings.TrimSpace(s[at:end]), len(lineBefore(s, name.start))
	if strings.Trim(written, "|>+-"+digits) == "" && strings.IndexAny(written, "|>") == 0 {
		at = end // a block's text starts on the next line
	}
	for end < len(s) {
		start := skip(s, end, oneOf(spaces))
		line := s[start:skip(s, start, noneOf("\r\n"))]
		nested := written == "" && (strings.Contains(line+" ", ": ") || strings.HasPrefix(line, "{%"))
		continues := strings.HasSuffix(s[:end], `\`) || len(lineBefore(s, start)) > indent && !nested || strings.HasPrefix(s[name.end:], ":") && isOrphanLine(line)
		if line == "" || !continues {
			break
		}
		end = start + len(line)
	}
	at = skip(s[:end], at, oneOf(spaces))
	return byteRange{at, at + len(strings.TrimRight(s[at:end], spaces))}
}

// isOrphanLine reports whether a line is a bare word, which in YAML can only be the rest of the value above it.
func isOrphanLine(line string) bool {
	return line != "" && isAlnum(line[0]) && !strings.ContainsAny(strings.TrimRight(line, "="), ":= ")
}

// entryEnd shortens a value that is an entry of a URL's query or of a list such as a=1,b=2.
func entryEnd(s string, name byteRange, at, end int) int {
	switch {
	case strings.HasSuffix(s[:name.start], "?") || strings.HasSuffix(s[:name.start], "&"):
		return wordEnd(s[:end], at, "& \t"+quotes)
	case strings.HasPrefix(s[name.end:], "=") && isListEntry(name.of(s), s[at:end]):
		return at + nextEntry(s[at:end], ',')
	}
	return end
}

// quoted returns what stands between the quote at an offset and its partner, if that ends the value.
func quoted(s string, at int) (value byteRange, sound bool) {
	if at == len(s) || s[at] != '"' && s[at] != '\'' {
		return value, false
	}
	end := at + 1
	for end = wordEnd(s, end, s[at:at+1]+"\\\n"); end+1 < len(s) && s[end] == '\\'; {
		end = wordEnd(s, end+2, s[at:at+1]+"\\\n")
	}
	return byteRange{at + 1, end}, end < len(s) && s[end] == s[at] && endsValue(s, end+1)
}

// endsValue reports whether what stands at an offset cannot be more of the value before it.
func endsValue(s string, at int) bool {
	rest := lineFrom(s, at)
	next := strings.TrimLeft(rest, " \t")
	return next == "" || strings.IndexAny(next, ",;})]%") == 0 || len(next) < len(rest) && strings.IndexAny(next, `#-\`) == 0 ||
		strings.Trim(next, quotes+",.") == ""
}

// hideNearName hides the secrets near a name that no separator follows. It returns the offset up to which all is hidden.
func (f *finder) hideNearName(level suspicion, text source.Text, name byteRange) (done int) {
	s := text.String()
	at := skip(s, skip(s, name.end, oneOf(quotes+"]")), isBlank)
	lead, rest := lineBefore(s, name.start), lineFrom(s, at)
	guess := func(key byteRange, at int) {
		// A long value is not searched again for each name in it.
		value := valueAt(valueWindow(level, s, byteRange{at, at}), key, at)
		if f.guess(level, text, key, value) && level != possible && value.end-value.start > searchWindow {
			done = value.end
		}
	}
	switch {
	case comparison.MatchString(rest) && (rest[0] != ',' || lookUp.MatchString(lead)):
		for _, closing := range []string{"}}", "%}", "%>"} {
			rest, _, _ = strings.Cut(rest, closing)
		}
		for _, value := range literalsIn(rest) {
			f.assign(level, text.Slice(at+value.start, at+value.end))
		}
	case f.prose:
	case label.MatchString(lead[max(len(lead)-longestLabel, 0):]):
		if key, found := valueKeyNear(s, name); found {
			guess(key, skip(s, skip(s, key.end, oneOf(quotes)), oneOf(" \t:=>")))
		}
	case strings.HasPrefix(name.of(s), "--"):
		if at = skip(s, at, oneOf(spaces+`,\`)); strings.HasPrefix(s[at:], "- ") {
			at = skip(s, at+1, isBlank)
		}
		if at > name.end && !strings.HasPrefix(strings.TrimLeft(s[at:], quotes), "-") && (at < name.end+len(" ")+len(rest) || !isComment(lead)) {
			guess(name, at)
		}
	case level == certain && at > name.end && name.start > 0 && startsLine(lead) && !strings.HasPrefix(rest, "--"):
		f.hide(text.Slice(at, max(valueAt(s, name, at).end, at))) // its colon is missing
	case level >= likely:
		runs(rest, noneOf(" \t=,{}"+quotes), func(word byteRange) { f.assign(possible, text.Slice(at+word.start, at+word.end)) })
	}
	return done
}

// valueKeyNear finds the value key of the pair that a name is in: one before it in its item, or the next.
func valueKeyNear(s string, name byteRange) (key byteRange, found bool) {
	start := max(name.start-searchWindow, 0)
	before := s[start:name.start]
	start += max(strings.LastIndex(before, "- "), strings.LastIndex(before, `{"`), strings.LastIndex(before, "{v"), strings.LastIndex(before, "{\n"), 0)
	window := s[start:min(len(s), name.end+searchWindow)]
	for _, match := range pairKey.FindAllStringSubmatchIndex(window, -1) {
		if key = (byteRange{start + match[2], start + match[3]}); key.of(s) == "value" {
			return key, true
		} else if key.start > name.start {
			break
		}
	}
	return key, false
}
