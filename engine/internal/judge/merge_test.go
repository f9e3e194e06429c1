package judge

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

func fault(component catalog.Component, node string, doubts ...model.Doubt) Finding {
	return Finding{
		Rule: "a-rule", Severity: rules.Error, Span: WholeFile("a"), Doubts: doubts,
		Component: component, Launches: []model.LaunchID{{Node: model.NodeID{Name: node}}},
	}
}

func TestMerge(t *testing.T) {
	doubt := model.Doubt{Kind: model.NotInForce}
	refusal, doubted, consequence := fault("tool", "a"), fault("tool", "a", doubt), fault("daemon", "b")
	refusal.OfTool, doubted.OfTool, consequence.generated = true, true, true
	for name, c := range map[string]struct {
		findings []Finding
		want     []string
	}{
		"nodes":            {[]Finding{fault("daemon", "b"), fault("daemon", "a"), fault("daemon", "b")}, []string{"error a b"}},
		"components":       {[]Finding{fault("daemon", "b"), fault("other", "a")}, []string{"error a b"}},
		"the worst level":  {[]Finding{fault("daemon", "a", doubt), fault("daemon", "b"), fault("daemon", "c", doubt)}, []string{"error b"}},
		"a tool's error":   {[]Finding{consequence, refusal}, []string{"error a"}},
		"a tool's warning": {[]Finding{consequence, doubted}, []string{"error b", "warning a"}},
	} {
		var got []string
		for _, f := range Merge(c.findings) {
			words := []string{f.Level().String()}
			for _, launch := range f.Launches {
				words = append(words, launch.Node.Name)
			}
			got = append(got, strings.Join(words, " "))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
