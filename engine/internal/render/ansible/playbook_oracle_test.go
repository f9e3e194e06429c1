package ansible_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/ansible"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

var (
	firstSeed    = flag.Uint64("seed", 1, "the seed of the first project that Ansible runs")
	projectCount = flag.Uint64("projects", 5, "how many projects Ansible runs")
	keep         = flag.String("keep", "", "a folder that keeps the projects and what Ansible wrote, so that it need not run again")
)

// quickCopy stands in for the last step of Ansible's template action, which would start two modules to copy the rendered file.
const quickCopy = `
import os, shutil
from ansible.plugins.action import ActionBase

class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        os.makedirs(os.path.dirname(self._task.args["dest"]), exist_ok=True)
        shutil.copyfile(self._task.args["src"], self._task.args["dest"])
        return {}
`

func TestEachHostsFilesEqualAnsibles(t *testing.T) {
	templatetest.Oracle(t, "ansible-playbook")
	for seed := *firstSeed; seed < *firstSeed+*projectCount; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			project, dir := generateProject(seed), t.TempDir()
			if *keep != "" {
				dir = filepath.Join(*keep, fmt.Sprint(seed))
			}
			got, want := writtenByKubevet(project), writtenByAnsible(t, project, dir)
			names := slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want)))
			for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
				if got[name] != want[name] {
					t.Errorf("%s\n%s", name, udiff.Unified("Ansible", "kubevet", want[name], got[name]))
				}
			}
			t.Logf("Ansible wrote %d files", len(want))
		})
	}
}

// writtenByAnsible returns the files of each host, by paths such as node1/etc/kubelet.
func writtenByAnsible(t *testing.T, project generated, dir string) map[string]string {
	t.Helper()
	hosts := filepath.Join(dir, "written")
	if _, err := os.Stat(filepath.Join(dir, "done")); err != nil {
		extraVars := maps.Clone(project.extraVars)
		extraVars["root"] = hosts + "/{{ inventory_hostname }}"
		encoded, err := json.Marshal(extraVars)
		if err != nil {
			t.Fatal(err)
		}
		templatetest.Write(t, dir, project.files)
		templatetest.Write(t, dir, map[string]string{"action_plugins/copy.py": quickCopy})
		templatetest.Playbook(t, dir, "--inventory", project.inventory, "--extra-vars", string(encoded), "site.yml")
		templatetest.Write(t, dir, map[string]string{"done": ""})
	}
	written := map[string]string{}
	names, err := fs.Glob(os.DirFS(hosts), "*/etc/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(hosts, name))
		if err != nil {
			t.Fatal(err)
		}
		written[name] = string(content)
	}
	return written
}

func writtenByKubevet(project generated) map[string]string {
	vars := template.Vars{Values: maps.Clone(project.extraVars)}
	vars.Values["root"] = "/"
	written := map[string]string{}
	for _, found := range ansible.Find(templatetest.NewTree(project.files), vars) {
		for _, cluster := range found.Clusters() {
			if cluster.Nodes == nil {
				continue
			}
			for _, node := range cluster.Nodes(34) {
				for _, host := range node.Hosts {
					for _, output := range node.Baseline {
						if !strings.HasPrefix(host, "lab") {
							written[path.Join(host, output.Install)] = source.Display(output.Text.String())
						}
					}
				}
			}
		}
	}
	return written
}
