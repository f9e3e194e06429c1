package report

import (
	"io"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/rules"
)

type qualityIssue struct {
	Description string          `json:"description"`
	CheckName   string          `json:"check_name"`
	Fingerprint string          `json:"fingerprint"`
	Severity    string          `json:"severity"`
	Location    qualityLocation `json:"location"`
}

type qualityLocation struct {
	Path  string       `json:"path"`
	Lines qualityLines `json:"lines"`
}

type qualityLines struct {
	Begin int `json:"begin"`
	End   int `json:"end"`
}

func writeCodeQuality(w io.Writer, result *engine.Result, o Options) error {
	severities := map[rules.Level]string{rules.Error: "critical", rules.Warning: "minor", rules.Note: "info"}
	issues := make([]qualityIssue, len(result.Findings))
	for i, f := range result.Findings {
		issues[i] = qualityIssue{
			Description: withoutLinks(f.Message), CheckName: f.Rule, Fingerprint: f.Fingerprint, Severity: severities[f.Level],
			Location: qualityLocation{Path: o.path(f.Location.Path), Lines: qualityLines{Begin: f.Location.Line, End: f.Location.EndLine}},
		}
	}
	return writeJSON(w, issues)
}
