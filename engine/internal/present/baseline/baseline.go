// Package baseline stores the findings that a repository already has, so that
// only new ones are reported.
package baseline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/rules"
)

const schemaVersion = 1

// Entry is an accepted finding. Its fingerprint and level say what it accepts, and its root and
// path say which run may drop it. The rest is for the people who review the file.
type Entry struct {
	// Root is the folder that Path starts at, if that lies below the baseline's own.
	Root        string      `json:"root,omitempty"`
	Path        string      `json:"path"`
	Rule        string      `json:"rule"`
	Level       rules.Level `json:"level"`
	Message     string      `json:"message"`
	Fingerprint string      `json:"fingerprint"`
}

type document struct {
	SchemaVersion int     `json:"schemaVersion"`
	Findings      []Entry `json:"findings"`
}

// Baseline holds the level at which each fingerprint was accepted.
type Baseline map[string]rules.Level

// Parse reads a baseline file.
func Parse(content string) ([]Entry, error) {
	var doc document
	err := json.Unmarshal([]byte(content), &doc)
	syntax, _ := errors.AsType[*json.SyntaxError](err)
	switch {
	case doc.SchemaVersion > schemaVersion:
		return nil, fmt.Errorf("the baseline has schemaVersion %d, which needs a newer kubevet", doc.SchemaVersion)
	case syntax != nil:
		line := strings.Count(content[:max(syntax.Offset-1, 0)], "\n") + 1
		return nil, fmt.Errorf("not a baseline: line %d is not JSON: %w", line, err)
	case err != nil:
		return nil, fmt.Errorf("not a baseline: %w", err)
	case doc.SchemaVersion != schemaVersion:
		return nil, errors.New("not a baseline: it has no schemaVersion")
	}
	return doc.Findings, nil
}

// Is reports whether a file is a baseline and nothing more. A JSON report also parses as a baseline, but has further
// keys.
func Is(content string) bool {
	var keys map[string]json.RawMessage
	_, err := Parse(content)
	return err == nil && json.Unmarshal([]byte(content), &keys) == nil && len(keys) == 2 && keys["findings"] != nil
}

// New returns the baseline that accepts some entries.
func New(entries []Entry) Baseline {
	accepted := make(Baseline, len(entries))
	for _, entry := range entries {
		accepted[entry.Fingerprint] = max(accepted[entry.Fingerprint], entry.Level)
	}
	return accepted
}

// Accepts reports whether the baseline has a finding, at this level or a higher one.
func (b Baseline) Accepts(fingerprint string, level rules.Level) bool { return level <= b[fingerprint] }

// Marshal writes a baseline file, in an order that moving lines does not change.
// Of several entries for one finding, it keeps the gravest.
func Marshal(entries []Entry) ([]byte, error) {
	byFinding := func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Root, b.Root), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Fingerprint, b.Fingerprint))
	}
	sorted := append([]Entry{}, entries...)
	slices.SortFunc(sorted, func(a, b Entry) int {
		return cmp.Or(byFinding(a, b), cmp.Compare(b.Level, a.Level), cmp.Compare(a.Message, b.Message))
	})
	sorted = slices.CompactFunc(sorted, func(a, b Entry) bool { return byFinding(a, b) == 0 })
	data, err := json.MarshalIndent(document{SchemaVersion: schemaVersion, Findings: sorted}, "", "  ")
	return append(data, '\n'), err
}
