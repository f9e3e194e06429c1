package tables

import (
	"slices"
	"strconv"
)

// run is a row without its key: minors on which a fact has one value.
type run struct {
	from, to int
	inferred bool
	value    string
}

func (r run) row(key string) string {
	text := key + "\t" + strconv.Itoa(r.from)
	if r.to != r.from {
		text += "-" + strconv.Itoa(r.to)
	}
	if r.inferred {
		text += "?"
	}
	if r.value != "" {
		text += "\t" + r.value
	}
	return text + "\n"
}

// runs gives the rows of one fact. Measured is the sorted keys of c.
func (c Catalog) runs(cell Cell, measured []int) []run {
	var runs []run
	for minor, last := min(measured[0], OldestTarget), c.Newest(); minor <= last; minor++ {
		r, ok := c.at(cell, minor, measured)
		if !ok {
			continue
		}
		if n := len(runs) - 1; n >= 0 && runs[n].to == minor-1 && runs[n].value == r.value && runs[n].inferred == r.inferred {
			runs[n].to = minor
		} else {
			runs = append(runs, r)
		}
	}
	return runs
}

// at gives a fact on one minor. A target that was not measured has the union of its neighbours'
// facts, so that no name is refused on a guess; where they differ, the older one counts. Nothing is
// inferred before the first measured minor.
func (c Catalog) at(cell Cell, minor int, measured []int) (run, bool) {
	r := run{from: minor, to: minor}
	next, isMeasured := slices.BinarySearch(measured, minor)
	if isMeasured || next == 0 || cell.Table == releasesTable {
		value, ok := c[minor][cell]
		r.value = value
		return r, ok
	}
	var values []string
	for _, neighbour := range measured[next-1 : min(next+1, len(measured))] {
		if value, ok := c[neighbour][cell]; ok {
			values = append(values, value)
		}
	}
	// Before the targets, a gap is only bridged, so that a history shows no removal that never was.
	if len(values) == 0 || minor < OldestTarget && len(values) < 2 {
		return r, false
	}
	r.value, r.inferred = values[0], minor >= OldestTarget
	return r, true
}
