package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/rules"
)

var formats = []Format{Text, JSON, SARIF, GitHub, GitLab}

func render(t *testing.T, result *engine.Result, o Options) string {
	t.Helper()
	var out strings.Builder
	if err := Findings(&out, result, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// resultOf makes a result with one finding of each level given.
func resultOf(levels ...rules.Level) *engine.Result {
	result := &engine.Result{Rules: []engine.Rule{{ID: "r", Title: "Title", Description: "Help.", Level: rules.Error}}}
	counts := map[rules.Level]*int{rules.Error: &result.Summary.Errors, rules.Warning: &result.Summary.Warnings, rules.Note: &result.Summary.Notes}
	for i, level := range levels {
		*counts[level]++
		result.Findings = append(result.Findings, engine.Finding{
			Rule: "r", Level: level, Message: "Message.", Fingerprint: fmt.Sprint(i), LineHash: "0:1",
			Location: engine.Location{Path: "f", Line: i + 1, Column: 1, EndLine: i + 1, EndColumn: 2},
		})
	}
	return result
}

func TestUnderline(t *testing.T) {
	result := resultOf(rules.Error)
	result.Findings[0].Location.Snippet = engine.Snippet{Before: "\t漢e\u0301 ", Text: "ab漢", After: "!"}
	const want = "f:1:1: error: Message. [r]\n" +
		"  1 |     漢e\u0301 ab漢!\n" +
		"    |         ^^^^\n"
	if got := render(t, result, Options{Format: Text}); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got := render(t, result, Options{Format: Text, Color: true}); !strings.Contains(got, "\x1b[1;31m^^^^\x1b[0m") {
		t.Errorf("no red underline in %q", got)
	}
}

func TestUncheckedShowsInEveryFormat(t *testing.T) {
	const overTheLimit = 5 << 20
	large := "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n" + strings.Repeat("\n", overTheLimit)
	result, err := engine.Check(t.Context(), fstest.MapFS{"kubelet.yaml": {Data: []byte(large)}}, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range formats {
		if got := render(t, result, Options{Format: format}); !strings.Contains(got, "larger than the limit") {
			t.Errorf("%s: got %s", format, got)
		}
	}
	validateSARIF(t, render(t, result, Options{Format: SARIF}))
}

// TestTextStaysText has a file's name and a flag hold what terminals, runners and viewers act on.
func TestTextStaysText(t *testing.T) {
	const active = "\x1b[2J\u009b\u202e##[error]a[b](c){0}%0A"
	fsys := fstest.MapFS{
		"::warning::\n::error::" + active + "/etc/default/kubelet": {Data: []byte(`KUBELET_EXTRA_ARGS='--x` + active + `=1 --node-ip=1.1.1.1` + active + "'\n")},
	}
	result, err := engine.Check(t.Context(), fsys, engine.Options{KubeVersion: "1.34"})
	if err != nil || len(result.Findings) == 0 {
		t.Fatalf("got no finding, and %v", err)
	}
	inspection, err := engine.Show(t.Context(), fsys, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	outputs := map[string]string{}
	for _, format := range formats {
		outputs[string(format)] = render(t, result, Options{Format: format})
	}
	for _, format := range []Format{Text, JSON} {
		var out strings.Builder
		if err := Inspection(&out, inspection, Options{Format: format}); err != nil {
			t.Fatal(err)
		}
		outputs["show "+string(format)] = out.String()
	}
	for name, output := range outputs {
		commands := 0
		for line := range strings.SplitSeq(output, "\n") {
			if strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) || strings.Contains(line, "##[") {
				t.Errorf("%s: %q is not plain text", name, line)
			}
			if strings.HasPrefix(strings.TrimSpace(line), "::") {
				commands++
			}
		}
		if name == string(GitHub) && commands != len(result.Findings) || name != string(GitHub) && commands > 0 {
			t.Errorf("%s has %d workflow commands:\n%s", name, commands, output)
		}
	}
	var issues []qualityIssue
	if err := json.Unmarshal([]byte(outputs[string(GitLab)]), &issues); err != nil || !strings.Contains(issues[0].Description, `a\[b\](c)`) {
		t.Errorf("GitLab would show a link in %v (%v)", issues, err)
	}
	if message := *validateSARIF(t, outputs[string(SARIF)]).Results[0].Message.Text; !strings.Contains(message, `a\[b\](c){{0}}`) {
		t.Errorf("SARIF would show a link or a placeholder in %s", message)
	}
}

func TestAnnotations(t *testing.T) {
	result := resultOf(rules.Note)
	result.Findings[0].Location.Path, result.Findings[0].Message = "a,b:c", "100%"
	result.Findings[0].Related = []engine.Related{{Message: "here", Location: engine.Location{Path: "g", Line: 2, Column: 3}}}
	const want = "::notice file=a%2Cb%3Ac,line=1,endLine=1,col=1,endColumn=2,title=r::100%25%0Ag:2:3: here\n"
	if got := render(t, result, Options{Format: GitHub}); got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestAnnotationsPastTheLimit(t *testing.T) {
	var levels []rules.Level
	for range maxAnnotations + 2 {
		levels = append(levels, rules.Note, rules.Error)
	}
	got := "\n" + render(t, resultOf(levels...), Options{Format: GitHub})
	for text, want := range map[string]int{"\n::error ": maxAnnotations, "\n::notice ": maxAnnotations, "5 of 24 findings were cut": 1, "\nf:": 5} {
		if count := strings.Count(got, text); count != want {
			t.Errorf("got %q %d times, want %d, in%s", text, count, want, got)
		}
	}
}
