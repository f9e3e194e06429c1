package jinja

import (
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// pathFilter applies the filters for the names of files, and for URLs.
func (o operation) pathFilter() (eval.Value, bool) {
	if o.name == "path_join" {
		return o.joinPath()
	}
	if o.subject.Kind != eval.String {
		return eval.Value{}, false
	}
	text, s := o.subject.Text, o.subject.String()
	switch o.name {
	case "basename":
		return eval.NewString(text.From(strings.LastIndexByte(s, '/') + 1)), true
	case "dirname":
		end := strings.LastIndexByte(s, '/') + 1
		known := text.From(end).Known()
		if trimmed := strings.TrimRight(s[:end], "/"); trimmed != "" {
			end = len(trimmed)
		}
		return eval.NewString(text.Slice(0, end)), known
	case "splitext":
		dot := len(s) - len(path.Ext(strings.TrimLeft(s[strings.LastIndexByte(s, '/')+1:], ".")))
		return tuple(o.Span, eval.NewString(text.Slice(0, dot)), eval.NewString(text.From(dot))), text.Known()
	case "normpath":
		return eval.NewString(o.Recase(text, path.Clean)), text.Known() && !strings.HasPrefix(s, "//")
	case "urlsplit":
		return o.splitURL()
	}
	return eval.Value{}, false
}

// joinPath is Python's os.path.join, where an absolute part starts anew.
func (o operation) joinPath() (eval.Value, bool) {
	var joined source.Text
	for i, part := range asItems(o.subject) {
		switch text := o.Format(part); {
		case i > 0 && source.StartsWithHole(text.String()):
			return eval.Value{}, false
		case joined.Len() == 0 || strings.HasPrefix(text.String(), "/"):
			joined = text
		case strings.HasSuffix(joined.String(), "/"):
			joined = o.Concat(joined, text)
		default:
			joined = o.Concat(joined, source.Plain("/"), text)
		}
	}
	return eval.NewString(joined), !o.subject.Missing() && !o.subject.Open()
}

// splitURL returns the part of a URL that the argument names.
func (o operation) splitURL() (eval.Value, bool) {
	at := o.subject.Span()
	o.Reserve(o.subject.Text.Len())
	u, err := url.Parse(o.subject.String())
	if err != nil || u.Host == "" || u.User != nil || !o.subject.Known() {
		return eval.Value{}, false
	}
	if name := o.arg(0, "query").String(); name != "port" {
		part, ok := map[string]string{
			"scheme": u.Scheme, "netloc": u.Host, "hostname": strings.ToLower(u.Hostname()), "path": u.EscapedPath(), "query": u.RawQuery, "fragment": u.EscapedFragment(),
		}[name]
		return eval.NewString(source.Mapped(part, at)), ok
	}
	if port, err := strconv.ParseInt(u.Port(), 10, 64); err == nil {
		return eval.NewInt(port, at), true
	}
	return eval.NewNull(at), true
}
