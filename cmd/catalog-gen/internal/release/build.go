package release

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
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

// module is what `go list -m` says about a module.
type module struct{ Path, Version, GoMod, Dir string }

// goMod is what `go mod edit -json` says about a go.mod.
type goMod struct {
	Go      string
	Require []module
	Replace []struct{ Old, New module }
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
	staging := stagingVersions(ctx, kubernetes.Version, upstream)
	if err := os.MkdirAll(string(s), 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(string(s), "build")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := os.WriteFile(filepath.Join(work, "go.mod"), []byte(buildModule(kubernetes.Version, upstream, staging)), 0o644); err != nil {
		return err
	}
	if err := supplyOpenAPI(ctx, work, kubernetes.Version); err != nil {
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
// dependent, so they are repeated, with each staging folder turned into a published version.
// The other modules are pinned too, so that no stand-in changes what the release was built with.
func buildModule(version string, upstream goMod, staging map[string]string) string {
	used := map[string]module{}
	for _, required := range upstream.Require {
		used[required.Path] = required
	}
	for _, r := range upstream.Replace {
		if used[r.Old.Path] = r.New; r.New.Version == "" {
			used[r.Old.Path] = module{Path: r.Old.Path, Version: cmp.Or(staging[r.Old.Path], stagingVersion(version))}
		}
	}
	// Its older release crashes on any map since Go 1.18.
	if old := used["github.com/modern-go/reflect2"]; old.Version == "v1.0.1" {
		used[old.Path] = module{Path: old.Path, Version: "v1.0.2"}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "module build\ngo %s\nrequire %s %s\n", upstream.Go, kubernetesModule, version)
	for _, path := range slices.Sorted(maps.Keys(used)) {
		fmt.Fprintf(&text, "replace %s => %s %s\n", path, used[path].Path, used[path].Version)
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
