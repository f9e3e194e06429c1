package catalog

import (
	"cmp"
	"embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
)

// curated holds the tables that are kept by hand. A line is a key and its attributes, parted by
// tabs, or a comment that starts with "#". In any table, the attributes "since" and "until" are the
// first and the last minor on which the row holds.
//
//go:embed curated
var curated embed.FS

// curatedTable returns a function that gives the rows of the named table, in the order of the file.
// The first call reads them.
func curatedTable(name string) func() []row {
	return sync.OnceValue(func() (rows []row) {
		text, _ := curated.ReadFile("curated/" + name + ".tsv")
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			var r row
			r.key, r.value, _ = strings.Cut(line, "\t")
			since, _ := strconv.Atoi(r.text("since"))
			until, _ := strconv.Atoi(r.text("until"))
			r.from, r.to = Minor(since), Minor(cmp.Or(until, math.MaxInt))
			rows = append(rows, r)
		}
		return rows
	})
}

// settingTable is curatedTable for a table whose rows list their components under "of". Its
// function gives the decoded rows that hold for one component on one minor.
func settingTable[T any](name string, decode func(row) T) func(Component, Minor) []T {
	type target struct {
		Component
		Minor
	}
	var views memo.Map[target, []T]
	rows := curatedTable(name)
	return func(c Component, m Minor) []T {
		return views.Get(target{c, m}, func() (decoded []T) {
			for _, r := range rows() {
				if r.from <= m && m <= r.to && slices.Contains(r.list("of"), string(c)) {
					decoded = append(decoded, decode(r))
				}
			}
			return decoded
		})
	}
}
