package wording

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

func TestTheLevelAndTheWordsAgree(t *testing.T) {
	unused, differs := model.Doubt{Kind: model.UnusedText}, model.Doubt{Kind: model.FixesDiffer}
	set := model.Condition{{Subject: "a", Relation: "is set"}}
	for _, c := range []struct {
		finding              judge.Finding
		level                rules.Level
		message, uncertainty string
	}{
		{judge.Finding{Severity: rules.Error, Doubts: []model.Doubt{unused}}, rules.Warning, " Only a warning: nothing uses this text.", Doubt(unused)},
		{judge.Finding{Severity: rules.Note, Doubts: []model.Doubt{unused}}, rules.Note, "", Doubt(unused)},
		{judge.Finding{Severity: rules.Error, Doubts: []model.Doubt{differs}}, rules.Error, "", Doubt(differs)},
		{
			judge.Finding{Severity: rules.Error, Condition: set, OfRange: true, Minors: []catalog.Minor{29, 31, 32}},
			rules.Warning, " This holds when a is set, on 1.29, 1.31-1.32.", "it holds only when a is set",
		},
		{
			judge.Finding{Severity: rules.Error, Doubts: []model.Doubt{{Kind: model.NeedsAssumedMinor, Detail: "1.37"}, differs}},
			rules.Warning, " Only a warning: this depends on the version, and 1.37 is only assumed.", Doubt(differs),
		},
	} {
		if f := c.finding; f.Level() != c.level || Message(f) != c.message || Uncertainty(f) != c.uncertainty {
			t.Errorf("got %s, %q and %q, want %s, %q and %q", f.Level(), Message(f), Uncertainty(f), c.level, c.message, c.uncertainty)
		}
	}
}

func TestEveryDoubtHasWords(t *testing.T) {
	for kind := model.NoDoubt + 1; kind <= model.FixesDiffer; kind++ {
		if Doubt(model.Doubt{Kind: kind}) == "" {
			t.Errorf("kind %d has none", kind)
		}
	}
}
