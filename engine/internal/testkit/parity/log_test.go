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

func TestSignsCountInOrder(t *testing.T) {
	for log, want := range map[string]bool{"One\ntwo\ntwo": true, "two\none\n": false, "": false} {
		if got := signs("one", "two")(strings.Split(log, "\n")); got != want {
			t.Errorf("%q: got %t", log, got)
		}
	}
}

func TestAKubeletsLastWordsAreThatItCannotServe(t *testing.T) {
	const reason = `"Failed to listen and serve" err="open : no such file or directory"`
	if got := complaint([]string{"E0102 03:04:05.000000 1 a.go:1] " + reason, "E0102 03:04:05.000000 1 b.go:1] noise"}); got != reason {
		t.Errorf("the complaint is %q", got)
	}
}
