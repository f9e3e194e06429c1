package engine

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/engine/internal/present/escape"
	"github.com/kubevet/kubevet/engine/internal/present/excerpt"
	"github.com/kubevet/kubevet/engine/internal/present/secret"
	"github.com/kubevet/kubevet/engine/internal/present/wording"
)

// maxMessage bounds a message that quotes a long value, in bytes.
const maxMessage = 2000

// presenter turns spans and raw text into the public types. All text that
// leaves the engine passes through it, so that none escapes masking.
type presenter struct {
	masker   *secret.Masker
	excerpts *excerpt.Maker
	// twins counts the findings so far that differ only in their place within a file.
	twins        map[string]int
	fingerprints map[string]bool
	// former gives, by a finding's fingerprint, another one that the baseline has it under.
	former    map[string]string
	nodeNames map[model.NodeID]NodeName
}

// newPresenter knows the secrets of a result's files, and of those that the findings lie in.
func (s *setup) newPresenter(raw pipeline.Result, findings []judge.Finding) *presenter {
	var files []*source.File
	if len(findings) > 0 || len(raw.Subjects) > 0 { // a clean run quotes nothing
		files = slices.Concat(raw.Files, raw.Consulted)
	}
	for _, finding := range findings {
		files = append(files, filesOf(finding)...)
	}
	masker := secret.NewMasker(slices.Concat(files, s.vars.Files), s.vars.Values)
	for _, finding := range findings {
		if finding.Rule == judge.SyntaxError {
			masker.Distrust(finding.Span)
		}
	}
	p := &presenter{
		masker: masker, excerpts: excerpt.NewMaker(masker),
		twins: map[string]int{}, fingerprints: map[string]bool{}, nodeNames: map[model.NodeID]NodeName{},
	}
	p.former = p.formerFingerprints(findings, s.baseline)
	return p
}

func spansOf(finding judge.Finding) []source.Span {
	spans := []source.Span{finding.Span}
	for _, note := range finding.Related {
		if !note.Span.IsZero() {
			spans = append(spans, note.Span)
		}
	}
	return spans
}

func filesOf(finding judge.Finding) []*source.File {
	var files []*source.File
	for _, span := range spansOf(finding) {
		if !slices.Contains(files, span.File) {
			files = append(files, span.File)
		}
	}
	return files
}

func (p *presenter) finding(f judge.Finding, fingerprint string) Finding {
	about := spansOf(f)
	finding := Finding{
		Rule: f.Rule, Level: f.Level(), Message: p.message(wording.Message(f), about), Location: p.location(f.Span),
		Component: string(f.Component), KubeVersions: minorNames(f.Minors), Condition: p.message(f.Condition.String(), about), Fingerprint: fingerprint,
	}
	p.nameNodes(&finding, f)
	finding.LineHash = p.excerpts.LineHash(f.Span.File, finding.Location.Line)
	for _, note := range f.Related {
		if !note.Span.IsZero() {
			finding.Related = append(finding.Related, Related{Message: p.message(note.Message, about), Location: p.location(note.Span)})
		}
	}
	return finding
}

func minorNames(minors []catalog.Minor) []string {
	var names []string
	for _, minor := range minors {
		names = append(names, minor.String())
	}
	return names
}

func (p *presenter) location(span source.Span) Location {
	span = excerpt.Trim(span)
	l := Location{Path: span.File.Path}
	l.Line, l.Column = p.excerpts.Position(span.File, span.Start)
	l.EndLine, l.EndColumn = p.excerpts.Position(span.File, span.End)
	l.Snippet.Before, l.Snippet.Text, l.Snippet.After = p.excerpts.Snippet(span)
	return l
}

// text masks and escapes a message about some files.
func (p *presenter) text(message string, about ...*source.File) string {
	return printable(p.masker.Text(source.Display(strings.TrimSpace(message)), about...))
}

// message masks and escapes a message that may quote the text at some places.
func (p *presenter) message(message string, places []source.Span) string {
	return printable(p.masker.Message(source.Display(strings.TrimSpace(message)), places...))
}

// printable escapes a message. A long one loses its middle, since the remedy comes last.
func printable(message string) string {
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage/2]+" ... "+message[len(message)-maxMessage/2:], "")
	}
	return escape.Line(message)
}

func (p *presenter) notices(raw []string) []string {
	notices := make([]string, len(raw))
	for i, notice := range raw {
		notices[i] = p.text(notice)
	}
	return notices
}
