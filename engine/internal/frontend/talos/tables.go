package talos

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
)

// Each table names its columns and its sources.
var (
	//go:embed tables/facts.tsv
	factsTable string
	//go:embed tables/keys.tsv
	keysTable string
	//go:embed tables/kinds.tsv
	kindsTable string
	//go:embed tables/releases.tsv
	releasesTable string
	//go:embed tables/generated.yaml
	generatedTable string
)

var facts = distribution.Facts(factsTable)

// form is the sort of value that a key takes. The table of keys explains each.
type form string

const (
	sectionForm  form = "section"
	sectionsForm form = "sections"
	argsForm     form = "args"
	freeForm     form = "free"
	listForm     form = "list"
	textForm     form = "text"
	otherForm    form = "other"
)

// field is what a key of a section holds.
type field struct {
	form             form
	releases         distribution.Run
	replaces, byName bool
}

// rootSection is the section of the first document's own keys.
const rootSection = "."

// sections holds the fields of each section by their keys.
var sections = sync.OnceValue(func() map[string]map[string]field {
	all := map[string]map[string]field{}
	for _, row := range distribution.Table(keysTable, func(r distribution.Row) distribution.Row { return r })() {
		for section := range strings.SplitSeq(row.At(0), ",") {
			if all[section] == nil {
				all[section] = map[string]field{}
			}
			for key := range strings.SplitSeq(row.At(1), ",") {
				all[section][key] = field{form(row.At(2)), distribution.RunOf(row.At(3)), row.At(4) == "replace", row.At(4) == "by-name"}
			}
		}
	}
	return all
})

// isOuter reports whether a section holds those of the components, among much else.
func isOuter(section string) bool {
	return section == rootSection || section == "machine" || section == "cluster"
}

// below returns the section of a key's value.
func below(section, key string) string {
	if section == rootSection {
		return key
	}
	return section + "." + key
}

// kind is a document that reaches a component. Its sections are dotted paths of the first document, and may be empty.
type kind struct{ name, replaces, conflicts string }

var kinds = distribution.Table(kindsTable, func(r distribution.Row) kind { return kind{r.At(0), r.At(1), r.At(2)} })

func isKind(name string) bool {
	return strings.HasPrefix(name, "Kube") && slices.ContainsFunc(kinds(), func(k kind) bool { return k.name == name })
}

// window is the minors of Kubernetes that a release supports.
type window struct {
	release int
	minors  distribution.Run
	// etcd is the minor of etcd that it runs.
	etcd string
}

var windows = distribution.Table(releasesTable, func(r distribution.Row) window {
	return window{distribution.RunOf(r.At(0)).First, distribution.RunOf(r.At(1)), r.At(2)}
})

// etcdOf returns the minor of etcd that all of some releases run, or "" if they differ.
func etcdOf(releases distribution.Run) string {
	var minors []string
	for _, w := range windows() {
		if releases.Has(w.release) {
			minors = append(minors, w.etcd)
		}
	}
	if minors = slices.Compact(minors); len(minors) != 1 || releases.First == 0 {
		return ""
	}
	return minors[0]
}

// The releases from which Talos behaves otherwise.
const (
	// checksImagesSince is when a machine began to refuse a Kubernetes that it does not support.
	checksImagesSince = 11
	// severalDocumentsSince is when a generated configuration got more than one document.
	severalDocumentsSince = 12
	// listArgsSince is when a value of extraArgs could be a list, and an empty one gave no flag.
	listArgsSince = 13
	// kindsSince is when the components got documents of their own.
	kindsSince = 14
)
