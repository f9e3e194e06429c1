package kops

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
)

var (
	//go:embed tables/keys.tsv
	keysTable string
	//go:embed tables/passed.tsv
	passedTable string
	//go:embed tables/refused.tsv
	refusedTable string
	//go:embed tables/releases.tsv
	releasesTable string
	//go:embed tables/facts.tsv
	factsTable string
)

var facts = distribution.Facts(factsTable)

// key is a key of a section, in some releases of kOps.
type key struct {
	// section is a component, or the kind whose spec has the key. The name of a key inside a map has a dot.
	section, name string
	releases      distribution.Run
	kind          valueKind
	// keepsZero says that false, 0 or an empty text is a value, and not the lack of one.
	keepsZero bool
	// flag or field is where the value goes. A key with neither is for kOps itself.
	flag, field string
	// repeats says that each item is a flag. empty is the value that gives no flag.
	repeats, keepsEmpty bool
	empty               string
}

// valueKind is the type of a key's value.
type valueKind string

const (
	boolKind     valueKind = "bool"
	intKind      valueKind = "int"
	stringKind   valueKind = "string"
	durationKind valueKind = "duration"
	quantityKind valueKind = "quantity"
	listKind     valueKind = "list"
	mapKind      valueKind = "map"
	objectKind   valueKind = "object"
)

func (k *key) setOptions(options string) {
	for option := range strings.FieldsSeq(options) {
		switch name, value, _ := strings.Cut(option, "="); name {
		case "repeat":
			k.repeats = true
		case "keeps-empty":
			k.keepsEmpty = true
		case "empty":
			k.empty = value
		case "file":
			k.flag, k.field = "", catalog.Flags(catalog.Component(k.section), catalog.Minor(k.releases.First-1))[k.flag].Field
		}
	}
}

var passedRows = distribution.Table(passedTable, func(r distribution.Row) distribution.Row { return r })

var keyRows = distribution.Table(keysTable, func(r distribution.Row) *key {
	kind, isPointer := strings.CutPrefix(r.At(3), "*")
	k := &key{section: r.At(0), name: r.At(1), releases: distribution.RunOf(r.At(2)), kind: valueKind(kind), keepsZero: isPointer, flag: r.At(4)}
	options := r.At(5)
	for _, passed := range passedRows() {
		if passed.At(0) == k.section && passed.At(1) == k.name && distribution.RunOf(passed.At(2)).Meets(k.releases) {
			k.flag, options = "", passed.At(4)
			if flag, isFlag := strings.CutPrefix(passed.At(3), "--"); isFlag {
				k.flag = flag
			} else if flag != "-" {
				k.field = flag
			}
		}
	}
	k.setOptions(options)
	return k
})

// schema holds the forms that each key of a section has in some releases, the earliest first.
type schema map[string][]*key

var schemas = sync.OnceValue(func() map[string]schema {
	all := map[string]schema{}
	for _, k := range keyRows() {
		if all[k.section] == nil {
			all[k.section] = schema{}
		}
		all[k.section][k.name] = append(all[k.section][k.name], k)
	}
	return all
})

// forms returns those of a key in some releases. There are none if it is unknown to all of them.
func (s schema) forms(name string, releases distribution.Run) []*key {
	return slices.DeleteFunc(slices.Clone(s[name]), func(k *key) bool { return !k.releases.Meets(releases) })
}

// keys returns the earliest form that each key has in some releases, in the order of their names.
func (s schema) keys(releases distribution.Run) (keys []*key) {
	for _, forms := range s {
		if at := slices.IndexFunc(forms, func(k *key) bool { return k.releases.Meets(releases) }); at >= 0 {
			keys = append(keys, forms[at])
		}
	}
	slices.SortFunc(keys, func(a, b *key) int { return strings.Compare(a.name, b.name) })
	return keys
}

// refusal is a row of refused.tsv.
type refusal struct {
	component        catalog.Component
	keys             []string
	outcome          distribution.Outcome
	minors, releases distribution.Run
	instead          string
}

var refusals = distribution.Table(refusedTable, func(r distribution.Row) refusal {
	return refusal{catalog.Component(r.At(0)), strings.Split(r.At(1), ","), distribution.Outcome(r.At(2)), distribution.RunOf(r.At(3)), distribution.RunOf(r.At(4)), r.At(5)}
})

// supported holds for each release of kOps the minors of Kubernetes that it takes. The last of those has its own number.
var supported = distribution.Table(releasesTable, func(r distribution.Row) distribution.Run {
	release, _ := strconv.Atoi(r.At(0))
	oldest, _ := strconv.Atoi(r.At(1))
	return distribution.Run{First: oldest, Last: release}
})

func newestRelease() int { return supported()[len(supported())-1].Last }

// releasesFor returns the releases of kOps that take a minor.
func releasesFor(minor catalog.Minor) distribution.Run {
	releases := distribution.Run{First: int(minor), Last: int(minor)}
	for _, minors := range supported() {
		if minors.Has(int(minor)) {
			releases.Last = minors.Last
		}
	}
	return releases
}
