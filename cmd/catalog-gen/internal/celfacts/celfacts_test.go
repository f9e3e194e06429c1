package celfacts

import (
	"maps"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

// fake is a release in which the gate Extra, off by default, gives one row a value.
func fake(key, value string) probe {
	return func(r request) (report, error) {
		if _, set := r.Gates["Locked"]; set {
			return report{}, nil
		}
		answer := report{
			Gates:       map[string]bool{"Extra": false, "Idle": true, "Locked": true},
			Environment: map[string]string{"variable a": "int"},
			Accepted:    map[string]bool{"always": true, "never": false, "gated": r.Gates["Extra"]},
		}
		if r.Gates["Extra"] {
			answer.Environment[key] = value
		}
		return answer, nil
	}
}

func TestWhatAGateAddsIsMarked(t *testing.T) {
	facts, err := measure(fake("variable b", "string"), nil)
	if err != nil {
		t.Fatal(err)
	}
	for table, want := range map[string]map[string]string{
		environmentTable: {"variable a": "int", "variable b": "string"},
		gatesTable:       {"variable b": "Extra"},
		verdictsTable:    {"always": "accepted", "never": "refused", "gated": "accepted Extra"},
	} {
		if got := facts.Table(table); !maps.Equal(got, want) {
			t.Errorf("%s is %v, want %v", table, got, want)
		}
	}
	if got := strings.Join(Expressions(tables.Catalog{34: facts}), " "); got != "always gated never" {
		t.Errorf("the next minor would be asked about %s", got)
	}
}

func TestAGateThatChangesARowIsRefused(t *testing.T) {
	if _, err := measure(fake("variable a", "string"), nil); err == nil || !strings.Contains(err.Error(), "Extra changes") {
		t.Errorf("got %v", err)
	}
}
