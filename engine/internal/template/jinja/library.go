package jinja

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/memo"
	"github.com/kubevet/kubevet/engine/internal/source"
	"github.com/kubevet/kubevet/engine/internal/template"
	"github.com/kubevet/kubevet/engine/internal/template/eval"
)

// Library parses each of a project's templates once. It is safe for concurrent use.
type Library struct {
	Tree    template.Tree
	Options Options
	files   template.Parsed[*Template]
	strings memo.Map[stringKey, *Template]
	worthy  memo.Map[string, bool]
}

type stringKey struct {
	text string
	span source.Span
	bare bool
}

// MayConfigure reports whether a file is worth rendering, by its name or its
// source. One that cannot be read is, so that it is reported.
func (l *Library) MayConfigure(path string) bool {
	return l.worthy.Get(path, func() bool {
		file, err := l.Tree.Read(path)
		return err != nil || template.NamesComponent(InstalledName(path)) || template.MayConfigure(file.Content)
	})
}

// File returns a file's template. If it cannot, it tells the run why, and returns nil.
func (l *Library) File(r *eval.Run, path string) *Template {
	r.Read(path)
	t, fault := l.files.Get(l.Tree, path, func(text source.Text) (*Template, *source.Error) {
		body, options, fault := header(text, l.Options)
		if fault != nil {
			return nil, fault
		}
		return Parse(body, options)
	})
	if fault != nil {
		r.Skip(template.Unreadable("template", "Jinja", fault))
	}
	return t
}

// OwnDelimiters is why a template that replaces {{ or {% is not read.
const OwnDelimiters = "it has delimiters of its own"

// header applies a first line such as "#jinja2: trim_blocks: False", and cuts it off.
func header(text source.Text, options Options) (source.Text, Options, *source.Error) {
	line, rest, _ := text.Cut("\n")
	settings, found := strings.CutPrefix(line.String(), "#jinja2:")
	if !found {
		return text, options, nil
	}
	if strings.Contains(settings, "_start_string") {
		return text, options, &source.Error{Span: line.Span(), Message: OwnDelimiters}
	}
	for setting := range strings.SplitSeq(settings, ",") {
		name, value, _ := strings.Cut(setting, ":")
		on := strings.Contains(strings.ToLower(value), "true")
		switch strings.Trim(name, ` "'{`) {
		case "trim_blocks":
			options.TrimBlocks = on
		case "lstrip_blocks":
			options.StripBlocks = on
		}
	}
	return rest, options, nil
}

// Expand returns the value of a string that may hold tags. It is unknown if the string does not parse.
func (l *Library) Expand(r *eval.Run, s *eval.Scope, text source.Text) eval.Value {
	if !HasTags(text.String()) {
		return eval.NewString(text)
	}
	return l.value(r, s, text, false)
}

// Condition returns the value of a bare expression.
func (l *Library) Condition(r *eval.Run, s *eval.Scope, text source.Text) eval.Value {
	return Needed(r, l.value(r, s, text, !HasTags(text.String())))
}

func (l *Library) value(r *eval.Run, s *eval.Scope, text source.Text, bare bool) eval.Value {
	r.Reserve(text.Len())
	t := l.strings.Get(stringKey{text.String(), text.Span(), bare}, func() *Template {
		whole := text
		if bare {
			whole = source.Concat(source.Plain("{{ "), text, source.Plain(" }}"))
		}
		t, _ := Parse(whole, l.Options)
		return t
	})
	if t == nil {
		return r.Eval(eval.Unsupported{Text: text}, s)
	}
	return t.Value(r, s)
}

// InstalledName returns the name of a template without its suffix.
func InstalledName(path string) string {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for _, suffix := range []string{".j2", ".jinja", ".jinja2"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// HasSuffix reports whether a file's name says that it is a Jinja template.
func HasSuffix(path string) bool {
	return strings.HasSuffix(path, ".j2") || strings.HasSuffix(path, ".jinja") || strings.HasSuffix(path, ".jinja2")
}
