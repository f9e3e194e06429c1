package k3s

import (
	"embed"
	"math"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// tables holds the facts. Each file names its columns and its sources.
//
//go:embed tables
var tables embed.FS

// table returns a function that decodes a table when it is first called. The decoder may index any column up to the eighth.
func table[T any](name string, decode func(columns []string) T) func() []T {
	return sync.OnceValue(func() (rows []T) {
		text, _ := tables.ReadFile("tables/" + name + ".tsv") // a test reads each
		for line := range strings.Lines(string(text)) {
			if line[0] != '#' {
				rows = append(rows, decode(strings.Split(strings.TrimSpace(line)+"\t\t\t\t\t\t\t", "\t")))
			}
		}
		return rows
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

// minors is a column such as 25-29. Either end may be left out, and is then zero.
type minors struct{ first, last catalog.Minor }

func minorsOf(column string) minors {
	from, to, _ := strings.Cut(column, "-")
	first, _ := strconv.Atoi(from)
	last, _ := strconv.Atoi(to)
	return minors{catalog.Minor(first), catalog.Minor(last)}
}

func (m minors) have(minor catalog.Minor) bool {
	return m.first <= minor && (m.last == 0 || minor <= m.last)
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
	minors          minors
	alias, variable string
}

var options = table("options", func(c []string) *option {
	return &option{c[0], products(c[1]), roleOf(c[2]), c[3] == "bool", c[3] == "list", minorsOf(c[4]), c[5], c[6]}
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
	minors            minors
}

var (
	stockFlags = table("flags", func(c []string) stockValue {
		return stockValue{products: products(c[0]), component: catalog.Component(c[1]), name: c[2], value: c[3], minors: minorsOf(c[4]), when: c[5]}
	})
	stockFields = table("kubelet", func(c []string) stockValue { return stockValue{name: c[0], value: c[1], when: c[2]} })
	defaults    = table("defaults", func(c []string) stockValue { return stockValue{name: c[0], value: c[1]} })
	profiles    = table("profiles", func(c []string) stockValue { return stockValue{value: c[0], minors: minorsOf(c[1])} })
)

type exception struct {
	products                       products
	component, effect, since, flag string
	items                          []string
}

var exceptions = table("exceptions", func(c []string) exception {
	return exception{products: products(c[0]), component: c[1], items: strings.Split(c[2], ","), effect: c[3], since: c[4], flag: c[5]}
})

type stockMount struct {
	components    []string
	folder, since string
}

var stockMounts = table("mounts", func(c []string) stockMount { return stockMount{strings.Split(c[0], ","), c[1], c[2]} })

type variable struct {
	name    string
	product catalog.Component
	role    role
	form    string
}

var variables = table("variables", func(c []string) variable { return variable{c[0], catalog.Component(c[1]), roleOf(c[2]), c[3]} })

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
