package parity

import (
	"regexp"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

func TestCompare(t *testing.T) {
	trial := Trial{Subject: "kubelet-flags", Component: catalog.Kubelet, Minor: 34, Setting: "--max-pods", Mutation: "negative"}
	excuses := []Excuse{
		{Rule: "late", Trials: regexp.MustCompile("--max-pods")},
		{Rule: "early", Trials: regexp.MustCompile("--port")},
	}
	failed := func(complaint string) Run { return Run{Failed: true, Complaint: complaint} }
	early, late := Error{Rule: "early", Component: catalog.Kubelet}, Error{Rule: "late"}
	for _, c := range []struct {
		name   string
		run    Run
		errors []Error
		want   Outcome
	}{
		{"started", Run{}, nil, Agreed},
		{"reached the end of the sandbox", failed("error execution phase preflight"), nil, Agreed},
		{"error about another component", Run{}, []Error{{Rule: "early", Component: catalog.KubeProxy}}, Agreed},
		{"refused", failed("must not be negative"), []Error{early}, Found},
		{"refused after noise", failed("open /sys: no such file or directory\nmust not be negative"), nil, Missed},
		{"unknown plugin", failed(`ScorePlugin "x" does not exist`), nil, Missed},
		{"missing file", failed("open ca.crt: no such file or directory"), []Error{early}, Undecidable},
		{"stalled", Run{Stalled: true}, nil, Undecidable},
		{"excused", Run{}, []Error{late}, Unconfirmed},
		{"excused in part", Run{}, []Error{late, early}, FalseError},
	} {
		if got := Compare(trial, c.run, c.errors, excuses).Outcome; got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSummaryKeepsProbesOutOfItsTotals(t *testing.T) {
	result := func(subject, mutation string, outcome Outcome) Result {
		return Result{Trial: Trial{Subject: subject, Mutation: mutation}, Outcome: outcome}
	}
	summary := Summary([]Result{
		result("flags", wrongType, Found), result("flags", wrongType, Found), result("flags", "zero", Found),
		result("flags", "huge", Missed), result("flags", "empty", Undecidable), result("probes", probe, Found),
	})
	rows := strings.Join(strings.Fields(summary), " ")
	const want = "flags 0 3 1 0 0 1 75.0% probes 0 1 0 0 0 0 100.0% all mutations 0 3 1 0 0 1 75.0% without wrong type 0 1 1 0 0 1 50.0%"
	if !strings.HasSuffix(rows, want) {
		t.Errorf("got\n%s", summary)
	}
}
