package distribution

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"sync"
)

// Row is the columns of a table's line.
type Row []string

// At returns a column, which is empty if the line ends before it.
func (r Row) At(i int) string {
	if i < len(r) {
		return r[i]
	}
	return ""
}

// Table returns a function that decodes a table when it is first called. Columns are parted by tabs, and # starts a comment line.
func Table[T any](text string, decode func(Row) T) func() []T {
	return sync.OnceValue(func() (rows []T) {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				rows = append(rows, decode(strings.Split(line, "\t")))
			}
		}
		return rows
	})
}

// Run is some minor releases in a row, without their major version. An open end is zero.
type Run struct{ First, Last int }

// RunOf reads a column such as 25-29, 25-, -29 or -.
func RunOf(column string) Run {
	from, to, _ := strings.Cut(column, "-")
	first, _ := strconv.Atoi(from)
	last, _ := strconv.Atoi(to)
	return Run{first, last}
}

func (r Run) end() int { return cmp.Or(r.Last, math.MaxInt) }

// Has reports whether a minor lies in the run.
func (r Run) Has(minor int) bool { return r.First <= minor && minor <= r.end() }

// Covers reports whether all of another run lies in this one.
func (r Run) Covers(other Run) bool { return r.First <= other.First && other.end() <= r.end() }

// Meets reports whether two runs have a minor in common.
func (r Run) Meets(other Run) bool { return r.First <= other.end() && other.First <= r.end() }
