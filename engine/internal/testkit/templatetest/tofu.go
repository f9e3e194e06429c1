package templatetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Tofu runs some commands of the real tofu on a module, without the user's settings, and returns the state that they leave.
func Tofu(tb testing.TB, files map[string]string, commands ...[]string) []byte {
	tb.Helper()
	program, dir := Oracle(tb, "tofu"), tb.TempDir()
	Write(tb, dir, files)
	Write(tb, dir, map[string]string{"empty.tfrc": ""})
	for _, args := range commands {
		command := exec.CommandContext(tb.Context(), program, append(args, "-no-color", "-input=false")...)
		command.Dir, command.Env = dir, []string{"HOME=" + dir, "TF_CLI_CONFIG_FILE=empty.tfrc"}
		if output, err := command.CombinedOutput(); err != nil {
			tb.Fatalf("tofu: %v\n%s", err, output[max(0, len(output)-4000):])
		}
	}
	state, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	if err != nil {
		tb.Fatal(err)
	}
	return state
}
