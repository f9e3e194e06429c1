package kubespray

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Release is a minor release of kubespray: 28 is 2.28. Zero is none.
type Release int

func (r Release) String() string { return "2." + strconv.Itoa(int(r)) }

// firstWithoutV is the release from which versions are written without their "v". Each side refuses the other's.
const firstWithoutV Release = 28

// choose returns the newest release that may run an inventory in the baseline, and each other one in a variant.
func (s *scope) choose() Release {
	since := newestVariable(func(name string) bool { return s.given(name).Kind != eval.Undefined })
	candidates := s.candidates(since)
	newest := candidates[len(candidates)-1].Release
	for _, older := range slices.Backward(releases()) {
		fork := eval.Fork{At: older.at}
		switch {
		case older.Release >= newest:
			continue
		case slices.Contains(candidates, older):
			fork.Then = older.at
		case s.statesVersion() || s.Release == newest || older.Release < since:
			continue
		default:
			// The target may only be assumed. A release that cannot install it adds no finding, but an error must hold for it too.
		}
		if s.r.Decide(fork, s.r.Equal(s.r.Unknown("kubespray", source.Span{}), eval.Plain(older.String()), older.at)) {
			return older.Release
		}
	}
	return newest
}

func (h Host) statesVersion() bool { return h.Version.Len() > 0 && h.Version.Known() }

// candidates returns the releases that can install the target, oldest first. Evidence that would leave none is passed over.
func (s *scope) candidates(since Release) []release {
	left := releases()
	for _, fits := range []func(release) bool{
		func(r release) bool { return r.minors.has(int(s.minor)) },
		func(r release) bool { return r.Release == s.Release },
		func(r release) bool {
			return s.statesVersion() && strings.HasPrefix(s.Version.String(), "v") == (r.Release < firstWithoutV)
		},
	} {
		if slices.ContainsFunc(left, fits) {
			left = slices.DeleteFunc(slices.Clone(left), func(r release) bool { return !fits(r) })
		}
	}
	for len(left) > 1 && left[0].Release < since {
		left = left[1:]
	}
	return left
}

// newestVariable returns the release that brought the newest of an inventory's variables. Nobody sets one before it
// exists. One that is gone is often left behind, and says nothing.
func newestVariable(defines func(name string) bool) (since Release) {
	for _, name := range Variables() {
		if first := Release(variables()[name][0].releases.first); first > max(since, releases()[0].Release) && defines(name) {
			since = first
		}
	}
	return since
}
