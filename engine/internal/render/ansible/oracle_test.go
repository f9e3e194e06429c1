package ansible

import (
	"os"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// byAnsible runs a function of a path on each text, in Ansible's own Python, and returns what it raises.
func byAnsible(t *testing.T, function string, texts []string) []string {
	t.Helper()
	program, err := os.ReadFile(templatetest.Oracle(t, "ansible-inventory"))
	if err != nil {
		t.Fatal(err)
	}
	python, _, _ := strings.Cut(strings.TrimPrefix(string(program), "#!"), "\n")
	return templatetest.By(t, append(strings.Fields(python), "-c", `
import json, os, sys
os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
from ansible.parsing.dataloader import DataLoader
`+function+`
def verdict(text):
    with open(sys.argv[1], "w") as file:
        file.write(text)
    try:
        read(sys.argv[1])
    except Exception as error:
        return repr(error)
    return ""
json.dump([verdict(text) for text in json.load(sys.stdin)], sys.stdout)
`, t.TempDir()+"/file"), texts)
}

func TestVarsFilesAreRefusedAsByAnsible(t *testing.T) {
	texts := templatetest.Mutations(`# The nodes
---
base: &base {pods: 110, labels: [a, "b: c"]}
address: "{{ ansible_host }}:6443"
node:
  <<: *base
  flags:
    - '--v={{ level }}'
    - name: it's
      value: ~
secret: !vault |
  $ANSIBLE_VAULT;1.1;AES256
  6162
format: !unsafe '{{ .Name }}'
text: >-
  folded # text
last: [1, 2] # comment
...
`)
	verdicts := byAnsible(t, `
def read(path):
    assert isinstance(DataLoader().load_from_file(path, cache="none") or {}, dict)`, texts)
	templatetest.CompareRefusals(t, texts, verdicts, 0.9, func(text source.Text) *source.Error {
		_, fault := parse(file{part: groupVars}, text.Span().File)
		return fault
	})
}

func TestInventoriesAreRefusedAsByAnsible(t *testing.T) {
	texts := templatetest.Mutations(`; The cluster
[all]
first ansible_host=10.0.0.1 labels="a b" note='it' # it's the first
node[1:3].example.com:22 path=a\ b
[nodes] # all of them
first
[all:children]
nodes # c
[all:vars]
pods = it's 110
`)
	verdicts := byAnsible(t, `
from ansible.inventory.data import InventoryData
from ansible.plugins.loader import init_plugin_loader, inventory_loader
init_plugin_loader()
def read(path):
    inventory_loader.get("ini").parse(InventoryData(), DataLoader(), path)`, texts)
	templatetest.CompareRefusals(t, texts, verdicts, 0.5, func(text source.Text) *source.Error { return inventory.New().AddINI(text) })
}
