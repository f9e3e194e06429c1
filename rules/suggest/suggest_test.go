package suggest

import (
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	names := []string{"maxPods", "port", "node-ip", "node-id", "max-requests-inflight"}
	for _, test := range []struct {
		name, want string
		sure       bool
	}{
		{"max_pods", "maxPods", true},
		{"MaxPods", "maxPods", true},
		{"max-request-inflight", "max-requests-inflight", true},
		{"max-reqst-inflight", "max-requests-inflight", false},
		{"node-ix", "node-id", false},
		{"pod", "", false},
		{"", "", false},
	} {
		if got, sure := Nearest(test.name, slices.Values(names)); got != test.want || sure != test.sure {
			t.Errorf("Nearest(%q) = %q, %v; want %q, %v", test.name, got, sure, test.want, test.sure)
		}
	}
}
