package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules"
)

// rendered is a template's output, with what the front ends found in it.
type rendered struct {
	template.Output
	contents model.Set
	// serial tells apart the outputs of a rendering's variants.
	serial int64
}

func newRendered(output template.Output, contents model.Set) *rendered {
	f := &rendered{Output: output, contents: contents}
	for _, file := range contents.Files {
		if file.Broken != nil {
			file.Broken = f.atPaste(f.despiteHoles(file))
		}
	}
	return f
}

// despiteHoles returns a file's syntax error. One that lies near a hole is not certain, as a hole may hold
// anything. But a hole after a key is nearly always a scalar. So the file is parsed again with a
// word in each such hole, and if it still fails, the error holds under the condition that they are scalars.
func (f *rendered) despiteHoles(file *model.File) source.Error {
	if file.Broken.IsFault() || file.Embedded || file.Text.Known() {
		return *file.Broken
	}
	_, err := yaml.Parse(source.FillInline(file.Text, "x"))
	if err == nil || !err.IsFault() {
		return *file.Broken
	}
	f.Branches = append(slices.Clip(f.Branches), template.Branch{Condition: model.Condition{{Subject: "the unknown values near it", Relation: "are scalars"}}, Span: f.atPaste(*err).Span})
	return *err
}

// atPaste moves a syntax error in a value to the template's line that pastes
// the value. The value is sound in its own file, and the line has to quote it.
func (f *rendered) atPaste(err source.Error) *source.Error {
	if err.Span.IsZero() || err.Span.File.Path == f.Template {
		return &err
	}
	for _, line := range f.Text.Split("\n") {
		line = line.TrimSpace()
		start := line.Slice(0, min(1, line.Len())).Span()
		if !start.IsZero() && start.File.Path == f.Template && holdsPlace(line, err.Span) {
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
func (f *rendered) hazards() (findings []judge.Finding) {
	if slices.ContainsFunc(f.contents.Files, func(file *model.File) bool { return file.Ours }) {
		for _, hazard := range f.Hazards {
			finding := judge.Malformed(hazard.Span, rules.Warning, hazard.Message)
			finding.HoldsWhen(hazard.Condition)
			findings = append(findings, finding)
		}
	}
	return findings
}

func (f *rendered) hasFormat(formats ...model.Format) bool {
	return slices.ContainsFunc(f.contents.Files, func(file *model.File) bool { return slices.Contains(formats, file.Format) })
}

// startsComponents reports whether the output takes part in starting the components of its machine.
func (f *rendered) startsComponents() bool {
	return len(f.contents.Launches) > 0 || f.hasFormat(model.Unit, model.Env, model.Flags)
}
