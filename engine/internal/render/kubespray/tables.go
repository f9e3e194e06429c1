package kubespray

import (
	"embed"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// tables holds the facts. Each file names its columns and its sources.
//
//go:embed tables
var tables embed.FS

// columns are those of a row. Their places in the table tell its conditions apart.
type columns []source.Text

func (c columns) text(i int) source.Text {
	if i < len(c) {
		return c[i]
	}
	return source.Text{}
}

func (c columns) at(i int) string { return c.text(i).String() }

// table returns a function that decodes a table when it is first called.
func table[T any](name string, decode func(columns) T) func() []T {
	return sync.OnceValue(func() (rows []T) {
		content, _ := tables.ReadFile("tables/" + name + ".tsv") // a test reads each
		for _, line := range source.NewFile(name, content).Text().Split("\n") {
			if line = line.TrimSpace(); line.Len() > 0 && line.String()[0] != '#' {
				rows = append(rows, decode(line.Split("\t")))
			}
		}
		return rows
	})
}

// indexed returns a function that gives a table's rows by a key.
func indexed[T any](rows func() []T, key func(T) string) func() map[string][]T {
	return sync.OnceValue(func() map[string][]T {
		index := map[string][]T{}
		for _, row := range rows() {
			index[key(row)] = append(index[key(row)], row)
		}
		return index
	})
}

// run is a column such as 2.19-2.26 or 1.31-, without the major version. An open end is zero.
type run struct{ first, last int }

func runOf(column string) run {
	first, last, _ := strings.Cut(column, "-")
	return run{minorOf(first), minorOf(last)}
}

func minorOf(version string) int {
	_, minor, _ := strings.Cut(version, ".")
	n, _ := strconv.Atoi(minor)
	return n
}

func (r run) isZero() bool { return r == run{} }

func (r run) has(minor int) bool { return r.first <= minor && (r.last == 0 || minor <= r.last) }

type release struct {
	Release
	minors run
	picks  catalog.Minor
	at     source.Span
}

var releases = table("releases", func(c columns) release {
	return release{Release(minorOf(c.at(0))), runOf(c.at(1)), catalog.Minor(minorOf(c.at(2))), c[0].Span()}
})

type variable struct {
	name     string
	releases run
	value    string
	when     condition
}

var variables = indexed(table("variables", func(c columns) variable {
	return variable{c.at(0), runOf(c.at(1)), c.at(2), conditionOf(c.text(3))}
}), func(v variable) string { return v.name })

type document struct {
	name, apiVersion, kind, path string
	when                         condition
}

var documents = table("files", func(c columns) document {
	return document{c.at(0), c.at(1), c.at(2), c.at(3), conditionOf(c.text(4))}
})

type setting struct {
	target, name, form, value string
	when                      condition
}

// commandLine is the name of a setting that adds any number of flags, and the start of the name of a flag.
const commandLine = "--"

func (s setting) isFlag() bool { return strings.HasPrefix(s.name, commandLine) }

var settings = indexed(table("settings", func(c columns) setting {
	return setting{c.at(0), c.at(1), c.at(2), c.at(3), conditionOf(c.text(4))}
}), func(s setting) string { return s.target })

type mount struct {
	component        catalog.Component
	name, host, path string
	when             condition
}

var mounts = table("mounts", func(c columns) mount {
	return mount{catalog.Component(c.at(0)), c.at(1), c.at(2), c.at(3), conditionOf(c.text(4))}
})
