package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/present/escape"
)

// versioned starts every JSON report. Within a version, keys are only added.
type versioned struct {
	SchemaVersion int `json:"schemaVersion"`
}

var currentSchema = versioned{SchemaVersion: 1}

func writeResult(w io.Writer, result *engine.Result, o Options) error {
	shown := *result
	shown.Findings = o.withPaths(result.Findings)
	return writeJSON(w, struct {
		versioned
		engine.Result
	}{currentSchema, shown})
}

// withPaths copies findings, with the paths to show.
func (o Options) withPaths(findings []engine.Finding) []engine.Finding {
	shown := make([]engine.Finding, len(findings))
	for i, f := range findings {
		f.Location.Path, f.Related = o.path(f.Location.Path), slices.Clone(f.Related)
		for r := range f.Related {
			f.Related[r].Location.Path = o.path(f.Related[r].Location.Path)
		}
		f.Fix = o.remedyWithPaths(f.Fix)
		shown[i] = f
	}
	return shown
}

func writeJSON(w io.Writer, value any) error {
	data, err := marshal(value)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// marshal also escapes what JSON allows in a string, and a terminal or a CI log would act on.
func marshal(value any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	text, done := buffer.String(), 0
	buffer.Reset()
	for at, r := range text {
		if r != '\n' && escape.Active(r) || escape.OpensCommand(text, at) {
			buffer.WriteString(text[done:at])
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&buffer, `\u%04x`, unit)
			}
			done = at + utf8.RuneLen(r)
		}
	}
	buffer.WriteString(text[done:])
	return buffer.Bytes(), nil
}
