package jinja

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// Library parses each of a project's templates once. It is safe for concurrent use.
type Library struct {
	Tree    template.Tree
	Options Options
	// Foreign says that the project is for a tool with another syntax, so nothing in it is a fault.
	Foreign bool
	files   template.Parsed[*Template]
	strings memo.Map[stringKey, parsedString]
	worthy  memo.Map[string, bool]
}

type parsedString struct {
	template *Template
	fault    *source.Error
}

type stringKey struct {
	text string
	span source.Span
	bare bool
}

// MayConfigure reports whether a file is worth rendering, by its name or its source. It is true for a file that cannot
// be read, so that the failure gets reported.
func (l *Library) MayConfigure(name string) bool {
	return l.worthy.Get(name, func() bool {
		file, err := l.Tree.Read(name)
		return err != nil || l.Tree.Signs().NamesComponent(InstalledName(name)) || l.Tree.Signs().MayConfigure(file.Content)
	})
}

// File returns a file's template. If it cannot, it tells the run why, and returns nil.
func (l *Library) File(r *eval.Run, name string) *Template {
	if l.Foreign {
		return l.Perhaps(r, name)
	}
	t, fault := l.parse(r, name)
	if fault != nil {
		r.Skip(template.Unreadable("template", "Jinja", fault))
	}
	return t
}

func (l *Library) parse(r *eval.Run, name string) (*Template, *source.Error) {
	r.Read(name)
	return l.files.Get(l.Tree, name, func(text source.Text) (*Template, *source.Error) { return Parse(header(text, l.Options)) })
}

// Lone is File for a template that no known task or state renders. Some other program may render it with another
// syntax, so a parse error counts as a fault only if the file shows no sign of such a syntax.
func (l *Library) Lone(r *eval.Run, name string) *Template {
	if file, fault := template.Read(l.Tree, name); fault != nil || !HasForeignSyntax(file.Content) {
		return l.File(r, name)
	}
	return l.Perhaps(r, name)
}

// HasForeignSyntax reports whether a text looks like a template in another language.
func HasForeignSyntax(s string) bool { return foreignSyntax().MatchString(s) }

// foreignSyntax matches the actions of Go templates, the sections of Mustache,
// and the delimiters that commonly replace Jinja's where those are in the way.
var foreignSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{-?\s*(\(?[.$#/^]|(if|range|with|define|template|include|end)\b)|\{\{[^}'"]*\s\.[A-Za-z]|[#<\[]%|#\{`)
})

// Perhaps is File for a template that may never be rendered, so a parse error in it is not a certain fault.
func (l *Library) Perhaps(r *eval.Run, name string) *Template {
	t, fault := l.parse(r, name)
	if fault != nil {
		r.Skip(template.Doubtful(template.Unreadable("template", "Jinja", fault)))
	}
	return t
}

// Condition returns the value of a bare expression. If it does not parse, that is reported, and its value is unknown.
func (l *Library) Condition(r *eval.Run, s *eval.Scope, text source.Text) eval.Value {
	bare := !HasTags(text.String())
	t := l.inline(r, text, bare)
	if t == nil {
		return r.Eval(eval.Unsupported{Text: text}, s)
	}
	return Needed(r, t.value(r, s))
}

func asTag(expression source.Text) source.Text {
	return source.Concat(source.Mapped("{{ ", expression.Span()), expression, source.Mapped(" }}", expression.Span()))
}

// inline returns the template in a string, or that of a bare expression. If it cannot, it tells the run why, and returns nil.
func (l *Library) inline(r *eval.Run, text source.Text, bare bool) *Template {
	r.Reserve(text.Len())
	parsed := l.strings.Get(stringKey{text.String(), text.Span(), bare}, func() (parsed parsedString) {
		whole, options := text, l.Options
		if options.rawStrings = !bare; bare {
			whole = asTag(text)
		}
		parsed.template, parsed.fault = Parse(header(whole, options))
		return parsed
	})
	if parsed.fault == nil {
		return parsed.template
	}
	reason := template.Unreadable("value", "Jinja", parsed.fault)
	// The fault is not certain in two cases. A value in another syntax is meant for another program, and Ansible
	// evaluates only the members of a map that are used. And Ansible removes the escapes from name="value" before Jinja
	// sees them.
	if s := text.String(); HasForeignSyntax(s) || strings.Contains(s, `\"`) || strings.Contains(s, `\'`) {
		reason = template.Doubtful(reason)
	}
	if !l.Foreign && !reason.Span.IsZero() && text.Len() > 0 {
		r.Skip(reason)
	}
	return nil
}

// InstalledName returns the name of a template without its suffix.
func InstalledName(name string) string {
	if name = path.Base(name); HasSuffix(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// HasSuffix reports whether a file's name says that it is a Jinja template.
func HasSuffix(name string) bool {
	return slices.Contains([]string{".j2", ".jinja", ".jinja2"}, strings.ToLower(path.Ext(name)))
}
