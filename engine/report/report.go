// Package report writes the engine's results for people and for other programs.
// In every format, text that comes from a checked file stays text.
package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/present/escape"
)

// Format is a kind of report.
type Format string

// The formats. Findings can be written in all of them, and everything else in Text and JSON.
const (
	Text   Format = "text"
	JSON   Format = "json"
	SARIF  Format = "sarif"  // SARIF 2.1.0, as GitHub code scanning takes it
	GitHub Format = "github" // annotations for GitHub Actions
	GitLab Format = "gitlab" // a GitLab code quality report
)

// Options says how to write a report.
type Options struct {
	Format Format
	// Color adds terminal colours to Text.
	Color bool
	// Path, if set, turns a path below the root into the one to show.
	Path func(string) string
	// Version is kubevet's own, for SARIF.
	Version string
}

func (o Options) path(name string) string {
	if o.Path == nil {
		return name
	}
	return o.Path(name)
}

func (o Options) unsupported() error { return fmt.Errorf("this report has no format %q", o.Format) }

// Findings writes the result of a check.
func Findings(w io.Writer, result *engine.Result, o Options) error {
	switch o.Format {
	case Text:
		p := newPrinter(w, o)
		p.findings(result.Findings)
		p.summary(result)
		return p.Flush()
	case JSON:
		return writeResult(w, result, o)
	case SARIF:
		return writeSARIF(w, result, o)
	case GitHub:
		return writeAnnotations(w, result, o)
	case GitLab:
		return writeCodeQuality(w, result, o)
	}
	return o.unsupported()
}

// Summary writes the lines that end a Text report: the notices and the counts.
// It is for when the findings go elsewhere.
func Summary(w io.Writer, result *engine.Result, o Options) error {
	p := newPrinter(w, o)
	p.summary(result)
	return p.Flush()
}

// SARIFNotice writes a line if a result has more findings than GitHub code
// scanning takes. The SARIF report says the same in a notification.
func SARIFNotice(w io.Writer, result *engine.Result) {
	for _, notice := range sarifLimitNotice(len(result.Findings), min(len(result.Findings), maxResults)) {
		fmt.Fprintln(w, "notice:", notice)
	}
}

// Error writes why kubevet could not run. The message may quote a checked file.
func Error(w io.Writer, err error) {
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(w, "kubevet:", escape.Line(strings.TrimRight(line, "\n")))
	}
}
