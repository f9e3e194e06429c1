package step

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// replacement is what takes the place of a match.
type replacement []part

// part is a text or, if group is not negative, a reference to what the pattern matched.
type part struct {
	text  source.Text
	group int
}

func textPart(text source.Text) part { return part{text: text, group: -1} }

// escapePart is the character that an escape sequence stands for.
func escapePart(character string, escape source.Text) part {
	return textPart(source.Mapped(character, escape.Span()))
}

func (r replacement) expand(b *source.Builder, text source.Text, m match) {
	for _, p := range r {
		switch {
		case p.group < 0:
			b.Write(p.text)
		case 2*p.group < len(m) && m[2*p.group] >= 0:
			b.Write(text.Slice(m[2*p.group], m[2*p.group+1]))
		}
	}
}

// substitute replaces some matches of a pattern. Those of a loose one become unknown, and the result then has to go through [settle].
func substitute(text source.Text, p *pattern, found []match, with replacement) (source.Text, bool) {
	if p.loose {
		return blurMatches(text, found), true
	}
	var b source.Builder
	at := 0
	for _, m := range found {
		b.Write(text.Slice(at, m[0]))
		if with.expand(&b, text, m); b.Len() > source.MaxFileSize {
			return text, false
		}
		at = m[1]
	}
	b.Write(text.From(at))
	return b.Text(), true
}

// blurMatches makes each line unknown from where a match touches it.
func blurMatches(text source.Text, found []match) source.Text {
	lines, at := linesOf(text), 0
	for i, line := range lines {
		for len(found) > 0 && found[0][1] <= at && found[0][0] < at {
			found = found[1:]
		}
		if len(found) > 0 && found[0][0] < at+line.Len() {
			lines[i] = blur(line, match{max(found[0][0]-at, 0), line.Len()})
		}
		at += line.Len()
	}
	return source.Concat(lines...)
}

// blurChanges makes unknown what a replacement of some matches would change in a line.
func blurChanges(line source.Text, found []match, with replacement) source.Text {
	var stretches []match
	for _, m := range found {
		var b source.Builder
		with.expand(&b, line, m)
		old, changed := line.String()[m[0]:m[1]], b.Text().String()
		if more, adds := strings.CutPrefix(changed, old+"\n"); adds && m[1] == line.Len() {
			return source.Concat(blur(line, stretches...), newline, source.Plain(more[:indentOf(more)]), source.Hole(otherLines, line.Span()))
		}
		stretch, keepsShape := difference(old, changed)
		if !keepsShape {
			return blurLine(line)
		}
		if old != changed {
			stretches = append(stretches, match{m[0] + stretch[0], m[0] + stretch[1]})
		}
	}
	return blur(line, stretches...)
}

// added returns a replacement as [Step.Added] describes it. Whole says that it takes the place of a line, and not of the match.
func (r replacement) added(p *pattern, whole bool) source.Text {
	var b source.Builder
	for i, part := range r {
		if part.group >= 0 {
			b.Write(source.Hole(someValue, part.text.Span()))
			continue
		}
		if i == 0 && !whole && !p.anchored() && !strings.HasPrefix(part.text.String(), "\n") {
			b.Write(source.Hole(someValue, part.text.Slice(0, 0).Span()))
		}
		b.Write(part.text)
	}
	if !whole && p.mayEndInValue() {
		b.Write(source.Hole(someValue, source.Span{}))
	}
	return withoutRepeats(b.Text(), p)
}

// settingName matches the name of a flag or of a field.
var settingName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`--[\w-]+|[\w-]+:`) })

// withoutRepeats takes the source map off the names that a pattern has too. A pattern with a removed flag finds nothing
// on later releases, so then it does so for every name.
func withoutRepeats(text source.Text, p *pattern) source.Text {
	sought, outdated := map[string]bool{}, false
	for word := range strings.FieldsFuncSeq(strings.NewReplacer(`\-`, "-", `\s`, " ").Replace(p.written), func(c rune) bool { return c != '-' && !isWordByte(byte(c)) }) {
		name := strings.TrimLeft(word, "-")
		sought[name], outdated = true, outdated || strings.HasPrefix(word, "--") && isRemovedFlag(name)
	}
	var b source.Builder
	at := 0
	for _, name := range settingName().FindAllStringIndex(text.String(), -1) {
		if written := text.String()[name[0]:name[1]]; outdated || sought[strings.Trim(written, "-:")] {
			b.Write(text.Slice(at, name[0]))
			b.WritePlain(written)
			at = name[1]
		}
	}
	b.Write(text.From(at))
	return b.Text()
}

// isRemovedFlag reports whether a component has had a flag, and none has it in the newest release.
func isRemovedFlag(name string) (removed bool) {
	for _, component := range catalog.Components() {
		if !component.MeasuredFlags {
			continue
		}
		if _, has := catalog.Flags(component.Name, component.Name.Minors().To)[name]; has {
			return false
		}
		removed = removed || len(catalog.FlagHistory(component.Name, name)) > 0
	}
	return removed
}

// soughtKey matches an expression that looks for a key of YAML with nothing after it, and no indentation before.
var soughtKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\^?([A-Za-z][\w-]*):?(\\s\*|\.\*| \*)?\$?$`)
})

// below returns lines that are put after those that a pattern finds. If they are indented, and it looks for a key, that key precedes them.
func below(p *pattern, lines source.Text) source.Text {
	if p == nil || indentOf(lines.String()) == 0 && !strings.HasPrefix(lines.String(), "- ") {
		return lines
	}
	if key := soughtKey().FindStringSubmatch(p.written); key != nil {
		return source.Concat(source.Plain(key[1]+":\n"), terminated(lines), gapLike(lines))
	}
	return lines
}

func isWordByte(c byte) bool { return c == '_' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
