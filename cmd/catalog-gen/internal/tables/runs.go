package tables

import (
	"slices"
	"strconv"
)

// run is a row without its key: minors on which a fact has one value.
type run struct {
	from, to int
	value    string
}

func (r run) row(key string) string {
	text := key + "\t" + strconv.Itoa(r.from)
	if r.to != r.from {
		text += "-" + strconv.Itoa(r.to)
	}
	if r.value != "" {
		text += "\t" + r.value
	}
	return text + "\n"
}

// runs gives the rows of one fact. Measured is the sorted keys of c.
func (c Catalog) runs(cell Cell, measured []int) []run {
	var runs []run
	for minor, last := measured[0], c.Newest(); minor <= last; minor++ {
		r, ok := c.at(cell, minor, measured)
		if !ok {
			continue
		}
		if n := len(runs) - 1; n >= 0 && runs[n].to == minor-1 && runs[n].value == r.value {
			runs[n].to = minor
		} else {
			runs = append(runs, r)
		}
	}
	return runs
}

// at gives a fact on one minor. Before the targets only some minors are measured, and a fact that holds
// on both sides of such a gap bridges it, so that a history shows no removal that never was.
func (c Catalog) at(cell Cell, minor int, measured []int) (run, bool) {
	next, isMeasured := slices.BinarySearch(measured, minor)
	value, ok := c[measured[next]][cell]
	if !isMeasured {
		var before bool
		value, before = c[measured[next-1]][cell]
		ok = ok && before && cell.Table != releasesTable
	}
	return run{from: minor, to: minor, value: value}, ok
}
