package engine

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/present/history"
	"github.com/kubevet/kubevet/rules/suggest"
)

// Explanation is what a name stands for.
type Explanation struct {
	// Rule is set if the name is a rule's id.
	Rule *Rule `json:"rule,omitempty"`
	// Histories has one item for each thing of that name in the catalog.
	Histories []History `json:"histories,omitempty"`
}

// History is how one name changed over the minors.
type History struct {
	// Kind is "flag", "feature gate", "field", "kind", or the name of a family such as "admission-plugins".
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Owners are the components, or the kinds with their API versions, that share this history.
	Owners []string `json:"owners,omitempty"`
	Eras   []Era    `json:"eras"`
}

// Era is an inclusive run of minors in which nothing changed.
type Era struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Present is false once the name has been removed.
	Present bool `json:"present"`
	// Facts is for people to read, and its wording may change.
	Facts string `json:"facts"`
	// Inferred is empty, since each minor's facts come from a release of its own.
	Inferred []string `json:"inferred,omitempty"`
}

// Explain looks up a rule, or a flag, feature gate, field, kind or plugin of any minor.
func Explain(fsys fs.FS, o Options, name string) (*Explanation, error) {
	s, err := newSetup(fsys, o)
	if err != nil {
		return nil, err
	}
	var explanation Explanation
	ids := s.ruleIDs()
	if slices.Contains(ids, name) {
		explanation.Rule = &s.describe([]string{name})[0]
	}
	for _, found := range history.Of(name) {
		h := History{Kind: found.Kind, Name: found.Name, Owners: found.Owners}
		for _, era := range found.Eras {
			h.Eras = append(h.Eras, Era{
				From: era.From.String(), To: era.To.String(), Present: era.Present, Facts: era.Facts,
			})
		}
		explanation.Histories = append(explanation.Histories, h)
	}
	if explanation.Rule != nil || explanation.Histories != nil {
		return &explanation, nil
	}
	return nil, fmt.Errorf("no rule, flag, field or feature gate is named %q%s", name, didYouMean(name, append(ids, history.Names()...)))
}

// didYouMean prefers a flag for a name with a dash, and a field or gate for one without.
func didYouMean(name string, known []string) string {
	alike := slices.DeleteFunc(slices.Clone(known), func(other string) bool { return strings.Contains(other, "-") != strings.Contains(name, "-") })
	for _, names := range [][]string{alike, known} {
		if near, _ := suggest.Nearest(name, slices.Values(names)); near != "" {
			return "; did you mean " + near + "?"
		}
	}
	return ""
}
