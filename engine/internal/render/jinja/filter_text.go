package jinja

import (
	"encoding/base64"
	"regexp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// textFilter applies the string filters that also work on text with holes.
func (o operation) textFilter() (eval.Value, bool) {
	v := o.subject
	switch o.name {
	case "string", "lower", "upper", "trim":
		if v.Kind == eval.Unknown {
			// Returning the unknown value itself is close enough, and a later comparison then still refers to the
			// input.
			return v, true
		}
	}
	var text source.Text
	switch o.name {
	case "string":
		if text = o.Format(v); v.Kind == eval.String {
			return v, true
		}
	case "lower":
		text = o.Recase(o.Format(v), strings.ToLower)
	case "upper":
		text = o.Recase(o.Format(v), strings.ToUpper)
	case "trim":
		return o.strip(true, true), true
	case "replace":
		text = o.Replace(o.Format(v), o.Format(o.arg(0, "old")).String(), o.Format(o.arg(1, "new")).String(), o.count(2, "count", -1))
		if !o.arg(0, "old").Known() || v.Missing() {
			return v, false
		}
	case "indent":
		text = o.indent()
	case "quote", "yaml_squote":
		if text = o.Format(v); o.name != "quote" || text.Len() == 0 || strings.ContainsAny(text.String(), whitespace+"\"'$&|;<>()*?[]{}#~!\\`") {
			text = o.Concat(source.Plain("'"), o.Replace(text, "'", map[bool]string{true: `'"'"'`, false: "''"}[o.name == "quote"], -1), source.Plain("'"))
		}
	case "yaml_dquote":
		text = o.Quote(o.Format(v))
	case "comment":
		text = o.Concat(source.Plain("#\n# "), o.Replace(o.Format(v), "\n", "\n# ", -1), source.Plain("\n#"))
	case "format":
		return percent(o.Run, o.Format(v), o.Positional)
	case "split":
		return o.split()
	case "basename", "dirname":
		return o.pathPart()
	default:
		return o.knownTextFilter()
	}
	return eval.NewString(text), true
}

func (o operation) knownTextFilter() (eval.Value, bool) {
	if o.subject.Kind < eval.Int || o.subject.Kind > eval.String || !o.subject.Known() || !o.knownArguments() {
		return eval.Value{}, false
	}
	s := o.subject.String()
	o.Reserve(len(s))
	switch o.name {
	case "capitalize":
		first := min(1, len(s))
		s = strings.ToUpper(s[:first]) + strings.ToLower(s[first:])
	case "b64encode", "base64_encode":
		s = base64.StdEncoding.EncodeToString([]byte(s))
	case "regex_escape":
		s = regexp.QuoteMeta(s)
	case "ipwrap":
		return o.subject, !strings.Contains(s, ":")
	case "regex_replace", "regex_search":
		return o.regex()
	default:
		return eval.Value{}, false
	}
	return eval.NewString(source.Mapped(s, o.subject.Span())), true
}

func (o operation) pattern() *regexp.Regexp {
	expression := o.arg(0, "pattern")
	if expression.Kind != eval.String {
		return nil
	}
	flags := ""
	if o.flag(len(o.Positional), "ignorecase") {
		flags += "(?i)"
	}
	if o.flag(len(o.Positional), "multiline") {
		flags += "(?m)"
	}
	return o.Pattern(flags + expression.String())
}

func (o operation) regex() (eval.Value, bool) {
	pattern, text := o.pattern(), o.subject.Text
	switch replacement := o.arg(1, "replacement"); {
	case pattern == nil || len(o.Positional) > 2 || strings.Contains(replacement.String(), `\g`):
		return eval.Value{}, false
	case o.name == "regex_replace":
		return eval.NewString(o.Substitute(text, pattern, replacement.Text, o.count(2, "count", -1))), true
	}
	o.Spend(text.Len())
	if match := pattern.FindStringIndex(text.String()); match != nil {
		return eval.NewString(text.Slice(match[0], match[1])), len(o.Positional) == 1
	}
	return eval.NewNull(o.Span), true
}

func (o operation) strip(left, right bool) eval.Value {
	text, characters := o.Format(o.subject), whitespace
	if given := o.arg(0, "chars"); given.Kind == eval.String {
		characters = given.String()
	}
	o.Reserve(text.Len())
	if left {
		text = text.From(text.Len() - len(strings.TrimLeft(text.String(), characters)))
	}
	if right {
		text = text.Slice(0, len(strings.TrimRight(text.String(), characters)))
	}
	return eval.NewString(text)
}

func (o operation) indent() source.Text {
	margin := o.arg(0, "width").String()
	if o.arg(0, "width").Kind != eval.String {
		width := max(o.count(0, "width", 4), 0)
		o.Reserve(width)
		margin = strings.Repeat(" ", width)
	}
	first, blank := o.flag(1, "first") || o.flag(1, "indentfirst"), o.flag(2, "blank")
	var b source.Builder
	for i, line := range o.Split(o.Format(o.subject), "\n").Items() {
		if i > 0 {
			b.WritePlain("\n")
		}
		if i == 0 && first || i > 0 && (blank || line.Text.Len() > 0) {
			o.Append(&b, source.Plain(margin))
		}
		o.Append(&b, line.Text)
	}
	return b.Text()
}

func (o operation) split() (eval.Value, bool) {
	separator := o.arg(0, "sep")
	if o.subject.Kind != eval.String || !o.knownArguments() {
		return eval.Value{}, false
	}
	parts := o.Split(o.subject.Text, separator.String())
	if limit := o.count(1, "maxsplit", -1); 0 <= limit && limit < len(parts.Items()) {
		parts.List.Values[limit] = eval.NewString(o.Join(parts.Items()[limit:], separator.Text))
		parts.List.Values = parts.Items()[:limit+1]
		return parts, separator.Text.Len() > 0
	}
	return parts, true
}

func (o operation) pathPart() (eval.Value, bool) {
	text := o.subject.Text
	slash := strings.LastIndexByte(text.String(), '/')
	base := text.From(slash + 1)
	if o.name == "basename" {
		return eval.NewString(base), o.subject.Kind == eval.String
	}
	if slash == 0 {
		slash++
	}
	return eval.NewString(text.Slice(0, max(slash, 0))), o.subject.Kind == eval.String && base.Known()
}
