package policies_test

import (
	"reflect"
	"testing"

	"github.com/kubevet/kubevet/policies"
	"github.com/kubevet/kubevet/rules"
)

func builtIn(tb testing.TB) *rules.Set {
	tb.Helper()
	set, err := rules.Load(policies.FS)
	if err != nil {
		tb.Fatal(err)
	}
	return set
}

// A run takes the built-in rules from their generated files, and skips the checks on their source.
func TestRulesPassTheChecksOnUsersRules(t *testing.T) {
	checked, err := rules.Load(nil, rules.Source{Name: "policies", FS: policies.FS})
	if err != nil {
		t.Fatal(err)
	}
	routing := func(r *rules.Rule) []any {
		return []any{r.Level, r.Components, r.Since, r.Until, r.Triggers, r.Profile}
	}
	for _, rule := range builtIn(t).All() {
		if stored, parsed := routing(rule), routing(checked.Get(rule.ID)); !reflect.DeepEqual(stored, parsed) {
			t.Errorf("%s is stored as %v, but says %v", rule.Path, stored, parsed)
		}
		if doc := rule.Doc(); doc.Description == doc.Title {
			t.Errorf("%s has no description", rule.Path)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		builtIn(b)
	}
}
