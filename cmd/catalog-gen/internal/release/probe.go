package release

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

const apiserverModule = "k8s.io/apiserver"

// celModule matches the path of cel-go, which differs between its versions.
var celModule = regexp.MustCompile(`[\w./]+/cel-go\b`)

// BuildProbe builds a program of one file as folder/bin/probe, against the k8s.io/apiserver of a release
// such as "1.34.3" and the cel-go which that uses. The folder must be empty, and becomes a module.
func BuildProbe(ctx context.Context, folder, source, release string) error {
	goMod := "module probe\nrequire " + apiserverModule + " " + stagingVersion("v"+release) + "\n"
	if err := os.WriteFile(filepath.Join(folder, "go.mod"), []byte(goMod), 0o644); err != nil {
		return err
	}
	imports, err := output(goCommand(ctx, folder, "list", "-mod=mod", "-f", "{{.Imports}}", apiserverModule+"/pkg/cel/environment"))
	if err != nil {
		return err
	}
	source = celModule.ReplaceAllLiteralString(source, string(celModule.Find(imports)))
	if err := os.WriteFile(filepath.Join(folder, "main.go"), []byte(source), 0o644); err != nil {
		return err
	}
	_, err = output(goCommand(ctx, folder, slices.Concat(quickBuild, []string{"-trimpath", "-ldflags=-s -w", "-o", "bin/probe", "main.go"})...))
	return err
}
