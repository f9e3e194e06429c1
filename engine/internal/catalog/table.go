package catalog

import (
	"embed"
	"strconv"
	"strings"
	"sync"
)

// data holds the tables. Each line of one is a row: a key, a run of minors and a value, parted by
// tabs. A run is "17-34" or "34", with "?" after it if the value is inferred. Rows are sorted by
// key and then by run.
//
//go:embed data
var data embed.FS

type row struct {
	from, to Minor
	inferred bool
	value    string
}

type table struct {
	keys []string // sorted
	rows map[string][]row
}

var tables memo[string, table]

// readTable gives the named table, which is empty if there is no such file.
func readTable(name string) table {
	return tables.get(name, func() table {
		text, err := data.ReadFile("data/" + name + ".tsv")
		if err != nil {
			return table{}
		}
		return parseTable(string(text))
	})
}

func parseTable(text string) table {
	t := table{rows: make(map[string][]row, strings.Count(text, "\n"))}
	for line := range strings.Lines(text) {
		key, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		if t.rows[key] == nil {
			t.keys = append(t.keys, key)
		}
		t.rows[key] = append(t.rows[key], parseRow(rest))
	}
	return t
}

// parseRow trusts its input, which is generated and which the tests check.
func parseRow(text string) row {
	run, value, _ := strings.Cut(text, "\t")
	run, inferred := strings.CutSuffix(run, "?")
	first, last, isRange := strings.Cut(run, "-")
	if !isRange {
		last = first
	}
	from, _ := strconv.Atoi(first)
	to, _ := strconv.Atoi(last)
	return row{from: Minor(from), to: Minor(to), inferred: inferred, value: value}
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
func history[T any](t table, key string, decode func(key string, r row) T) History[T] {
	var h History[T]
	for _, r := range t.rows[key] {
		h = append(h, Era[T]{From: r.from, To: r.to, Fact: decode(key, r)})
	}
	return h
}

// view names one table on one minor.
type view struct {
	table string
	minor Minor
}

// decodeView decodes the rows that hold in v, once.
func decodeView[T any](cache *memo[view, map[string]T], v view, decode func(key string, r row) T) map[string]T {
	return cache.get(v, func() map[string]T {
		t := readTable(v.table)
		facts := make(map[string]T, len(t.keys))
		for key, rows := range t.rows {
			if r, ok := rowAt(rows, v.minor); ok {
				facts[key] = decode(key, r)
			}
		}
		return facts
	})
}

// memo remembers computed values. Its zero value is ready, so that nothing runs at start-up.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	stored, ok := m.values.Load(key)
	if !ok {
		stored, _ = m.values.LoadOrStore(key, compute())
	}
	value, _ := stored.(V)
	return value
}
