package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules"
)

// product is a template's output with the fragments in it.
type product struct {
	template.Output
	set model.Set
}

func produce(output template.Output) *product {
	place := model.Place{Path: output.Template, Name: output.Name, Machine: output.Machine, Install: output.Install, Component: output.Component}
	p := &product{Output: output, set: all.FrontEnds().Rendered(place, output.Text)}
	for _, file := range p.set.Files {
		if file.Broken != nil {
			file.Broken = p.atPaste(p.despiteHoles(file))
		}
	}
	return p
}

// despiteHoles returns a file's syntax error. One that lies near a hole is in
// doubt, as a hole may hold anything; but a hole after a key is nearly always a
// scalar, so the error counts, under that condition, if it stays with a word there.
func (p *product) despiteHoles(file *model.File) source.Error {
	if file.Broken.IsFault() || file.Embedded || file.Text.Known() {
		return *file.Broken
	}
	_, err := yaml.Parse(source.FillInline(file.Text, "x"))
	if err == nil || !err.IsFault() {
		return *file.Broken
	}
	p.Condition = append(slices.Clip(p.Condition), template.Branch{Condition: "the unknown values near it are scalars", Span: p.atPaste(*err).Span})
	return *err
}

// atPaste moves a syntax error in a value to the template's line that pastes
// the value. The value is sound in its own file, and the line has to quote it.
func (p *product) atPaste(err source.Error) *source.Error {
	if err.Span.IsZero() || err.Span.File.Path == p.Template {
		return &err
	}
	for _, line := range p.Text.Split("\n") {
		line = line.TrimSpace()
		start := line.Slice(0, min(1, line.Len())).Span()
		if !start.IsZero() && start.File.Path == p.Template && holdsPlace(line, err.Span) {
			number, _ := err.Span.File.Position(err.Span.Start)
			err.Message = fmt.Sprintf("%s, once the value from %s:%d is pasted into this line", strings.TrimSuffix(err.Message, "."), err.Span.File.Path, number)
			number, _ = start.File.Position(start.Start)
			err.Span = start
			err.Span.End = max(start.End, start.File.Line(number).End)
			break
		}
	}
	return &err
}

// holdsPlace reports whether any byte of a text comes from where a span starts.
func holdsPlace(text source.Text, place source.Span) bool {
	for i := range text.Len() {
		if span := text.Slice(i, i+1).Span(); span.File == place.File && span.Start <= place.Start && place.Start <= span.End {
			return true
		}
	}
	return false
}

// hazards returns a warning for each hazard in a component's own document.
func (p *product) hazards() (findings []found) {
	if slices.ContainsFunc(p.set.Files, func(file *model.File) bool { return file.Ours }) {
		for _, hazard := range p.Hazards {
			findings = append(findings, found{Finding: Finding{
				Rule: SyntaxError, Level: rules.Warning, Span: hazard.Span, Message: sentence(hazard.Message), Condition: hazard.Condition,
			}})
		}
	}
	return findings
}

func (p *product) hasFormat(formats ...model.Format) bool {
	return slices.ContainsFunc(p.set.Files, func(file *model.File) bool { return slices.Contains(formats, file.Format) })
}

// launches reports whether the product takes part in starting the components of its machine.
func (p *product) launches() bool {
	return len(p.set.Launches) > 0 || p.hasFormat(model.Unit, model.Env, model.Flags)
}
