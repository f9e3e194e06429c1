package fleet

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/model/signs"
)

// Path is the name of a file of values with facts in it, as a level of Hiera has.
type Path struct {
	facts []string
	// The two differ in which of two facts gets a text that either may hold.
	greedy, lazy *regexp.Regexp
}

// NewPath returns the path that has a fact between each two of some texts. In those, stars are wildcards.
func NewPath(texts, facts []string) Path {
	stars := strings.NewReplacer(`\*\*/`, `(?:.*/)?`, `\*`, `[^/]*`)
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = stars.Replace(regexp.QuoteMeta(strings.ToValidUTF8(text, "?")))
	}
	// An expression that is too large to compile matches nothing.
	greedy, _ := regexp.Compile("^" + strings.Join(quoted, "([^/]+)") + "$")
	lazy, _ := regexp.Compile("^" + strings.Join(quoted, "([^/]+?)") + "$")
	return Path{facts, greedy, lazy}
}

// Match returns the hosts for which the path gives a name. It returns false if there are none, or if the name does not tell which.
func (p Path) Match(name string) (hosts Hosts, ok bool) {
	if p.greedy == nil || p.lazy == nil {
		return nil, false
	}
	values := p.greedy.FindStringSubmatch(name)
	if values == nil || !slices.Equal(values, p.lazy.FindStringSubmatch(name)) {
		return nil, false
	}
	tests := make([]Test, len(p.facts))
	for i, fact := range p.facts {
		tests[i] = Is(fact, values[i+1])
	}
	return hosts.And(tests...)
}

// AreExamples reports whether the facts that a file's name gives show that it is only a pattern for others, or a backup.
func (h Hosts) AreExamples() bool {
	return slices.ContainsFunc(h, func(t Test) bool {
		value := t.Pattern.text
		if KindOf(t.Fact) == OfHost && signs.SampleKind(value) == "" {
			value, _, _ = strings.Cut(value, ".")
		}
		return signs.IsExample(value) || signs.SampleKind(value) != "" || strings.EqualFold(strings.Trim(value, "_."), "template")
	})
}
