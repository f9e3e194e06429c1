package report

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/present/escape"
	"github.com/kubevet/kubevet/rules"
)

// The limits of GitHub code scanning.
const (
	maxResults     = 25_000
	maxResultsKept = 5_000
	maxGzipBytes   = 10_000_000
	maxRelated     = 99
	maxTags        = 10
	maxDescription = 1024
)

func writeSARIF(w io.Writer, result *engine.Result, o Options) error {
	for limit := maxResults; ; limit = min(limit, len(result.Findings)) / 2 {
		data, err := marshalLean(sarifLog(result, o, limit))
		if err != nil {
			return err
		}
		if limit == 0 || fitsUpload(data) {
			_, err = w.Write(data)
			return err
		}
	}
}

// marshalLean leaves out the nulls, empty lists and -1s that the library writes
// for every unused property. They would double the size of an upload.
func marshalLean(log *sarif.Report) ([]byte, error) {
	// With its methods, the report would draw text/template into the binary, and the linker would then keep every method of every type.
	type withoutMethods sarif.Report
	data, err := json.Marshal((*withoutMethods)(log))
	if err != nil {
		return nil, err
	}
	var tree map[string]any
	if err := json.Unmarshal(data, &tree); err != nil {
		return nil, err
	}
	prune(tree)
	return marshal(tree)
}

func prune(node any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			prune(item)
		}
	case map[string]any:
		for key, value := range node {
			// An empty list of results says that the run found nothing, and no list that it failed.
			if list, isList := value.([]any); isList && len(list) == 0 && key != "results" || value == nil || value == -1.0 {
				delete(node, key)
			}
			prune(value)
		}
	}
}

func fitsUpload(data []byte) bool {
	if len(data) <= maxGzipBytes {
		return true
	}
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := zipper.Write(data)
	return errors.Join(err, zipper.Close()) == nil && zipped.Len() <= maxGzipBytes
}

func sarifLimitNotice(found, written int) []string {
	switch {
	case written < found:
		return []string{fmt.Sprintf("The SARIF report was cut to the gravest %d of %d findings, to stay within GitHub's limits.", written, found)}
	case written > maxResultsKept:
		return []string{fmt.Sprintf("GitHub code scanning shows only the gravest %d of the %d findings in the SARIF report.", maxResultsKept, found)}
	}
	return nil
}

func sarifLog(result *engine.Result, o Options, limit int) *sarif.Report {
	findings := result.Findings
	if len(findings) > limit {
		findings = gravestFirst(findings)[:limit]
	}
	driver := sarif.NewToolComponent().WithName("kubevet").WithVersion(cmp.Or(strings.TrimPrefix(o.Version, "v"), "0.0.0"))
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(driver)).WithColumnKind("unicodeCodePoints")
	run.Properties = sarif.NewPropertyBag().Add("summary", result.Summary)
	run.AddInvocation(sarifInvocation(result, len(findings)))
	indexes := map[string]int{}
	for i, rule := range result.Rules {
		indexes[rule.ID] = i
		driver.AddRule(sarifRule(rule))
	}
	taken := map[[3]string]bool{}
	for _, f := range o.withPaths(findings) {
		// GitHub takes findings of one rule and one line hash for the same alert.
		key := [3]string{f.Rule, f.Location.Path, f.LineHash}
		if taken[key] {
			f.LineHash = f.Fingerprint + ":1"
		}
		taken[key] = true
		run.AddResult(sarifResult(f).WithRuleIndex(indexes[f.Rule]))
	}
	return sarif.NewReport().AddRun(run)
}

func sarifInvocation(result *engine.Result, written int) *sarif.Invocation {
	invocation := sarif.NewInvocation().WithExecutionSuccessful(!result.Crashed)
	notify := func(level rules.Level, notices []string) {
		for _, notice := range notices {
			invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel(level.String()).WithMessage(sarifMessage(withoutLinks(notice))))
		}
	}
	notify(rules.Note, result.Notices)
	notify(rules.Warning, sarifLimitNotice(len(result.Findings), written))
	return invocation
}

func sarifRule(rule engine.Rule) *sarif.ReportingDescriptor {
	text := func(s string) *sarif.MultiformatMessageString {
		return sarif.NewMultiformatMessageString().WithText(doubleBraces(s))
	}
	description := strings.TrimSpace(rule.Description)
	paragraph, _, _ := strings.Cut(description, "\n\n")
	properties := sarif.NewPropertyBag().Add("precision", "high")
	properties.Add("problem.severity", strings.Replace(rule.Level.String(), "note", "recommendation", 1))
	tags := slices.Concat(rule.Tags, rule.Components)
	if rule.SecuritySeverity != "" {
		properties.Add("security-severity", rule.SecuritySeverity)
		tags = slices.Insert(tags, 0, "security")
	}
	for _, tag := range tags {
		if len(properties.Tags) < maxTags && !slices.Contains(properties.Tags, tag) {
			properties.AddTag(tag)
		}
	}
	return sarif.NewRule(rule.ID).
		WithShortDescription(limited(text(rule.Title))).
		WithFullDescription(limited(text(strings.Join(strings.Fields(paragraph), " ")))).
		WithHelp(text(description).WithMarkdown(doubleBraces(description))).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(rule.Level.String())).
		WithProperties(properties)
}

func limited(description *sarif.MultiformatMessageString) *sarif.MultiformatMessageString {
	return description.WithText(shorten(*description.Text, maxDescription))
}

func sarifResult(f engine.Finding) *sarif.Result {
	result := sarif.NewRuleResult(f.Rule).WithLevel(f.Level.String()).AddLocation(sarifLocation(f.Location))
	result.PartialFingerprints = map[string]string{"primaryLocationLineHash": f.LineHash, "kubevet/v1": f.Fingerprint}
	result.Fixes = sarifFixes(f.Fix)
	// GitHub shows a related location only where the message links to it.
	var links []string
	for i, related := range f.Related[:min(len(f.Related), maxRelated)] {
		id, label := i+1, fmt.Sprintf("%s:%d", related.Location.Path, related.Location.Line)
		message := sarifMessage(withoutLinks(cmp.Or(related.Message, "related setting")))
		result.AddRelatedLocation(sarifLocation(related.Location).WithID(id).WithMessage(message))
		if related.Location.Path == f.Location.Path {
			label = fmt.Sprint("line ", related.Location.Line)
		}
		links = append(links, fmt.Sprintf("[%s](%d)", escapeBrackets(escape.Line(label)), id))
	}
	message := withoutLinks(f.Message)
	if links != nil {
		message += " See " + strings.Join(links, ", ") + "."
	}
	return result.WithMessage(sarifMessage(message))
}

func sarifLocation(l engine.Location) *sarif.Location {
	segments := strings.Split(l.Path, "/")
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A") // or it would end a scheme
	}
	region := sarif.NewSimpleRegion(l.Line, l.EndLine).WithStartColumn(l.Column).WithEndColumn(l.EndColumn)
	physical := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(strings.Join(segments, "/"))).WithRegion(region)
	if line := l.Snippet.Before + l.Snippet.Text + l.Snippet.After; line != "" && l.Line == l.EndLine {
		physical.WithContextRegion(sarif.NewSimpleRegion(l.Line, l.Line).WithSnippet(sarif.NewArtifactContent().WithText(line)))
	}
	return sarif.NewLocationWithPhysicalLocation(physical)
}

func sarifMessage(text string) *sarif.Message { return sarif.NewTextMessage(doubleBraces(text)) }

// doubleBraces keeps braces from being read as placeholders.
func doubleBraces(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")
}
