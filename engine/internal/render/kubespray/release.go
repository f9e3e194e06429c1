package kubespray

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Release is a minor release of kubespray: 28 is 2.28. Zero is none.
type Release int

func (r Release) String() string { return "2." + strconv.Itoa(int(r)) }

// firstWithoutV is the release from which versions are written without their "v". Each side refuses the other's.
const firstWithoutV Release = 28

// candidates returns the releases that may run an inventory, oldest first. Evidence that would leave none is passed over.
func (s *scope) candidates(version eval.Value) []release {
	left := releases()
	narrow := func(fits func(release) bool) {
		if slices.ContainsFunc(left, fits) {
			left = slices.DeleteFunc(slices.Clone(left), func(r release) bool { return !fits(r) })
		}
	}
	narrow(func(r release) bool { return r.minors.has(int(s.minor)) })
	narrow(func(r release) bool { return r.Release == s.Release })
	if version.Kind == eval.String && version.Known() {
		narrow(func(r release) bool { return strings.HasPrefix(version.String(), "v") == (r.Release < firstWithoutV) })
	}
	// Nobody sets a variable before the release that brings it. One that is gone is often left behind, and says nothing.
	for _, name := range Variables() {
		first := Release(variables()[name][0].releases.first)
		if left[0].Release < first && first <= left[len(left)-1].Release && s.given(name).Kind != eval.Undefined {
			narrow(func(r release) bool { return r.Release >= first })
		}
	}
	return left
}

// choose returns the newest of some releases in the baseline, and each other one in a variant.
func choose(r *eval.Run, candidates []release) Release {
	newest := len(candidates) - 1
	for _, older := range slices.Backward(candidates[:newest]) {
		is := r.Equal(r.Unknown("kubespray", source.Span{}), eval.Plain(older.String()), older.at)
		if r.Decide(eval.Fork{At: older.at, Then: older.at}, is) {
			return older.Release
		}
	}
	return candidates[newest].Release
}

// Picks returns the minor of Kubernetes that a release installs unless it is told another, or zero.
func (r Release) Picks() catalog.Minor {
	if at := slices.IndexFunc(releases(), func(known release) bool { return known.Release == r }); at >= 0 {
		return releases()[at].picks
	}
	return 0
}
