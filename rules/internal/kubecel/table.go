package kubecel

import (
	_ "embed"
	"iter"
	"strconv"
	"strings"
	"sync"
)

// cmd/catalog-gen writes these tables, and docs/catalog.md describes them.
var (
	//go:embed data/environment.tsv
	environmentTable string
	//go:embed data/gates.tsv
	gatesTable string
	//go:embed data/releases.tsv
	releasesTable string
)

// row is a key's value on a range of minors.
type row struct {
	key, value string
	from, to   int
}

// rows parses a table without checking it, since the tables are generated and tested.
func rows(table string) iter.Seq[row] {
	return func(yield func(row) bool) {
		for line := range strings.Lines(table) {
			fields := append(strings.SplitN(strings.TrimRight(line, "\r\n"), "\t", 3), "")
			ends := strings.Split(strings.TrimSuffix(fields[1], "?"), "-")
			r := row{key: fields[0], value: fields[2]}
			r.from, _ = strconv.Atoi(ends[0])
			r.to, _ = strconv.Atoi(ends[len(ends)-1])
			if !yield(r) {
				return
			}
		}
	}
}

// valuesAt gives the value of each key that a table has on a minor.
func valuesAt(table string, minor int) map[string]string {
	values := map[string]string{}
	for r := range rows(table) {
		if r.from <= minor && minor <= r.to {
			values[r.key] = r.value
		}
	}
	return values
}

// measuredMinors gives the first and the last minor that the tables describe.
var measuredMinors = sync.OnceValues(func() (oldest, newest int) {
	for r := range rows(releasesTable) {
		if r.key != "measured" {
			continue
		}
		if newest = r.to; oldest == 0 {
			oldest = r.from
		}
	}
	return oldest, newest
})
