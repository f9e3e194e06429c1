package sandbox

import (
	"os"
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	if os.Getenv("KUBEVET_ORACLES") != "1" {
		t.Skip("set KUBEVET_ORACLES=1 to run bubblewrap")
	}
	box := Sandbox{Folder: t.TempDir()}
	for name, test := range map[string]struct {
		script, want string
		fails        bool
	}{
		"the input is a file":      {script: "cat " + Input, want: "text"},
		"the user is nobody":       {script: "id -u", want: "65534"},
		"the only network is lo":   {script: "grep -o '[a-z0-9]*:' /proc/net/dev", want: "lo:"},
		"the release is read-only": {script: "touch /kubernetes/file", fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := box.Run(t.Context(), Command{Path: "/bin/sh", Args: []string{"-c", test.script}, Input: "text"})
			if err != nil || result.Failed != test.fails || strings.TrimSpace(result.Stdout) != test.want {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
	if _, err := box.Run(t.Context(), Command{Path: Binaries + "/missing"}); err == nil {
		t.Error("a missing program passes for one that ran and failed")
	}
}

func TestMissingBubblewrapIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Sandbox{Folder: t.TempDir()}.Run(t.Context(), Command{Path: "/bin/true"})
	if err == nil || !strings.Contains(err.Error(), "needs bubblewrap") {
		t.Errorf("got %v", err)
	}
}
