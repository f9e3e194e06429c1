package hcl

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

var seed = flag.Uint64("seed", 1, "the seed of the expressions that are compared with tofu")

// byTofu returns what the real tofu gives for expressions of strings. The module has no provider, so nothing is fetched or made.
func byTofu(t *testing.T, declarations string, expressions []string, files map[string]string) []string {
	t.Helper()
	contents := map[string]string{"main.tf": declarations + "output \"all\" {\nvalue = [\n" + strings.Join(expressions, ",\n") + "\n]\n}\n"}
	maps.Copy(contents, files)
	content := templatetest.Tofu(t, contents, []string{"apply", "-auto-approve"})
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

// A value where tofu gives an error does no harm, as such a module makes no cluster. There must be few all the same.
func TestGeneratedValuesAreTofus(t *testing.T) {
	var declarations strings.Builder
	for _, v := range variables {
		fmt.Fprintf(&declarations, "variable %q {\ntype = %s\ndefault = %s\n}\n", v[0], v[1], v[2])
	}
	expressions, files := generated(*seed, 4000)
	values := byTofu(t, declarations.String(), expressions, files)
	shared := newHost(t, "", files).files
	refused, lenient := 0, 0
	for i, want := range values {
		h := newHost(t, testModule()+"out = "+expressions[i], nil)
		h.files = shared
		switch got := h.text().String(); {
		case want == "error":
			if refused++; got != want {
				lenient++
			}
		case got != want:
			t.Errorf("%s\n got %s\nwant %s\n%s", expressions[i], source.Display(got), want, files[templateName.FindString(expressions[i])])
		}
	}
	t.Logf("of %d expressions, tofu refuses %d, and %d of those get a value", len(values), refused, lenient)
	if refused > len(values)/4 || lenient > len(values)/50 {
		t.Error("that is too many")
	}
}
