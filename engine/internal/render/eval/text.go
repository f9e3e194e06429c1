package eval

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"regexp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Join prints values with a separator between them.
func (r *Run) Join(values []Value, separator source.Text) source.Text {
	var b source.Builder
	for i, v := range values {
		if i > 0 {
			r.Append(&b, separator)
		}
		r.Append(&b, r.Format(v))
	}
	return b.Text()
}

// Concat joins texts, within the limits.
func (r *Run) Concat(texts ...source.Text) source.Text {
	var b source.Builder
	for _, text := range texts {
		r.Append(&b, text)
	}
	return b.Text()
}

// EachLiteral returns a text with its known parts edited, and its holes as they are.
func (r *Run) EachLiteral(text source.Text, edit func(source.Text) source.Text) source.Text {
	r.Reserve(text.Len())
	var b source.Builder
	for {
		start, end := source.FindHole(text.String())
		if start < 0 {
			r.Append(&b, edit(text))
			return b.Text()
		}
		r.Append(&b, edit(text.Slice(0, start)))
		r.Append(&b, text.Slice(start, end))
		text = text.From(end)
	}
}

// Recase applies a function such as [strings.ToLower] to the known parts of a text.
func (r *Run) Recase(text source.Text, change func(string) string) source.Text {
	return r.EachLiteral(text, func(part source.Text) source.Text {
		if changed := change(part.String()); changed != part.String() {
			return source.Mapped(changed, part.Span())
		}
		return part
	})
}

// Replace replaces up to limit occurrences in the known parts of a text; all, if
// limit is negative. A replacement counts as written where the old text is.
func (r *Run) Replace(text source.Text, old, replacement string, limit int) source.Text {
	return r.EachLiteral(text, func(rest source.Text) source.Text {
		if old == "" {
			r.Reserve((rest.Len() + 1) * (len(replacement) + 1))
			return source.Mapped(strings.Replace(rest.String(), old, replacement, limit), rest.Span())
		}
		var b source.Builder
		for ; limit != 0; limit-- {
			at := strings.Index(rest.String(), old)
			if at < 0 {
				break
			}
			r.Append(&b, rest.Slice(0, at))
			r.Append(&b, source.Mapped(replacement, rest.Slice(at, at+len(old)).Span()))
			rest = rest.From(at + len(old))
		}
		r.Append(&b, rest)
		return b.Text()
	})
}

// Split cuts a text at each separator in its known parts, or at white space if
// the separator is empty. The list is open if a hole may hold more separators.
func (r *Run) Split(text source.Text, separator string) Value {
	r.Reserve(text.Len())
	list := NewList(nil, text.Span())
	list.List.Open = !text.Known()
	start := 0
	add := func(end, next int) {
		if r.Spend(1); end > start || separator != "" {
			list.List.Values = append(list.List.Values, NewString(text.Slice(start, end)))
		}
		start = next
	}
	s := text.String()
	holeStart, holeEnd := source.FindHole(s)
	for i := 0; i < len(s); {
		switch {
		case i == holeStart:
			i = holeEnd
			holeStart, holeEnd = source.FindHole(s[i:])
			holeStart, holeEnd = holeStart+i, holeEnd+i
		case separator == "" && strings.IndexByte(" \t\r\n\f\v", s[i]) >= 0:
			add(i, i+1)
			i++
		case separator != "" && strings.HasPrefix(s[i:], separator):
			add(i, i+len(separator))
			i += len(separator)
		default:
			i++
		}
	}
	add(len(s), len(s))
	return list
}

// Pattern compiles a regular expression. It returns nil for one that Go's
// syntax lacks, such as a look-ahead, which makes the operation unknown.
func (r *Run) Pattern(expression string) *regexp.Regexp {
	if source.HasHole(expression) {
		return nil
	}
	r.Spend(10 * len(expression))
	pattern, _ := regexp.Compile(expression)
	return pattern
}

// Substitute replaces up to limit matches in a known text; all, if limit is
// negative. The replacement refers to groups as \1, as in Python and Ruby.
func (r *Run) Substitute(text source.Text, pattern *regexp.Regexp, replacement source.Text, limit int) source.Text {
	r.Spend(text.Len())
	var b source.Builder
	done := 0
	for _, match := range pattern.FindAllStringSubmatchIndex(text.String(), limit) {
		r.Append(&b, text.Slice(done, match[0]))
		done = match[1]
		for rest, found := replacement, true; found; {
			var before source.Text
			before, rest, found = rest.Cut(`\`)
			r.Append(&b, before)
			if !found || rest.Len() == 0 {
				break
			}
			switch c := rest.String()[0]; {
			case c == 'n':
				b.WriteFor("\n", rest.Slice(0, 1))
			case c < '0' || c > '9':
				r.Append(&b, rest.Slice(0, 1))
			case 2*int(c-'0') < len(match) && match[2*(c-'0')] >= 0:
				r.Append(&b, text.Slice(match[2*(c-'0')], match[2*(c-'0')+1]))
			}
			rest = rest.From(1)
		}
	}
	r.Append(&b, text.From(done))
	return b.Text()
}

// Digest returns a text's hash in hexadecimal, or "" for an algorithm that is not known.
func Digest(algorithm, s string) string {
	sum := map[string]func() hash.Hash{"md5": md5.New, "sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}[algorithm]
	if sum == nil {
		return ""
	}
	h := sum()
	h.Write([]byte(s))
	return hex.EncodeToString(h.Sum(nil))
}
