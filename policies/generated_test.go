package policies_test

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/kubevet/kubevet/policies"
	"github.com/kubevet/kubevet/rules"
)

var update = flag.Bool("update", false, "write the generated files")

func generated(t *testing.T, path string, want []byte) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, want, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
		t.Errorf("%s is out of date; run: go generate ./policies", path)
	}
}

func TestGeneratedArchive(t *testing.T) {
	archive, err := rules.Precompile(policies.FS)
	if err != nil {
		t.Fatal(err)
	}
	generated(t, rules.Precompiled, archive)
}
