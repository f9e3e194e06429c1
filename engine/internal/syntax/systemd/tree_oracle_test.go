package systemd_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	units "github.com/kubevet/kubevet/engine/internal/frontend/systemd"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
)

// nullLink is the content that stands for a link to /dev/null.
const nullLink = "/dev/null"

// generateTree spreads a unit and its drop-ins over systemd's folders.
func generateTree(random *rand.Rand) map[string]string {
	folder := func() string {
		return generate(random, 1, "etc/systemd/system/", "etc/systemd/system/", "run/systemd/system/", "usr/lib/systemd/system/",
			"usr/local/lib/systemd/system/")
	}
	content := func(id int, command string) string {
		if random.IntN(5) == 0 {
			return generate(random, 1, "", nullLink, "\n", "# nothing\n")
		}
		return "[Service]\n" + command + generate(random, 3, fmt.Sprintf("Environment=A=--a%d\n", id), fmt.Sprintf("Environment=B=--b%d\n", id),
			"Environment=\"A=--x --y\" B=--x\n", "Environment=\n", "UnsetEnvironment=A\n", "UnsetEnvironment=B=--x C\n", "UnsetEnvironment=\n",
			"UnsetEnvironment='A=--x --y'\n", "UnsetEnvironment=A=--x --y\n", "UnsetEnvironment=B \"A\n", "UnsetEnvironment=B=\n")
	}
	command := func(id int) string {
		return fmt.Sprintf("EnvironmentFile=-/absent\nExecStart=\nExecStart=/kube-proxy --unit%d $A $B\n", id)
	}
	files := map[string]string{"usr/lib/systemd/system/kube-proxy.service": "[Service]\n" + command(0)}
	for id := range random.IntN(3) {
		files[folder()+"kube-proxy.service"] = content(id, command(id+1))
	}
	for id := range random.IntN(7) {
		name := generate(random, 1, "kube-proxy.service.d/", "kube-proxy.service.d/", "kube-.service.d/", "service.d/") +
			generate(random, 1, "10-a.conf", "10-a.conf", "9-b.conf", "Z.conf", "a.conf", ".a.conf")
		files[folder()+name] = content(id, generate(random, 1, "", "", command(id+10)))
	}
	return files
}

// join gives the arguments of the command that kubevet takes to be in force, or nil.
func join(files map[string]string) []string {
	var found model.Set
	paths := slices.Sorted(maps.Keys(files))
	for _, path := range paths {
		if files[path] == nullLink {
			found.Files = append(found.Files, &model.File{Place: all.FrontEnds().PlaceOf(path), Format: model.Unit, Masked: true})
		} else if all.FrontEnds().Relevant(path, []byte(files[path])) {
			found.Add(all.FrontEnds().Plain(all.FrontEnds().PlaceOf(path), source.NewFile(path, []byte(files[path]))))
		}
	}
	var args []string
	for _, l := range units.Join(found.Files, locate.New(paths, found, nil)).Launches {
		for _, arg := range l.Args {
			if !l.Dormant && l.Extent != model.Part {
				args = append(args, arg.String())
			}
		}
	}
	return args
}

func writeTree(t *testing.T, root string, files map[string]string) {
	t.Helper()
	write(t, filepath.Join(root, "kube-proxy"), "")
	for name, content := range files {
		path := filepath.Join(root, name)
		if write(t, path, content); content != nullLink {
			continue
		}
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(nullLink, path); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTreesAgainstSystemd(t *testing.T) {
	library, folder, random := library(t), t.TempDir(), rand.New(rand.NewPCG(5, 6))
	const verify = `for root; do echo "== tree"; SYSTEMD_LOG_LEVEL=debug systemd-analyze verify --man=no --root=/w/$root kube-proxy.service; done`
	var trees []map[string]string
	script := []string{"sh", "-c", verify, "sh"}
	for i := range 200 {
		trees, script = append(trees, generateTree(random)), append(script, fmt.Sprint(i))
		writeTree(t, filepath.Join(folder, fmt.Sprint(i)), trees[i])
	}
	// The status says only whether the last unit was refused.
	output, _ := sandboxed(folder, script...).Output()
	var questions []question
	for i, part := range strings.Split(string(output), "== tree\n")[1:] {
		q, env := question{Path: fmt.Sprint(i, ".env"), Args: []string{}}, ""
		settings := parseDumps(part)["kube-proxy.service"]
		if run := slices.Index(settings, "run"); run >= 0 {
			settings, q.Args = settings[:run], settings[run+1:]
		}
		for _, setting := range settings {
			if word, ok := strings.CutPrefix(setting, unsetMark); ok {
				q.Unset = append(q.Unset, word)
			} else {
				env += setting + "\n"
			}
		}
		write(t, filepath.Join(folder, q.Path), env)
		questions = append(questions, q)
	}
	started := 0
	for i, want := range ask(t, library, folder, questions) {
		if got := join(trees[i]); !slices.Equal(got, want.Args) {
			t.Errorf("%q:\n got %q\nwant %q", trees[i], got, want.Args)
		}
		started += min(len(want.Args), 1)
	}
	if started < len(trees)/2 || started == len(trees) {
		t.Errorf("systemd would start %d of %d services", started, len(trees))
	}
}
