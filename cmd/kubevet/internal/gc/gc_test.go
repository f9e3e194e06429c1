package gc

import "testing"

func TestPercent(t *testing.T) {
	for live, want := range map[uint64]int{0: 1600, 16 << 20: 400, 64 << 20: 100, 1 << 30: leastPercent} {
		if got := percent(live); got != want {
			t.Errorf("with %d bytes live, got %d percent, want %d", live, got, want)
		}
	}
}
