package policies_test

import (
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
