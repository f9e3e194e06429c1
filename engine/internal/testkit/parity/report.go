package parity

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// Tally counts results by outcome.
type Tally map[Outcome]int

// Count tallies the results that keep accepts.
func Count(results []Result, keep func(Trial) bool) Tally {
	tally := Tally{}
	for _, r := range results {
		if keep(r.Trial) {
			tally[r.Outcome]++
		}
	}
	return tally
}

// Recall is the share of decidable refusals that kubevet found, and 1 if there are none.
func (t Tally) Recall() float64 {
	if t[Missed]+t[Misnamed] == 0 {
		return 1
	}
	return float64(t[Found]) / float64(t[Found]+t[Missed]+t[Misnamed])
}

// Summary is a table with a row for each subject, and totals.
func Summary(results []Result) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	outcomes := []Outcome{Agreed, Found, Missed, Misnamed, FalseError, Unconfirmed, Undecidable, Starved}
	for _, outcome := range outcomes {
		fmt.Fprint(table, "\t", outcome)
	}
	fmt.Fprintln(table, "\trecall\t")
	row := func(name string, keep func(Trial) bool) {
		tally := Count(results, keep)
		fmt.Fprint(table, name)
		for _, outcome := range outcomes {
			fmt.Fprint(table, "\t", tally[outcome])
		}
		fmt.Fprintf(table, "\t%.1f%%\t\n", 100*tally.Recall())
	}
	var subjects []string
	for _, r := range results {
		if subject := r.Trial.Subject; !slices.Contains(subjects, subject) {
			subjects = append(subjects, subject)
			row(subject, func(t Trial) bool { return t.Subject == subject })
		}
	}
	row("all mutations", func(t Trial) bool { return t.Mutation != probe })
	row("without "+wrongType, func(t Trial) bool { return t.Mutation != probe && t.Mutation != wrongType })
	table.Flush()
	return text.String()
}

// String gives the result with what each side said.
func (r Result) String() string {
	lines := []string{fmt.Sprintf("%s: %s", r.Outcome, r.Trial)}
	if r.Run.Verdict() != Accepted {
		lines = append(lines, "real: "+r.Run.lastComplaint())
	} else if r.InCluster.Verdict() != Accepted {
		lines = append(lines, "real, in a cluster: "+r.InCluster.lastComplaint())
	}
	for _, e := range r.Errors {
		lines = append(lines, e.Rule+": "+e.Message)
	}
	return strings.Join(lines, "\n\t") + "\n"
}
