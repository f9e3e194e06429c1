package policies_test

import (
	"bytes"
	"os"
	"path"
	"testing"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/rules"
)

// TestCases runs the txtar file beside each rule. To pick a folder or a rule:
//
//	go test ./policies -run Cases/kubelet/
//	go test ./policies -run Cases//removed-flag
func TestCases(t *testing.T) {
	set := builtIn(t)
	folder := rules.Source{Name: "policies", FS: os.DirFS(".")}
	for _, rule := range set.All() {
		name := path.Join(path.Base(path.Dir(rule.Path)), rule.ID)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, err := engine.TestCase(t.Context(), set, folder, name+".txtar")
			if err != nil {
				t.Fatal(err)
			}
			for _, failure := range result.Failures {
				t.Error(failure)
			}
		})
	}
}

// The manual shows the example policies in full.
func TestExamplesAreAsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../docs/writing-rules.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"pod-limit.cel.yaml", "plain-etcd.rego"} {
		if text, err := os.ReadFile("../docs/examples/policies/" + name); err != nil || !bytes.Contains(manual, text) {
			t.Errorf("docs/writing-rules.md does not show %s as it is (%v)", name, err)
		}
	}
}
