package parallel

import (
	"slices"
	"testing"
)

func TestNestedCallsKeepTheOrder(t *testing.T) {
	numbers := []int{1, 2, 3, 4, 5, 6, 7, 8}
	table := Map(numbers, func(a int) []int { return Map(numbers, func(b int) int { return 10*a + b }) })
	if all := slices.Concat(table...); len(all) != 64 || all[0] != 11 || !slices.IsSorted(all) {
		t.Errorf("got %v", table)
	}
	if busy := helpers.Load(); busy != 0 {
		t.Errorf("%d goroutines are still counted", busy)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	for bad := range 8 {
		func() {
			defer func() {
				if cause := recover(); cause != bad {
					t.Errorf("recovered %v, want %d", cause, bad)
				}
			}()
			Map([]int{0, 1, 2, 3, 4, 5, 6, 7}, func(n int) int {
				if n == bad {
					panic(n)
				}
				return n
			})
		}()
	}
}
