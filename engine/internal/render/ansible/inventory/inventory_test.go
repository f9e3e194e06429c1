package inventory_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

func read(t *testing.T, ini string) *inventory.Inventory {
	t.Helper()
	inv := inventory.New()
	if fault := inv.AddINI(sourcetest.Text("hosts", ini)); fault != nil {
		t.Fatal(fault.Message)
	}
	return inv
}

func names(hosts []*inventory.Host) string {
	var all []string
	for _, host := range hosts {
		all = append(all, host.Name.String())
	}
	return strings.Join(all, " ")
}

func TestNamesOfHosts(t *testing.T) {
	for written, want := range map[string]string{
		"n[08:10]": "n08 n09 n10", "n[1:5:2].x": "n1.x n3.x n5.x", "[a:b]-[0:1]": "a-0 a-1 b-0 b-1", "n[:1]": "n0 n1",
		"n:2222": "n", "n[1:2]:22": "n1 n2", "2001:db8::1": "2001:db8::1", "[2001:db8::1]:22": "2001:db8::1", "n # m": "n",
	} {
		if got := names(read(t, written).Hosts); got != want {
			t.Errorf("%s gives %q, want %q", written, got, want)
		}
	}
}

func TestValuesAreTextUnlessPythonReadsThem(t *testing.T) {
	for written, want := range map[string]yaml.Kind{
		"50": yaml.Int, "50  # small": yaml.Int, "1.5": yaml.Float, "False": yaml.Bool, "None": yaml.Null, "['a', 1]": yaml.List, `{"a": True}`: yaml.Map,
		"false": yaml.String, "010": yaml.String, "1.30.1": yaml.String, "'50'": yaml.String, "[a]": yaml.String, "{{ a }}": yaml.String, "": yaml.String,
	} {
		if got := read(t, "[all:vars]\nv = "+written).Group(inventory.All).Vars[0].Value.Kind; got != want {
			t.Errorf("%s is of kind %d, want %d", written, got, want)
		}
	}
	// A host's line loses its quotes first.
	vars := read(t, `h a="50" b="x \"y\"" c='"50"'`).Hosts[0].Vars
	if got := fmt.Sprint(vars[0].Value.Kind == yaml.Int, " ", vars[1].Value, " ", vars[2].Value.Kind == yaml.String); got != `true x "y" true` {
		t.Errorf("got %s", got)
	}
}

func TestPatterns(t *testing.T) {
	inv := read(t, "lone\n[cp]\nc1\nc2\n[nodes]\nn1\nn2\nc2\n[k8s:children]\ncp\nnodes\n[empty]\n")
	for pattern, want := range map[string]string{
		"all": "lone c1 c2 n1 n2", "*": "lone c1 c2 n1 n2", "ungrouped": "lone", "k8s": "c1 c2 n1 n2", "nodes:cp": "n1 n2 c2 c1", "nodes, lone": "n1 n2 c2 lone",
		"nodes:!cp": "n1 n2", "!cp:nodes": "n1 n2", "nodes:&cp": "c2", "!k8s": "lone", "cp[0]": "c1", "nodes[-1]": "c2", "nodes[1:]": "n2 c2", "nodes[0:1]": "n1 n2",
		"cp[5]": "", "n?": "n1 n2", `~c\d`: "c1 c2", "empty": "", "absent": "", "": "",
	} {
		if got := names(inv.Match(inventory.Terms(pattern))); got != want {
			t.Errorf("%s matches %q, want %q", pattern, got, want)
		}
	}
}

func TestAGroupCannotHoldItself(t *testing.T) {
	fault := inventory.New().AddINI(sourcetest.Text("hosts", "[a:children]\nb\n[b:children]\na\n"))
	if fault == nil || fault.Span.String() != "a" {
		t.Errorf("got %+v", fault)
	}
}

func FuzzInventory(f *testing.F) {
	f.Add("[a]\nn[1:3]:22 v='x y'\n[b:children]\na\n[b:vars]\nw=[1]\n", "b:!n2:&a[0:]")
	f.Add("all:\n  children:\n    a: {hosts: {'n[a:c]': {v: 1}}}\n", "~n.*")
	f.Fuzz(func(t *testing.T, content, pattern string) {
		text, inv := sourcetest.Text("hosts", content), inventory.New()
		fault := inv.AddINI(text)
		if document, err := yaml.ParseDocument(text); err == nil && inventory.IsYAML(document) {
			fault = inv.AddYAML(document)
		}
		if fault != nil {
			sourcetest.Inside(t, fault.Span)
		}
		for _, host := range inv.Match(inventory.Terms(pattern)) {
			if inv.Host(host.Name.String()) != host || len(inv.GroupsOf(host)) == 0 {
				t.Errorf("%s is no host of the inventory, or is in no group", host.Name)
			}
		}
	})
}
