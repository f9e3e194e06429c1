package source

import (
	"hash/crc32"
	"regexp"
	"strconv"
	"strings"
)

// A hole is a part of a text that is not known: a placeholder, or a template
// expression without a value. It is written into the text as a name between
// two private-use characters, so that it passes through every parser as part
// of an ordinary word, and texts built from the same variable compare equal.
const (
	holeOpen    = "\uE000"
	holeSum     = "\uE001"
	holeClose   = "\uE002"
	numberClose = holeSum + "n" + holeClose
	guessClose  = holeSum + "g" + holeClose

	maxHoleName = 40
)

var holePattern = regexp.MustCompile(holeOpen + `([\w.]*)(?:` + holeSum + `\w*)*` + holeClose)

// Hole returns an unknown value. Holes of equal name are equal.
func Hole(name string, span Span) Text {
	if len(name) <= maxHoleName && strings.Trim(name, "_") == name && !strings.ContainsFunc(name, notInName) {
		return Mapped(holeOpen+name+holeClose, span)
	}
	word := wordOf(name)
	if at := strings.LastIndex(name, "::"); at >= 0 && !strings.ContainsFunc(strings.ReplaceAll(name, "::", ""), notInName) {
		word = name[at+len("::"):] // a Puppet variable, without its class
	}
	if word != name || len(word) > maxHoleName {
		word = word[:min(len(word), maxHoleName)] + holeSum + strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(name))), 16)
	}
	return Mapped(holeOpen+word+holeClose, span)
}

// wordOf puts one underscore in place of each run of other characters.
func wordOf(name string) string {
	word, apart := make([]byte, 0, len(name)), false
	for _, c := range []byte(name) {
		if !notInName(rune(c)) {
			word, apart = append(word, c), false
		} else if !apart {
			word, apart = append(word, '_'), true
		}
	}
	return strings.Trim(string(word), "_")
}

func notInName(c rune) bool {
	return c != '_' && c != '.' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
}

// HasHole reports whether part of s is unknown.
func HasHole(s string) bool { return strings.Contains(s, holeOpen) }

// StartsWithHole reports whether the beginning of s is unknown.
func StartsWithHole(s string) bool { return strings.HasPrefix(s, holeOpen) }

// Known reports whether the text is free of holes.
func (t Text) Known() bool { return !HasHole(t.s) }

// Literals returns the known parts of s, before, between and after its holes.
func Literals(s string) (parts []string) {
	for start, end := FindHole(s); start >= 0; start, end = FindHole(s) {
		parts, s = append(parts, s[:start]), s[end:]
	}
	return append(parts, s)
}

// CouldEqual reports whether some filling of the holes in s gives the literal.
func CouldEqual(s, literal string) bool {
	if !HasHole(s) {
		return s == literal
	}
	parts := Literals(s)
	rest, ok := strings.CutPrefix(literal, parts[0])
	for i := 1; ok && i < len(parts)-1; i++ {
		_, rest, ok = strings.Cut(rest, parts[i])
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}

// Display writes the holes in s as ${name}, for people to read.
func Display(s string) string {
	if !HasHole(s) {
		return s
	}
	return holePattern.ReplaceAllString(s, "$${$1}")
}

// FindHole returns where the first hole in s starts and ends, or -1 twice.
func FindHole(s string) (start, end int) {
	if start = strings.Index(s, holeOpen); start >= 0 {
		if length := strings.Index(s[start:], holeClose); length >= 0 {
			return start, start + length + len(holeClose)
		}
	}
	return -1, -1
}

// NumberHole marks a hole as standing for a number.
func NumberHole(hole Text) Text {
	return Mapped(strings.TrimSuffix(hole.s, holeClose)+numberClose, hole.Span())
}

// IsNumberHole reports whether s is one hole that stands for a number.
func IsNumberHole(s string) bool {
	start, end := FindHole(s)
	return start == 0 && end == len(s) && strings.HasSuffix(s, numberClose)
}

// Guess returns a hole for a word that is probably a placeholder, but could be a literal value.
func Guess(word string, span Span) Text { return Mapped(holeOpen+word+guessClose, span) }

// HasGuess reports whether s has a hole made by [Guess].
func HasGuess(s string) bool { return strings.Contains(s, guessClose) }

// WithoutGuesses turns each hole made by [Guess] back into its word, if isValue accepts that word.
func WithoutGuesses(text Text, isValue func(word string) bool) Text {
	if !HasGuess(text.s) {
		return text
	}
	var b Builder
	for {
		start, end := FindHole(text.s)
		if start < 0 {
			break
		}
		hole := text.Slice(start, end)
		if word, guessed := strings.CutSuffix(hole.s[len(holeOpen):], guessClose); guessed && isValue(word) {
			hole = Mapped(word, hole.Span())
		}
		b.Write(text.Slice(0, start))
		b.Write(hole)
		text = text.From(end)
	}
	b.Write(text)
	return b.Text()
}

// FillInline replaces each hole with the filling, except on lines that start with a hole. A hole made by [Guess] is
// known to stand for a word, so it gets "x" even if the filling is empty.
func FillInline(text Text, filling string) Text {
	var filled Builder
	for i, line := range text.Split("\n") {
		if i > 0 {
			filled.WritePlain("\n")
		}
		for inline := !StartsWithHole(line.TrimSpace().s); inline; {
			start, end := FindHole(line.s)
			if start < 0 {
				break
			}
			filled.Write(line.Slice(0, start))
			if hole := line.Slice(start, end); HasGuess(hole.s) {
				filled.WriteFor("x", hole)
			} else {
				filled.WriteFor(filling, hole)
			}
			line = line.From(end)
		}
		filled.Write(line)
	}
	return filled.Text()
}

// Unguessed takes back every guess at a placeholder. The name of a variable looks like one, and is none.
func Unguessed(text Text) Text { return WithoutGuesses(text, func(string) bool { return true }) }
