//go:build unix

package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/input/workspace"
)

func TestReplace(t *testing.T) {
	for name, c := range map[string]struct {
		// meddle runs between the reading and the writing of root/sub/second.
		meddle func(root, outside string) error
		want   string
	}{
		"untouched": {meddle: func(string, string) error { return nil }},
		"edited": {want: "changed since", meddle: func(root, _ string) error {
			return os.WriteFile(filepath.Join(root, "sub/second"), []byte("new work"), 0o600)
		}},
		"removed": {want: "no such file", meddle: func(root, _ string) error { return os.Remove(filepath.Join(root, "sub/second")) }},
		"now a link": {want: "regular file", meddle: func(root, outside string) error {
			second := filepath.Join(root, "sub/second")
			return errors.Join(os.Remove(second), os.Symlink(filepath.Join(outside, "second"), second))
		}},
		"now below a link": {want: "escapes", meddle: func(root, outside string) error {
			sub := filepath.Join(root, "sub")
			return errors.Join(os.RemoveAll(sub), os.Symlink(outside, sub))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			root, outside := t.TempDir(), t.TempDir()
			first, old := filepath.Join(root, "first"), []byte("old")
			if err := errors.Join(
				os.WriteFile(first, old, 0o600), os.Chmod(first, 0o454), os.Mkdir(filepath.Join(root, "sub"), 0o700),
				os.WriteFile(filepath.Join(root, "sub/second"), old, 0o600), os.WriteFile(filepath.Join(outside, "second"), old, 0o600), c.meddle(root, outside),
			); err != nil {
				t.Fatal(err)
			}
			err := workspace.Replace(t.Context(), root, []workspace.Replacement{{Path: "first", Old: old, New: []byte("new")}, {Path: "sub/second", Old: old, New: []byte("new")}})
			wantFirst := "new"
			if c.want != "" {
				wantFirst = "old"
			}
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
			for path, want := range map[string]string{first: wantFirst, filepath.Join(outside, "second"): "old"} {
				if got, _ := os.ReadFile(path); string(got) != want {
					t.Errorf("%s holds %q, want %q", path, got, want)
				}
			}
			if info, err := os.Stat(first); err != nil || info.Mode() != 0o454 {
				t.Errorf("the mode changed: %v, %v", info, err)
			}
			top, _ := filepath.Glob(filepath.Join(root, ".kubevet-*"))
			if below, _ := filepath.Glob(filepath.Join(root, "sub/.kubevet-*")); len(top)+len(below) > 0 {
				t.Errorf("drafts are left: %v %v", top, below)
			}
		})
	}
}
