package parity

import (
	"strings"
	"testing"
)

func TestComplaintIsTheReasonAlone(t *testing.T) {
	log := strings.Split(`Flag --port has been deprecated
I0101 00:00:00.000000       1 server.go:1] Starting
E0101 00:00:00.000000       1 run.go:72] "command failed" err="bad port"
Usage:
  kubelet [flags]

goroutine 1 [running]:
main.main()`, "\n")
	if got, want := complaint(log), `"command failed" err="bad port"`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFollowWantsTheSignsInOrder(t *testing.T) {
	for log, want := range map[string]int{"one\ntwo\ntwo": 1, "two\none\n": 0, "": 0} {
		starts := 0
		follow(strings.NewReader(log), []string{"one", "two"}, func() { starts++ })
		if starts != want {
			t.Errorf("%q: started %d times, want %d", log, starts, want)
		}
	}
}
