package pipeline

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// tally is what a part of a run has found. Its lists may have repeats.
type tally struct {
	// consulted are the files that templates took values or text from.
	consulted []string

	findings   []found
	files      []string
	named      []*model.File
	components int
	subjects   []Subject
	stated     []catalog.Minor
	notices    []string
	panicked   bool
}

func (t *tally) add(other tally) {
	t.findings = append(t.findings, other.findings...)
	t.files = append(t.files, other.files...)
	t.consulted = append(t.consulted, other.consulted...)
	t.named = append(t.named, other.named...)
	t.components += other.components
	t.subjects = append(t.subjects, other.subjects...)
	t.stated = append(t.stated, other.stated...)
	t.notices = append(t.notices, other.notices...)
	t.panicked = t.panicked || other.panicked
}

func (t *tally) report(finding Finding) { t.findings = append(t.findings, found{Finding: finding}) }

// unchecked reports a file that is past a limit, or on which kubevet failed. It fails the run.
func (t *tally) unchecked(span source.Span, reason string) {
	t.report(Finding{Rule: UncheckedFile, Level: rules.Error, Span: span, Message: "This file was not checked: " + sentenceEnd(reason)})
}

// guard, when deferred, turns a panic into a finding, so that the rest of the tree is still checked.
func (t *tally) guard(span source.Span) {
	if cause := recover(); cause != nil {
		t.unchecked(span, fmt.Sprintf("kubevet failed on it, which is a bug (%v)", cause))
		t.panicked = true
	}
}

// found is a finding whose message is not yet whole.
type found struct {
	Finding
	// subject is the component that it is about, if any.
	subject *effective.Component
	// repeat tells apart the findings of one evaluation that are otherwise identical.
	repeat int
	// ranged says that the message must name the minors.
	ranged bool
	// inferred says that it rests on facts of the catalog that were not measured.
	inferred bool
	// goneBy is the minor before which the name that it is about may have existed.
	goneBy catalog.Minor
	// derived says that its place is a field from which kubeadm generates the blamed setting.
	derived bool
	// reservation says why an error became a warning.
	reservation string
}

// doubt lowers an error to a warning, for a reason. That a file was not checked is never in doubt.
func (f *found) doubt(reason string) {
	if f.Level == rules.Error && f.Rule != UncheckedFile {
		f.Level, f.reservation = rules.Warning, reason
	}
}

// identity is the same for one fault on every minor, and in every variant of a template.
type identity struct {
	rule, path, settings string
	start, end, repeat   int
	component            catalog.Component
}

func (f *found) identity() identity {
	return identity{
		rule: f.Rule, path: f.Span.File.Path, settings: strings.Join(f.Settings, " "),
		start: f.Span.Start, end: f.Span.End, repeat: f.repeat, component: f.Component,
	}
}

// sentence makes a sentence of an error's text.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return sentenceEnd(string(unicode.ToUpper(first)) + text[size:])
}

func sentenceEnd(text string) string { return strings.TrimSuffix(source.Display(text), ".") + "." }
