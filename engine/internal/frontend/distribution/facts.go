package distribution

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// Fact is one thing that a distribution does to a component by itself.
type Fact struct {
	Component catalog.Component
	Effect    Effect
	// Name is a flag without dashes, the dotted path of a field, or a folder.
	Name string
	// Value may have {name} for a value that [Node.Value] gives, and {?} for one that is not known. A field's is YAML.
	Value string
	// Minors are those of Kubernetes for which it holds, and Releases those of the distribution.
	Minors, Releases Run
	// When is a condition that [Node.Holds] tests. A ! before it negates it.
	When string
	// Unconfirmed says that no source settles it, so that no error rests on it.
	Unconfirmed bool
}

// Effect is the sort of a fact.
type Effect string

// The effects. Of those that refuse something, the value is the setting to use instead, if there is one.
const (
	// Sets is a flag that the distribution passes, unless the user gives one of that name.
	Sets Effect = "sets"
	// Precedes is a flag that it passes before the user's, even if those have one of that name.
	Precedes Effect = "precedes"
	// Joins is a flag to whose value it adds the user's, with a comma.
	Joins Effect = "joins"
	// Forces is a flag that it passes in place of the user's.
	Forces Effect = "forces"
	// Advises is a flag that its own manual tells users to give, deprecated or not.
	Advises Effect = "advises"
	// Denies is a flag that it refuses.
	Denies Effect = "denies"

	// SetsField is a field of the component's configuration that the user's is merged over.
	SetsField Effect = "sets-field"
	// DefaultsField is one that it sets only if the user gives none of it.
	DefaultsField Effect = "defaults-field"
	// ForcesField is one that it sets in place of the user's.
	ForcesField Effect = "forces-field"
	// DeniesField is one that it refuses.
	DeniesField Effect = "denies-field"

	// Mounts is a folder or file that the component's container sees. The value is the host's path, if that is another.
	// A component without any such fact runs on the host.
	Mounts Effect = "mounts"
	// MountsReadOnly is one that it cannot write to.
	MountsReadOnly Effect = "mounts-ro"
)

// Facts returns a function that decodes a table with the columns component, effect, name, value, minors, releases and when.
// Components and names may be lists with commas, and each pair of them is one fact. An effect that ends in ? is unconfirmed.
// A denied name that ends in * stands for all that start so.
func Facts(text string) func() []Fact {
	rows := Table(text, func(r Row) (facts []Fact) {
		effect, unconfirmed := strings.CutSuffix(r.At(1), "?")
		for component := range strings.SplitSeq(r.At(0), ",") {
			for name := range strings.SplitSeq(r.At(2), ",") {
				facts = append(facts, Fact{catalog.Component(component), Effect(effect), name, r.At(3), RunOf(r.At(4)), RunOf(r.At(5)), r.At(6), unconfirmed})
			}
		}
		return facts
	})
	return sync.OnceValue(func() []Fact { return slices.Concat(rows()...) })
}

// names reports whether the fact is about a name.
func (f Fact) names(name string) bool {
	start, isPattern := strings.CutSuffix(f.Name, "*")
	return name == f.Name || isPattern && strings.HasPrefix(name, start)
}
