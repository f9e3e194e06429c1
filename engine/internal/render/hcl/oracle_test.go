package hcl

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// byTofu returns what the real tofu gives for expressions of strings. The module has no provider, so nothing is fetched or made.
func byTofu(t *testing.T, declarations string, expressions []string, files map[string]string) []string {
	t.Helper()
	program, dir := templatetest.Oracle(t, "tofu"), t.TempDir()
	contents := map[string]string{"empty.tfrc": "", "main.tf": declarations + "output \"all\" {\nvalue = [\n" + strings.Join(expressions, ",\n") + "\n]\n}\n"}
	maps.Copy(contents, files)
	templatetest.Write(t, dir, contents)
	command := exec.CommandContext(t.Context(), program, "apply", "-auto-approve", "-no-color", "-input=false")
	command.Dir, command.Env = dir, []string{"HOME=" + dir, "TF_CLI_CONFIG_FILE=empty.tfrc"}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("tofu: %v\n%s", err, output[max(0, len(output)-4000):])
	}
	content, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	if err != nil {
		t.Fatal(err)
	}
	var state struct {
		Outputs struct{ All struct{ Value []string } }
	}
	if err := json.Unmarshal(content, &state); err != nil || len(state.Outputs.All.Value) != len(expressions) {
		t.Fatalf("tofu gave %d values for %d expressions: %v", len(state.Outputs.All.Value), len(expressions), err)
	}
	return state.Outputs.All.Value
}

func TestKnownValuesAreTofus(t *testing.T) {
	expressions, values := knownCases(t)
	for i := range expressions {
		expressions[i] = guarded(expressions[i])
	}
	for i, got := range byTofu(t, "", expressions, testFiles) {
		if got != values[i] {
			t.Errorf("%s\n tofu %s\ntable %s", expressions[i], got, values[i])
		}
	}
}
