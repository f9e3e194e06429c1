package jinja

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
	case "quote":
		if v.Kind != eval.Null {
			text = o.Format(v)
		}
		unsafe := func(literal string) bool {
			return run(literal, func(c byte) bool { return isWordByte(c) || strings.IndexByte("@%+=:,./-", c) >= 0 }) < len(literal)
		}
		if text.Len() == 0 || slices.ContainsFunc(source.Literals(text.String()), unsafe) {
			text = o.Concat(source.Plain("'"), o.Replace(text, "'", `'"'"'`, -1), source.Plain("'"))
		}
	case "yaml_squote":
		text = o.Concat(source.Plain("'"), o.Replace(o.Format(v), "'", "''", -1), source.Plain("'"))
	case "yaml_dquote":
		text = o.Quote(o.Format(v))
	case "comment":
		return o.comment()
	case "format":
		return percent(o.Run, o.Format(v), o.Positional)
	case "split":
		return o.split()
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
		s = title(s, func(rune) bool { return false })
	case "b64encode", "base64_encode":
		s = base64.StdEncoding.EncodeToString([]byte(s))
	case "title":
		s = title(s, func(c rune) bool { return strings.ContainsRune(whitespace+"-([{<", c) })
	case "b64decode", "base64_decode":
		decoded, err := base64.StdEncoding.DecodeString(s)
		if s = string(decoded); err != nil || !utf8.ValidString(s) || source.HasHole(s) {
			return eval.Value{}, false
		}
	case "hash", "checksum", "md5", "sha1":
		algorithm := o.Or(0, "hashtype", eval.Plain(cmp.Or(map[string]string{"md5": "md5"}[o.name], "sha1")))
		if s = eval.Digest(algorithm.String(), s); s == "" {
			return eval.Value{}, false
		}
	case "ipwrap", "ipaddr", "nthhost":
		return o.addressFilter()
	case "regex_escape":
		return o.escapeRegex()
	case "regex_replace":
		return o.regexReplace()
	case "regex_search":
		return o.regexSearch()
	case "regex_findall":
		return o.regexFindAll()
	default:
		return eval.Value{}, false
	}
	return eval.NewString(source.Mapped(s, o.subject.Span())), true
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
		if o.name == "rsplit" {
			first := len(parts.Items()) - limit - 1
			parts.List.Values[first] = eval.NewString(o.Join(parts.Items()[:first+1], separator.Text))
			parts.List.Values = parts.Items()[first:]
			return parts, separator.Text.Len() > 0 && !parts.Open()
		}
		parts.List.Values[limit] = eval.NewString(o.Join(parts.Items()[limit:], separator.Text))
		parts.List.Values = parts.Items()[:limit+1]
		return parts, separator.Text.Len() > 0
	}
	return parts, true
}

// comment puts a text in a comment of one of Ansible's styles.
func (o operation) comment() (eval.Value, bool) {
	style, ok := map[string]struct{ beginning, decoration, end string }{
		"plain": {decoration: "# "}, "erlang": {decoration: "% "}, "c": {decoration: "// "}, "cblock": {"/*\n", " * ", "\n */"}, "xml": {"<!--\n", " - ", "\n-->"},
	}[o.Or(0, "style", eval.Plain("plain")).String()]
	decoration := o.Or(byName, "decoration", eval.Plain(style.decoration)).String()
	bare := eval.Plain(strings.TrimRight(decoration, whitespace))
	prefix, postfix := o.Or(byName, "prefix", bare).String(), o.Or(byName, "postfix", bare).String()
	if prefix != "" && prefix != "\n" {
		prefix += "\n"
	}
	text := o.Concat(source.Plain(decoration), o.Replace(o.Format(o.subject), "\n", "\n"+decoration, -1))
	text = o.Replace(text, decoration+"\n", bare.String()+"\n", -1)
	return eval.NewString(o.Concat(source.Plain(style.beginning+prefix), text, source.Plain("\n"+postfix+style.end))), ok
}

// title gives each word a capital. A word starts after a character that separates says so of.
func title(s string, separates func(rune) bool) string {
	starts := true
	return strings.Map(func(c rune) rune {
		change := unicode.ToLower
		if starts {
			change = unicode.ToUpper
		}
		starts = separates(c)
		return change(c)
	}, s)
}
