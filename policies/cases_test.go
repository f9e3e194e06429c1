package policies_test

import (
	"os"
	"path"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/rules"
)

// TestCases runs the txtar file beside each rule. To pick one: go test ./policies -run Cases/removed-flag
func TestCases(t *testing.T) {
	set := builtIn(t)
	folder := rules.Source{Name: "policies", FS: os.DirFS(".")}
	for _, rule := range set.All() {
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			name := path.Join(path.Dir(strings.TrimPrefix(rule.Path, "policies/")), rule.ID+".txtar")
			result, err := engine.TestCase(t.Context(), set, folder, name)
			if err != nil {
				t.Fatal(err)
			}
			for _, failure := range result.Failures {
				t.Error(failure)
			}
		})
	}
}
