// Package catalog is what kubevet knows about components and their releases, apart from any tree.
//
// It has two kinds of table, both embedded:
//
//   - The measured tables in data/ hold each minor's flags, feature gates, configuration kinds,
//     defaults and plugin names. cmd/catalog-gen writes them from real binaries, and nobody edits them.
//   - The curated tables in curated/ hold what no binary tells: which components there are, which
//     settings name files or need a gate, and the like. They are kept by hand, each with its source,
//     and tests check their names against the measured tables.
//
// A component is a [Descriptor]. Code asks that for a trait, such as whether the flags are measured,
// and tests for a name only where it models that one program.
//
// A [Release] is a product and a minor. The tables are all about Kubernetes, and are indexed by its
// [Minor]. [Product.VersionsIn] is the one parser of version numbers, and every stricter reading,
// such as [ParseRange], filters what it finds.
//
// A table is decoded when it is first needed. Every function is safe for concurrent use; the maps,
// slices and pointers that they return are shared, and must not be changed.
package catalog

import (
	"slices"
	"sync"
)

var (
	targets  = sync.OnceValue(func() row { return readTable("releases").rows("target")[0] })
	releases = sync.OnceValue(func() []row { return readTable("releases").rows("measured") })
)

// Oldest is the first minor that can be a target. Histories reach further back, to date removals.
func Oldest() Minor { return targets().from }

// Newest is the last minor that the catalog knows.
func Newest() Minor { return targets().to }

// PatchRelease names the patch release that the facts of m come from, such as "1.34.3". Before
// the oldest target only some minors have one, and it is empty for the others.
func PatchRelease(m Minor) string {
	r, _ := rowAt(releases(), m)
	return r.value
}

// Era is an inclusive run of minors with equal facts.
type Era[T any] struct {
	From, To Minor
	Fact     T
}

// History is the eras of one name, oldest first. It is empty for a name that never existed.
type History[T any] []Era[T]

// At gives the facts on m, if the name exists there.
func (h History[T]) At(m Minor) (T, bool) {
	for _, era := range h {
		if era.From <= m && m <= era.To {
			return era.Fact, true
		}
	}
	var none T
	return none, false
}

// Removed gives the first minor without the name, if the name existed before at and is gone there.
// When exact is false, the name went in that minor or in one before it that is too old to have been measured.
func (h History[T]) Removed(at Minor) (minor Minor, exact, ok bool) {
	for _, era := range slices.Backward(h) {
		if era.From > at {
			continue
		}
		if era.To >= at {
			break
		}
		minor = era.To + 1
		// Only etcd is asked about a minor before the oldest target, and its minors have no gaps.
		isMeasured := func(m Minor) bool { return at < Oldest() || m >= Oldest() || PatchRelease(m) != "" }
		for minor < at && !isMeasured(minor) {
			minor++
		}
		return minor, isMeasured(minor-1) && isMeasured(minor), true
	}
	return 0, false, false
}
