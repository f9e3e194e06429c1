package hcl

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// placed returns s at its place within a text, or else at the whole text.
func placed(s string, in source.Text) source.Text {
	if at := strings.Index(in.String(), s); at >= 0 {
		return in.Slice(at, at+len(s))
	}
	return source.Mapped(s, in.Span())
}

// literalText gives places to the value that the parser found for a stretch of a template.
func literalText(value string, raw source.Text, quoted bool) source.Text {
	if value == raw.String() {
		return raw
	}
	if text, ok := withoutStripped(value, normalized(unescaped(raw, quoted))); ok {
		return text
	}
	return source.Mapped(value, raw.Span())
}

// unescaped resolves $${ and %%{ and, between quotes, what follows a backslash.
func unescaped(raw source.Text, quoted bool) source.Text {
	var b source.Builder
	s, done := raw.String(), 0
	for i := 0; i < len(s); i++ {
		var value, rest string
		switch {
		case strings.HasPrefix(s[i:], "$${") || strings.HasPrefix(s[i:], "%%{"):
			value, rest = s[i+1:i+3], s[i+3:]
		case s[i] == '\\' && quoted:
			c, _, tail, err := strconv.UnquoteChar(s[i:], '"')
			if err != nil {
				continue
			}
			value, rest = string(c), tail
		default:
			continue
		}
		b.Write(raw.Slice(done, i))
		done = len(s) - len(rest)
		b.WriteFor(value, raw.Slice(i, done))
		i = done - 1
	}
	b.Write(raw.From(done))
	return b.Text()
}

// normalized composes accents, as Terraform does in every string.
func normalized(text source.Text) source.Text {
	if norm.NFC.IsNormalString(text.String()) {
		return text
	}
	var b source.Builder
	for text.Len() > 0 {
		sound := norm.NFC.QuickSpanString(text.String())
		end := sound + max(norm.NFC.NextBoundaryInString(text.String()[sound:], true), 0)
		b.Write(text.Slice(0, sound))
		b.WriteFor(norm.NFC.String(text.String()[sound:end]), text.Slice(sound, end))
		text = text.From(end)
	}
	return b.Text()
}

// withoutStripped drops the white space that <<- and ~ took from a text to leave the value. It works from the end,
// so that the indentation which stays is that next to the line's content.
func withoutStripped(value string, text source.Text) (source.Text, bool) {
	var kept []source.Text
	s, end := text.String(), text.Len()
	for s != "" {
		c, size := utf8.DecodeLastRuneInString(s)
		last := s[len(s)-size:]
		s = s[:len(s)-size]
		if rest, same := strings.CutSuffix(value, last); same {
			value = rest
			continue
		}
		if !unicode.IsSpace(c) {
			return text, false
		}
		if len(s)+size < end {
			kept = append(kept, text.Slice(len(s)+size, end))
		}
		end = len(s)
	}
	if end > 0 || len(kept) == 0 {
		kept = append(kept, text.Slice(0, end))
	}
	slices.Reverse(kept)
	return source.Concat(kept...), value == ""
}
