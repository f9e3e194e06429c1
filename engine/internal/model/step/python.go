package step

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// python compiles an expression of Python's re, with the flags m and s if they are given.
func python(written, flags string) *pattern {
	t := pythonTranslator{rest: written, multiline: strings.Contains(flags, "m") || hasMultilineFlag(written), whole: flags == "s"}
	translated := t.translate()
	if flags != "" {
		translated = "(?" + flags + ")" + translated
	}
	p := compile(written, translated, t.loose)
	if !p.loose {
		p.again, _ = regexp.Compile(`\A(?s:.)(?:` + translated + ")") // it is nil only if the expression is past a limit
	}
	return p
}

func hasMultilineFlag(written string) bool {
	flags, _, _ := strings.Cut(written, ")")
	return strings.HasPrefix(flags, "(?") && strings.Trim(flags[2:], "aimsx") == "" && strings.Contains(flags, "m")
}

type pythonTranslator struct {
	rest      string
	multiline bool
	// whole says that the expression is run on many lines, and not on one.
	whole bool
	loose bool
}

func (t *pythonTranslator) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *pythonTranslator) next() string {
	one := t.rest[:min(1, len(t.rest))]
	t.rest = t.rest[len(one):]
	return one
}

func (t *pythonTranslator) translate() string {
	var b strings.Builder
	for t.rest != "" {
		b.WriteString(t.item())
	}
	return b.String()
}

func (t *pythonTranslator) item() string {
	switch {
	case t.take(`\Z`):
		return `\z`
	case t.take(`\`):
		escaped := t.next()
		if escaped != "" && escaped != "0" && isDigit(escaped[0]) {
			t.loose = true
			return "(?:.*)"
		}
		return `\` + escaped
	case t.take("["):
		return t.class()
	case t.take("{,"):
		return "{0,"
	case t.take("(?=") || t.take("(?!") || t.take("(?<=") || t.take("(?<!"):
		t.skipGroup()
		t.loose = true
		return "(?:)"
	case t.take("(?P="):
		t.skipGroup()
		t.loose = true
		return "(?:.*)"
	case !t.multiline && t.take("$"):
		if t.whole {
			return `\n?\z`
		}
		return "(?m:$)"
	}
	return t.next()
}

// class translates what follows a [. Python knows no named classes, so a [ inside is a character.
func (t *pythonTranslator) class() string {
	var class strings.Builder
	if class.WriteString("["); t.take("^") {
		class.WriteString("^")
	}
	for first := true; t.rest != "" && (first || t.rest[0] != ']'); first = false {
		switch c := t.next(); c {
		case `\`:
			class.WriteString(c + t.next())
		case "[", "]":
			class.WriteString(`\` + c)
		default:
			class.WriteString(c)
		}
	}
	return class.String() + t.next()
}

func (t *pythonTranslator) skipGroup() {
	for depth := 1; depth > 0 && t.rest != ""; {
		switch t.next() {
		case `\`:
			t.next()
		case "[":
			t.class()
		case "(":
			depth++
		case ")":
			depth--
		}
	}
}

// pythonReplacement reads the template of re.sub. It reports false for one that Python refuses or that is not followed.
func pythonReplacement(template source.Text, p *pattern) (r replacement, ok bool) {
	for {
		at := strings.IndexByte(template.String(), '\\')
		if at < 0 {
			return append(r, textPart(template)), true
		}
		if at > 0 {
			r = append(r, textPart(template.Slice(0, at)))
		}
		template = template.From(at)
		escape, length := pythonEscape(template, p)
		if length == 0 || escape.group > p.re.NumSubexp() && !p.loose {
			return r, false
		}
		r, template = append(r, escape), template.From(length)
	}
}

// pythonEscape reads the escape sequence that a template starts with. Its length is 0 if there is none.
func pythonEscape(template source.Text, p *pattern) (escape part, length int) {
	s := template.String()
	if len(s) < 2 {
		return part{}, 0
	}
	digits := len(s) - 1 - len(strings.TrimLeft(s[1:], "0123456789"))
	switch known := strings.IndexByte(`abfnrtv\`, s[1]); {
	case known >= 0:
		return escapePart("\a\b\f\n\r\t\v\\"[known:known+1], template.Slice(0, 2)), 2
	case strings.HasPrefix(s, `\g<`):
		name, _, closed := strings.Cut(s[len(`\g<`):], ">")
		group, err := strconv.Atoi(name)
		if err != nil {
			group = p.re.SubexpIndex(name)
		}
		if length = len(`\g<>`) + len(name); closed && group >= 0 {
			return part{text: template.Slice(0, length), group: group}, length
		}
	case (digits == 1 || digits == 2) && s[1] != '0':
		group, _ := strconv.Atoi(s[1 : 1+digits]) // they are digits
		return part{text: template.Slice(0, 1+digits), group: group}, 1 + digits
	case !isWordByte(s[1]):
		return textPart(template.Slice(0, 1)), 1
	}
	return part{}, 0
}
