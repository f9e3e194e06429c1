package engine_test

import (
	"os"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/policies"
	"github.com/kubevet/kubevet/rules"
)

// TestTreeCases runs all default rules on the broken and mended trees of testdata/cases. To pick some:
//
//	go test ./engine -run TreeCases/safety/yaml-tab
func TestTreeCases(t *testing.T) {
	set, err := rules.Load(policies.FS)
	if err != nil {
		t.Fatal(err)
	}
	folder := rules.Source{Name: "testdata/cases", FS: os.DirFS("../testdata/cases")}
	names, err := doublestar.Glob(folder.FS, "**/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no cases: %v", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(name, ".txtar"), func(t *testing.T) {
			t.Parallel()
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
