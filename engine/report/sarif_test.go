package report

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/rules"
)

// sarifSchema takes the schema from the library's source. The library's own
// validation sees only a decoded log, and so misses faults of the text, such as a null.
var sarifSchema = sync.OnceValues(func() (*gojsonschema.Schema, error) {
	folder, err := exec.Command("go", "list", "-find", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		return nil, err
	}
	code, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "schema.go"))
	if err != nil {
		return nil, err
	}
	return gojsonschema.NewSchema(gojsonschema.NewBytesLoader(code[bytes.IndexByte(code, '`')+1 : bytes.LastIndexByte(code, '`')]))
})

// validateSARIF checks a log against the schema, and for what GitHub code scanning requires besides.
func validateSARIF(t *testing.T, text string) *sarif.Run {
	t.Helper()
	schema, err := sarifSchema()
	if err != nil {
		t.Fatal(err)
	}
	if verdict, err := schema.Validate(gojsonschema.NewStringLoader(text)); err != nil {
		t.Fatal(err)
	} else if !verdict.Valid() {
		t.Fatal(verdict.Errors())
	}
	log, err := sarif.FromString(text)
	if err != nil {
		t.Fatal(err)
	}
	run := log.Runs[0]
	for _, rule := range run.Tool.Driver.Rules {
		for _, text := range []string{*rule.ShortDescription.Text, *rule.FullDescription.Text} {
			if text == "" || len([]rune(text)) > maxDescription || *rule.Help.Text == "" || len(rule.Properties.Tags) > maxTags {
				t.Errorf("GitHub refuses the description of %s", *rule.ID)
			}
		}
	}
	for _, result := range run.Results {
		region := result.Locations[0].PhysicalLocation.Region
		if *run.Tool.Driver.Rules[result.RuleIndex].ID != *result.RuleID || result.PartialFingerprints["primaryLocationLineHash"] == "" ||
			min(*region.StartLine, *region.StartColumn, *region.EndLine, *region.EndColumn) < 1 {
			t.Errorf("GitHub refuses the result %s", *result.Message.Text)
		}
	}
	return run
}

func TestSARIFOfEveryRule(t *testing.T) {
	example := os.DirFS("../../testdata/example")
	result, err := engine.Check(t.Context(), example, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if result.Rules, err = engine.Rules(example, engine.Options{}); err != nil {
		t.Fatal(err)
	}
	if run := validateSARIF(t, render(t, result, Options{Format: SARIF})); len(run.Results) != len(result.Findings) || len(run.Results) == 0 {
		t.Errorf("got %d results for %d findings", len(run.Results), len(result.Findings))
	}
}

func TestSARIFDetails(t *testing.T) {
	result := resultOf(rules.Error, rules.Error)
	result.Crashed, result.Rules[0].SecuritySeverity = true, "7.5"
	result.Findings[0].Location.Path, result.Findings[1].Location.Path = "c:/a b#1.yaml", "c:/a b#1.yaml"
	result.Findings[0].Related = []engine.Related{{Message: "here", Location: resultOf(rules.Note).Findings[0].Location}}
	run := validateSARIF(t, render(t, result, Options{Format: SARIF}))
	first, properties := run.Results[0], run.Tool.Driver.Rules[0].Properties
	if got := *first.Locations[0].PhysicalLocation.ArtifactLocation.URI; got != "c%3A/a%20b%231.yaml" {
		t.Errorf("the URI is %s", got)
	}
	if got := *first.Message.Text; got != "Message. See [f:1](1)." || first.RelatedLocations[0].ID != 1 {
		t.Errorf("%q does not link to its related location", got)
	}
	if first.PartialFingerprints["primaryLocationLineHash"] == run.Results[1].PartialFingerprints["primaryLocationLineHash"] {
		t.Error("GitHub would take two findings for one")
	}
	if !slices.Contains(properties.Tags, "security") || run.Invocations[0].ExecutionSuccessful == nil || *run.Invocations[0].ExecutionSuccessful {
		t.Error("the security tag or the crash is missing")
	}
}

func TestSARIFKeepsTheGravest(t *testing.T) {
	result := resultOf(rules.Note, rules.Warning, rules.Warning, rules.Error)
	result.Findings[2].Rule = engine.UncheckedFile
	run := sarifLog(result, Options{}, 2).Runs[0]
	if len(run.Results) != 2 || run.Results[0].Level != "error" || *run.Results[1].RuleID != engine.UncheckedFile {
		t.Errorf("got %d results, and not the error and the unchecked file", len(run.Results))
	}
	if notice := *run.Invocations[0].ToolExecutionNotifications[0].Message.Text; !strings.Contains(notice, "2 of 4 findings") {
		t.Errorf("the notice is %q", notice)
	}
}
