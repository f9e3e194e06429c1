package fleet

import (
	"path"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

type patternKind uint8

const (
	literal patternKind = iota
	glob
	expression
)

// Pattern is a set of values.
type Pattern struct {
	kind patternKind
	text string
	// Each of the values starts with prefix, and ends with suffix.
	prefix, suffix string
	// compiled is nil for an expression that Go's syntax lacks.
	compiled *regexp.Regexp
}

// Literal returns the pattern of one value.
func Literal(value string) Pattern { return Pattern{text: value, prefix: value, suffix: value} }

// Glob returns a pattern with a shell's wildcards.
func Glob(text string) Pattern {
	first := strings.IndexAny(text, "*?[")
	if first < 0 {
		return Literal(text)
	}
	return Pattern{kind: glob, text: text, prefix: text[:first], suffix: text[strings.LastIndexAny(text, "*?[]")+1:]}
}

// Regexp returns the pattern of the values in which a regular expression is found.
func Regexp(text string) Pattern {
	p := Pattern{kind: expression, text: text}
	p.compiled, _ = regexp.Compile(text)
	if parsed, err := syntax.Parse(text, syntax.Perl); err == nil && parsed.Op == syntax.OpConcat && parsed.Sub[0].Op == syntax.OpBeginText {
		if start := parsed.Sub[1]; start.Op == syntax.OpLiteral && start.Flags&syntax.FoldCase == 0 {
			p.prefix = string(start.Rune)
		}
	}
	return p
}

// IsLiteral reports whether the pattern is one value.
func (p Pattern) IsLiteral() bool { return p.kind == literal }

func (p Pattern) String() string { return p.text }

// Stem returns the longer of the texts that all the values start or end with.
func (p Pattern) Stem() string {
	if len(p.suffix) > len(p.prefix) {
		return p.suffix
	}
	return p.prefix
}

func (p Pattern) equal(other Pattern) bool { return p.kind == other.kind && p.text == other.text }

var wildcards = regexp.MustCompile(`\[[^\]]*\]|[*?]`)

// within tells whether all of the pattern's values match another, none of them, or whether that is not known.
func (p Pattern) within(other Pattern) eval.Truth {
	switch {
	case p.equal(other):
		return eval.Yes
	case !strings.HasPrefix(p.prefix, other.prefix) && !strings.HasPrefix(other.prefix, p.prefix),
		!strings.HasSuffix(p.suffix, other.suffix) && !strings.HasSuffix(other.suffix, p.suffix):
		return eval.No
	case p.kind == literal:
		return other.match(p.text)
	case other.kind == literal:
		return min(p.match(other.text), eval.Maybe)
	case other.kind == glob && !strings.ContainsAny(other.text, "?["):
		// Only a star of the other matches the sign that stands for what varies.
		const varies = "\x00"
		sample := p.prefix + varies
		if p.kind == glob {
			sample = wildcards.ReplaceAllLiteralString(p.text, varies)
		}
		return max(other.match(sample), eval.Maybe)
	}
	return eval.Maybe
}

func (p Pattern) match(value string) eval.Truth {
	matches := value == p.text
	switch {
	case p.kind == glob:
		matches, _ = path.Match(forMatch.Replace(p.text), forMatch.Replace(value))
	case p.kind == expression && p.compiled == nil:
		return eval.Maybe
	case p.kind == expression:
		matches = p.compiled.MatchString(value)
	}
	if matches {
		return eval.Yes
	}
	return eval.No
}

// forMatch spells a glob for [path.Match]. In a fact, a slash is no separator.
var forMatch = strings.NewReplacer("/", "\x01", "[!", "[^")
