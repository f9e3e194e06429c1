package templatetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Write puts files in a folder.
func Write(tb testing.TB, dir string, contents map[string]string) {
	tb.Helper()
	for name, content := range contents {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
}

// Playbook runs the real ansible-playbook in a folder, with this machine as every host, and returns what it prints.
func Playbook(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	args = append([]string{"--connection=local", "--extra-vars", `{"ansible_python_interpreter": "{{ ansible_playbook_python }}"}`}, args...)
	command := exec.CommandContext(tb.Context(), Oracle(tb, "ansible-playbook"), args...)
	home := tb.TempDir()
	command.Dir, command.Env = dir, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "LC_ALL=C.UTF-8", "ANSIBLE_REMOTE_TMP=" + home, "ANSIBLE_GATHERING=explicit",
		"ANSIBLE_PIPELINING=true", "ANSIBLE_DISPLAY_OK_HOSTS=false", "ANSIBLE_DISPLAY_SKIPPED_HOSTS=false", "ANSIBLE_DEPRECATION_WARNINGS=false",
	}
	output, err := command.CombinedOutput()
	if err != nil {
		tb.Fatalf("ansible-playbook: %v\n%s", err, output[max(0, len(output)-4000):])
	}
	return string(output)
}
