package report

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// IsReport reports whether a file's content is, as a whole, a report that this package writes, in any format.
// A report that someone has added to is not one, since replacing it would lose their work.
func IsReport(content []byte) bool {
	// Git may have changed the line ends of a report that was committed.
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	if json.Valid(content) {
		return isJSONReport(content) || isSARIF(content) || isCodeQuality(content)
	}
	return slices.ContainsFunc(textReports(), func(shape *regexp.Regexp) bool { return shape.Match(content) })
}

// textReports holds a pattern for the whole of each report that is not JSON.
var textReports = sync.OnceValue(func() []*regexp.Regexp {
	const (
		headline = `.+:\d+:\d+: (?:error|warning|note): .*`
		findings = headline + `|  .*|notice: .*|`
		plan     = `From 1\.\d+ to 1\.\d+, for \d+ component.*`
	)
	line := func(patterns ...string) string { return `(?:(?:` + strings.Join(patterns, "|") + `)\n)` }
	lines := func(patterns ...string) string { return line(patterns...) + `*` }
	var shapes []*regexp.Regexp
	for _, shape := range []string{
		// check, as text and as annotations
		lines(findings) + line(`Checked \d+ components? in \d+ files?: .*`) + lines(`--fix .*`),
		line(`::(?:error|warning|notice) (?:file=.*,line=\d+,.*|title=kubevet::.*)`) + `+` + lines(headline),
		// upgrade, as text and as Markdown
		line(`== .* ==`) + lines(findings, `== .* ==`, `[A-Z][a-z, ]+:`, nothingChanges) + line(plan),
		line(`## Upgrade from Kubernetes .*`) + lines(``, plan, `> .*`, `####? .*`, "- \\[ \\] `.*", `  - .*`, nothingChanges),
		// show and rules
		lines(findings, `[a-z-]+ at .+:\d+`) + line(`Found \d+ components?\.`),
		line(`[^\s:]+  +(?:error|warning|note|off|off \(.*\))  .*`) + `+`,
		// explain
		`(?:` + line(`[^\s:]+: .*`) + lines(`.*`) + line(`Level  +(?:error|warning|note)`) + lines(`[A-Z][a-z]+  .*`) + `)` + lines(history...),
		line(history[0]) + line(history[1]) + lines(history...),
	} {
		shapes = append(shapes, regexp.MustCompile(`\A`+shape+`\z`))
	}
	return shapes
})

// history holds the lines of a name's history: its title, a run of minors, and the gap before the next.
var history = []string{`\S+: [A-Za-z].*`, `  \d\.\d+(?:-\d\.\d+)?  .*`, ``}

// isJSONReport knows each command's report by the keys that it always has. A baseline has too few of them.
func isJSONReport(content []byte) bool {
	var keys map[string]json.RawMessage
	if json.Unmarshal(content, &keys) != nil {
		return false
	}
	has := func(names ...string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return keys[name] == nil })
	}
	return has("schemaVersion") && (has("findings", "notices") || has("steps", "notices") ||
		len(keys) == 2 && has("rules") || len(keys) <= 3 && (has("rule") || has("histories")))
}

func isSARIF(content []byte) bool {
	var log struct {
		Runs []struct {
			Tool struct{ Driver struct{ Name string } }
		}
	}
	return json.Unmarshal(content, &log) == nil && len(log.Runs) == 1 && log.Runs[0].Tool.Driver.Name == "kubevet"
}

// isCodeQuality asks for just the keys that kubevet writes, in their order, as the format does not name its tool.
func isCodeQuality(content []byte) bool {
	var issues []qualityIssue
	if json.Unmarshal(content, &issues) != nil {
		return false
	}
	written, err := marshal(issues)
	return err == nil && issues != nil && bytes.Equal(written, content)
}
