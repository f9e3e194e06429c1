package k3s

import (
	"embed"
	"math"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
)

// tables holds the facts. Each file names its columns and its sources.
//
//go:embed tables
var tables embed.FS

// table is [distribution.Table] for one of them.
func table[T any](name string, decode func(distribution.Row) T) func() []T {
	return sync.OnceValue(func() []T {
		text, _ := tables.ReadFile("tables/" + name + ".tsv") // a test reads each
		return distribution.Table(string(text), decode)()
	})
}

// products is a column that says k3s, rke2 or both.
type products string

func (p products) have(product catalog.Component) bool {
	return p == "both" || string(p) == string(product)
}

// role is the subcommand that a node runs.
type role string

const (
	server role = "server"
	agent  role = "agent"
	// anyRole is a node's if the tree does not say, and an option's if both take it.
	anyRole role = ""
)

func roleOf(word string) role {
	if r := role(word); r == server || r == agent {
		return r
	}
	return anyRole
}

// release is a patch release of Kubernetes.
type release struct {
	minor catalog.Minor
	patch int
}

// releaseIn returns the release that a text states. If it states only a minor, that stands for its last patch.
func releaseIn(text string) release {
	for version := range catalog.Kubernetes.VersionsIn(text) {
		r := release{catalog.Minor(version.Release.Minor), math.MaxInt}
		if version.Numbers > 2 {
			r.patch, _ = strconv.Atoi(path.Ext(text[:version.End])[1:])
		}
		return r
	}
	return release{}
}

// has reports whether a release has a change, given the column that lists its first patch in each minor.
func (r release) has(since string) bool {
	var first release
	for version := range strings.SplitSeq(since, ",") {
		if first = releaseIn(version); first.minor == r.minor {
			return r.patch >= first.patch
		}
	}
	return r.minor > first.minor
}

type option struct {
	name            string
	products        products
	role            role
	isBool, isList  bool
	minors          distribution.Run
	alias, variable string
}

var options = table("options", func(c distribution.Row) *option {
	return &option{c.At(0), products(c.At(1)), roleOf(c.At(2)), c.At(3) == "bool", c.At(3) == "list", distribution.RunOf(c.At(4)), c.At(5), c.At(6)}
})

var optionsByName = sync.OnceValue(func() map[string][]*option {
	byName := map[string][]*option{}
	for _, o := range options() {
		if byName[o.name] = append(byName[o.name], o); o.alias != "" {
			byName[o.alias] = append(byName[o.alias], o)
		}
	}
	return byName
})

// optionOf looks a name up. Without a product, an option of either will do.
func optionOf(product catalog.Component, name string) *option {
	for _, o := range optionsByName()[name] {
		if product == "" || o.products.have(product) {
			return o
		}
	}
	return nil
}

// stockValue is a flag or a field that the distribution sets.
type stockValue struct {
	products          products
	component         catalog.Component
	name, value, when string
	minors            distribution.Run
}

var (
	stockFlags = table("flags", func(c distribution.Row) stockValue {
		return stockValue{products: products(c.At(0)), component: catalog.Component(c.At(1)), name: c.At(2), value: c.At(3), minors: distribution.RunOf(c.At(4)), when: c.At(5)}
	})
	stockFields = table("kubelet", func(c distribution.Row) stockValue { return stockValue{name: c.At(0), value: c.At(1), when: c.At(2)} })
	defaults    = table("defaults", func(c distribution.Row) stockValue { return stockValue{name: c.At(0), value: c.At(1)} })
	profiles    = table("profiles", func(c distribution.Row) stockValue {
		return stockValue{value: c.At(0), minors: distribution.RunOf(c.At(1))}
	})
)

type exception struct {
	products                       products
	component, effect, since, flag string
	items                          []string
}

var exceptions = table("exceptions", func(c distribution.Row) exception {
	return exception{products: products(c.At(0)), component: c.At(1), items: strings.Split(c.At(2), ","), effect: c.At(3), since: c.At(4), flag: c.At(5)}
})

type stockMount struct {
	components    []string
	folder, since string
}

var stockMounts = table("mounts", func(c distribution.Row) stockMount { return stockMount{strings.Split(c.At(0), ","), c.At(1), c.At(2)} })

type variable struct {
	name    string
	product catalog.Component
	role    role
	form    string
}

var variables = table("variables", func(c distribution.Row) variable {
	return variable{c.At(0), catalog.Component(c.At(1)), roleOf(c.At(2)), c.At(3)}
})

// The minors from which k3s behaves otherwise.
const (
	// repeatsSince is when items of one name were all passed, and += and -= came.
	repeatsSince catalog.Minor = 24
	// strictParserSince is when the option parser began to stop at the first word that is no option.
	strictParserSince catalog.Minor = 31
	// kubeletFileSince is when the kubelet's settings moved from flags to a drop-in.
	kubeletFileSince catalog.Minor = 32
)

// The last minors for which a fact is settled. On later ones, what rests on it is a warning.
const (
	// optionsKnownUntil is the last minor that gets no more patches, and so no more options.
	optionsKnownUntil catalog.Minor = 33
	// strictAgentUntil is the last on which a k3s agent was seen to refuse an unknown key.
	strictAgentUntil catalog.Minor = 31
)
