package catalog

import (
	"embed"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
)

// data holds the tables. Each line of one is a row: a key, a run of minors and a value, parted by
// tabs. A run is "17-34" or "34". Rows are sorted by key and then by run.
//
//go:embed data
var data embed.FS

type row struct {
	key      string
	from, to Minor
	value    string
}

// table is the text of a table. It is searched as it stands, because a run needs few of its rows.
type table string

var (
	tables    memo.Map[string, table]
	tableKeys memo.Map[string, []string]
)

// readTable gives the named table, which is empty if there is no such file.
func readTable(name string) table {
	return tables.Get(name, func() table {
		if strings.HasPrefix(name, etcdFolder) {
			return readEtcdTable(name)
		}
		text, _ := data.ReadFile("data/" + name + ".tsv")
		return table(text)
	})
}

// keysOf lists the keys of the named table, sorted.
func keysOf(name string) []string {
	return tableKeys.Get(name, func() []string {
		var keys []string
		for r := range readTable(name).all {
			keys = append(keys, r.key)
		}
		return slices.Clip(slices.Compact(keys))
	})
}

// all yields every row.
func (t table) all(yield func(row) bool) {
	for line := range strings.Lines(string(t)) {
		if !yield(parseRow(line)) {
			return
		}
	}
}

// at yields the rows that hold on m.
func (t table) at(m Minor) iter.Seq[row] {
	return func(yield func(row) bool) {
		for r := range t.all {
			if r.from <= m && m <= r.to && !yield(r) {
				return
			}
		}
	}
}

// start gives the offset of the first row whose key is not before the given one.
func (t table) start(key string) int {
	return sort.Search(len(t), func(offset int) bool {
		lineStart := strings.LastIndexByte(string(t[:offset]), '\n') + 1
		lineKey, _, _ := strings.Cut(string(t[lineStart:]), "\t")
		return lineKey >= key
	})
}

// rows gives the rows of one key.
func (t table) rows(key string) []row {
	var rows []row
	for r := range t[t.start(key):].all {
		if r.key != key {
			break
		}
		rows = append(rows, r)
	}
	return rows
}

// parseRow trusts its input, which is generated and which the tests check.
func parseRow(line string) row {
	key, rest, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\t")
	run, value, _ := strings.Cut(rest, "\t")
	first, last, isRange := strings.Cut(run, "-")
	if !isRange {
		last = first
	}
	from, _ := strconv.Atoi(first)
	to, _ := strconv.Atoi(last)
	return row{key: key, from: Minor(from), to: Minor(to), value: value}
}

// attribute finds name in a value made of "name=text" and bare "name" parts.
func (r row) attribute(name string) (string, bool) {
	for part := range strings.SplitSeq(r.value, "\t") {
		if key, text, _ := strings.Cut(part, "="); key == name {
			return text, true
		}
	}
	return "", false
}

func (r row) has(name string) bool {
	_, ok := r.attribute(name)
	return ok
}

func (r row) text(name string) string {
	text, _ := r.attribute(name)
	return text
}

func (r row) list(name string) []string {
	if text, ok := r.attribute(name); ok {
		return strings.Split(text, ",")
	}
	return nil
}

func rowAt(rows []row, m Minor) (row, bool) {
	for _, r := range rows {
		if r.from <= m && m <= r.to {
			return r, true
		}
	}
	return row{}, false
}

// history decodes every row of one key.
func history[T any](t table, key string, decode func(row) T) History[T] {
	var h History[T]
	for _, r := range t.rows(key) {
		h = append(h, Era[T]{From: r.from, To: r.to, Fact: decode(r)})
	}
	return h
}

// view names one table on one minor.
type view struct {
	table string
	minor Minor
}

// decodeView decodes the rows that hold in v, once.
func decodeView[T any](cache *memo.Map[view, map[string]T], v view, decode func(row) T) map[string]T {
	return cache.Get(v, func() map[string]T {
		facts := map[string]T{}
		for r := range readTable(v.table).at(v.minor) {
			facts[r.key] = decode(r)
		}
		return facts
	})
}
