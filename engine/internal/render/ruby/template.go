package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// IsTemplate reports whether a file is ERB for something other than a page or a program.
func IsTemplate(name string) bool {
	stem, found := strings.CutSuffix(name, ".erb")
	return found && !slices.Contains([]string{".html", ".md", ".markdown", ".xml", ".js", ".css", ".rb", ".py", ".tf"}, path.Ext(stem))
}

// InstalledName returns the name of a template without its suffix.
func InstalledName(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// Alone returns the output of a template for which no resource says where it is installed.
func Alone(name string, text source.Text) template.Output {
	return template.Output{ID: name, Template: name, Name: InstalledName(name), Text: text}
}

// Render returns what a template writes.
func Render(r *eval.Run, language *eval.Language, program eval.Node, s *eval.Scope) source.Text {
	defer func(outer *eval.Language) { r.Language, r.Jump = outer, eval.NoJump }(r.Language)
	r.Language = language
	return r.Capture(func() { r.Eval(program, s) })
}
