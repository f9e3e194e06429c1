package release

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
)

const kubernetesModule = "k8s.io/kubernetes"

// quickBuild optimises only the standard library, where these programs spend most of their time.
var quickBuild = []string{"build", "-mod=mod", "-gcflags=all=-N -l -dwarf=false", "-gcflags=std="}

// module is what `go list -m` says about a version of Kubernetes.
type module struct{ Version, GoMod string }

// goMod is what `go mod edit -json` says about a go.mod.
type goMod struct {
	Go      string
	Replace []struct {
		Old, New struct{ Path, Version string }
	}
}

func goCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-buildvcs=false")
	return cmd
}

func goJSON(ctx context.Context, into any, args ...string) error {
	text, err := output(goCommand(ctx, os.TempDir(), args...))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// Newest gives the last minor that has had a final release.
func Newest(ctx context.Context) (minor int, err error) {
	var latest module
	if err := goJSON(ctx, &latest, "list", "-m", "-json", kubernetesModule+"@latest"); err != nil {
		return 0, err
	}
	_, err = fmt.Sscanf(latest.Version, "v1.%d.", &minor)
	return minor, err
}

// Build builds the components of a release such as "1.36.7", or for "1.36" of its newest one. They
// are linked apart, since each must hold only the flags and gates that its own imports register.
func (s Store) Build(ctx context.Context, minor int, release string) error {
	var kubernetes module
	if err := goJSON(ctx, &kubernetes, "list", "-m", "-json", kubernetesModule+"@v"+release); err != nil {
		return err
	}
	var upstream goMod
	if err := goJSON(ctx, &upstream, "mod", "edit", "-json", kubernetes.GoMod); err != nil {
		return err
	}
	if err := os.MkdirAll(string(s), 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(string(s), "build")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := os.WriteFile(filepath.Join(work, "go.mod"), []byte(buildModule(kubernetes.Version, upstream)), 0o644); err != nil {
		return err
	}
	args := slices.Concat(quickBuild, []string{"-ldflags=" + linkerFlags(kubernetes.Version, minor), "-o", "bin/"})
	for _, component := range inspect.Components() {
		args = append(args, kubernetesModule+"/cmd/"+component)
	}
	if _, err := output(goCommand(ctx, work, args...)); err != nil {
		return err
	}
	if err := os.MkdirAll(s.Folder(minor), 0o755); err != nil {
		return err
	}
	return os.Rename(filepath.Join(work, "bin"), filepath.Join(s.Folder(minor), "bin"))
}

// buildModule gives a go.mod that depends on Kubernetes. Replacements do not carry over to a
// dependent, so they are repeated, with each staging folder turned into its published version.
func buildModule(version string, upstream goMod) string {
	var text strings.Builder
	fmt.Fprintf(&text, "module build\ngo %s\nrequire %s %s\n", upstream.Go, kubernetesModule, version)
	for _, r := range upstream.Replace {
		if r.New.Version == "" {
			r.New.Path, r.New.Version = r.Old.Path, "v0"+strings.TrimPrefix(version, "v1")
		}
		fmt.Fprintf(&text, "replace %s => %s %s\n", r.Old.Path, r.New.Path, r.New.Version)
	}
	return text.String()
}

func linkerFlags(version string, minor int) string {
	flags := []string{"-s", "-w"}
	for _, pkg := range []string{"k8s.io/component-base/version", "k8s.io/client-go/pkg/version"} {
		flags = append(flags, fmt.Sprintf("-X %[1]s.gitVersion=%[2]s -X %[1]s.gitMajor=1 -X %[1]s.gitMinor=%[3]d", pkg, version, minor))
	}
	return strings.Join(flags, " ")
}
