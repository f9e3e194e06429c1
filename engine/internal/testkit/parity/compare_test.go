package parity

import (
	"regexp"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

func changed(t *testing.T, trial Trial, changes ...change) Trial {
	t.Helper()
	trial, err := trial.with("--max-pods", "negative", changes...)
	if err != nil {
		t.Fatal(err)
	}
	return trial
}

func TestOutcome(t *testing.T) {
	trial := changed(t, Trial{Subject: "kubelet-flags", Component: catalog.Kubelet}, change{name: "--max-pods", arg: "--max-pods=-2"})
	excuses := []Excuse{
		{Rule: "late", Trials: regexp.MustCompile("--max-pods")},
		{Rule: "early", Trials: regexp.MustCompile("--port")},
	}
	failed := func(complaint string) Run { return Run{Failed: true, Complaint: complaint} }
	started := Run{Started: true}
	early, late := Error{Rule: "early", Message: "--max-pods is -2."}, Error{Rule: "late"}
	for _, c := range []struct {
		name           string
		run, inCluster Run
		errors         []Error
		want           Outcome
	}{
		{"started", started, started, nil, Agreed},
		{"reached the end of the sandbox", failed("error execution phase preflight"), Run{}, nil, Agreed},
		{"refused", failed("must not be negative"), Run{}, []Error{late, early}, Found},
		{"refused, with an error about something else", failed("must not be negative"), Run{}, []Error{late}, Misnamed},
		{"refused after noise", failed("open /sys: no such file or directory\nmust not be negative"), Run{}, nil, Missed},
		{"unknown plugin", failed(`ScorePlugin "x" does not exist`), Run{}, nil, Missed},
		{"missing file", failed("open ca.crt: no such file or directory"), Run{}, []Error{early}, Undecidable},
		{"stalled", Run{Stalled: true}, Run{}, nil, Undecidable},
		{"excused", started, started, []Error{late}, Unconfirmed},
		{"excused in part", started, started, []Error{late, early}, FalseError},
		{"confirmed in a cluster", started, failed("panic"), []Error{early}, Found},
		{"refused in a cluster", started, failed("panic"), nil, Missed},
		{"host-bound in a cluster", started, failed("permission denied"), nil, Undecidable},
		{"an error that a cluster leaves open", started, failed("permission denied"), []Error{early}, FalseError},
		{"never led in a cluster", started, Run{Stalled: true, Complaint: "error retrieving resource lock a/: resource name may not be empty"}, nil, Missed},
		{"starved", started, Run{Failed: true, Starved: true}, []Error{early}, Starved},
		{"ran on in a cluster", started, Run{Stalled: true}, nil, Agreed},
	} {
		if got := (Result{Trial: trial, Run: c.run, InCluster: c.inCluster, Errors: c.errors}).outcome(excuses); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAnErrorNamesTheChange(t *testing.T) {
	const unit, file = "etc/systemd/system/kubelet.service", "etc/kubernetes/k.yaml"
	base := Trial{Component: catalog.Kubelet, Args: []string{"--v=1"}, Files: map[string]string{"k.yaml": "a: 1\n---\nb:\n  port: 1\nz: 1\n"}}
	flag := change{name: "--port", arg: "--port=5%"}
	field := change{name: "c", file: "k.yaml", path: []any{1, "b", "c"}, value: []any{1, 2}}
	gone := change{name: "port", file: "k.yaml", path: []any{1, "b", "port"}}
	for _, c := range []struct {
		change change
		error  Error
		want   bool
	}{
		{flag, Error{Message: "Lower --port."}, true},
		{flag, Error{Message: "--port-range and --secure-port need a port."}, false},
		{flag, Error{Path: unit, Line: 4}, true},
		{flag, Error{Path: unit, Line: 3}, false},
		{field, Error{Path: file, Line: 3}, false},
		{field, Error{Path: file, Line: 4}, true},
		{field, Error{Path: file, Line: 6}, true},
		{field, Error{Path: file, Line: 7}, false},
		{change{name: "e", file: "k.yaml", path: []any{1, "d", "e"}, value: 1, made: 1}, Error{Path: file, Line: 5}, true},
		{gone, Error{Message: "b.port is missing."}, true},
		{gone, Error{Message: "b.portRange is missing.", Path: file, Line: 3}, false},
	} {
		if got := changed(t, base, c.change).namedBy(c.error); got != c.want {
			t.Errorf("%s by %+v: got %t", c.change.name, c.error, got)
		}
	}
}

func TestParties(t *testing.T) {
	result := func(flag, mutation string, errors ...Error) *Result {
		return &Result{Trial: Trial{Setting: flag, Mutation: mutation, changes: []change{{name: flag}}}, Errors: errors}
	}
	var got []string
	for _, party := range parties([]*Result{
		result("a", "zero"), result("b", "zero"), result("a", "zero"), result("c", "zero"), result("d", "huge"), result("e", "zero", Error{}),
	}, 2) {
		var names strings.Builder
		for _, r := range party {
			names.WriteString(r.Trial.Setting)
		}
		got = append(got, names.String())
	}
	if got, want := strings.Join(got, " "), "a bc a d e"; got != want {
		t.Errorf("got %q, want %q", got, want)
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
	const want = "flags 0 3 1 0 0 0 1 0 75.0% probes 0 1 0 0 0 0 0 0 100.0% all mutations 0 3 1 0 0 0 1 0 75.0% without wrong type 0 1 1 0 0 0 1 0 50.0%"
	if !strings.HasSuffix(rows, want) {
		t.Errorf("got\n%s", summary)
	}
}
