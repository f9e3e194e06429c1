package paths

import (
	"slices"
	"testing"
)

func TestBelowLeavesOutNamesThatOnlyStartAlike(t *testing.T) {
	got := Below([]string{"a", "a-b/c", "a/b", "a/c/d", "a0/e", "ab/f"}, "a")
	if want := []string{"a/b", "a/c/d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSharedStartCountsWholeNames(t *testing.T) {
	for other, want := range map[string]int{"a/b/c": 3, "a/b": 2, "a/bc/c": 1, "x/b/c": 0} {
		if got := SharedStart("a/b/c", other); got != want {
			t.Errorf("%s: got %d, want %d", other, got, want)
		}
	}
}
