package talos

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

type object = map[string]any

type generator struct {
	*rand.Rand
	// hasHostname says that the second document is still there. talosctl 1.12 mistakes a deletion of one that is not for a document.
	hasHostname bool
}

func (g *generator) one(choices ...any) any { return choices[g.IntN(len(choices))] }

var deletion = object{"$patch": "delete"}

// setting returns the path of a setting, and a value for it.
func (g *generator) setting() (string, any) {
	section := g.one("machine/kubelet", "cluster/apiServer", "cluster/controllerManager", "cluster/scheduler", "cluster/proxy", "cluster/etcd").(string)
	names := func() any { return []any{g.one("kube-system", "a", "b")} }
	switch g.IntN(12) {
	case 0, 1, 2:
		return section + "/extraArgs/" + g.one("v", "feature-gates").(string), g.one("2", "A=true", "B=false", "")
	case 3:
		return section + "/extraArgs", object{g.one("v", "x").(string): g.one("1", "y")}
	case 4:
		return "machine/kubelet/extraConfig/" + g.one("maxPods", "cpuCFSQuota", "evictionHard/memory.available").(string), g.one(0, 7, 8, "1Gi", true, false)
	case 5:
		return "machine/kubelet/extraConfig/allowedUnsafeSysctls", names()
	case 6:
		return "cluster/apiServer/extraVolumes", []any{object{"hostPath": g.one("/var/a", "/var/b"), "mountPath": "/a"}}
	case 7:
		own := object{"exemptions": object{"namespaces": names()}, "defaults": object{"enforce": g.one("privileged", "restricted")}}
		return "cluster/apiServer/admissionControl", []any{object{"name": g.one("PodSecurity", "Other"), "configuration": own}}
	case 8:
		return "cluster/apiServer/auditPolicy", object{"rules": []any{object{"level": g.one("None", "Request")}}}
	case 9:
		return "cluster/network/" + g.one("podSubnets", "serviceSubnets").(string), []any{g.one("10.1.0.0/16", "10.2.0.0/16")}
	case 10:
		return "cluster/apiServer/authorizationConfig", []any{object{"name": g.one("node", "rbac"), "type": "Node"}}
	}
	return "cluster/" + g.one("proxy/disabled", "proxy/disabled", "proxy/disable", "scheduler/extraArg").(string), g.one(true, false)
}

func (g *generator) patch() any {
	path, value := g.setting()
	switch g.IntN(10) {
	case 0, 1:
		return []any{object{"op": g.one("add", "add", "replace", "remove"), "path": "/" + path, "value": value}}
	case 2:
		path, value = "/cluster/apiServer/extraVolumes/-", object{"hostPath": "/var/c", "mountPath": "/c"}
		if g.IntN(3) > 0 {
			path, value = "/cluster/apiServer/admissionControl/"+g.one("0", "1", "2").(string), object{"name": "New"}
		}
		return []any{object{"op": g.one("add", "remove"), "path": path, "value": value}}
	case 3:
		value = deletion
	case 4:
		if g.hasHostname {
			g.hasHostname = false
			return object{"apiVersion": "v1alpha1", "kind": "HostnameConfig", "$patch": "delete"}
		}
		path, value = "cluster/apiServer/admissionControl", []any{object{"$patch": "delete", "name": g.one("PodSecurity", "Other")}}
	}
	keys := strings.Split(path, "/")
	for _, key := range slices.Backward(keys) {
		value = object{key: value}
	}
	return value
}

// plain returns a node's value without what is unknown or empty.
func plain(node, model *yaml.Node) any {
	switch {
	case node == nil, node.Is(yaml.Null), model.Is(yaml.Unknown):
		return nil
	case node.Is(yaml.Map):
		members := object{}
		for _, entry := range node.Entries {
			if value := plain(entry.Value, model.Get(entry.Key.String())); value != nil {
				members[entry.Key.String()] = value
			}
		}
		if len(members) == 0 {
			return nil
		}
		return members
	case node.Is(yaml.List):
		var items []any
		for _, item := range node.Items {
			if value := plain(item, nil); value != nil {
				items = append(items, value)
			}
		}
		if items == nil {
			return nil
		}
		return items
	}
	return node.String()
}

func parse(t *testing.T, text string) []*yaml.Node {
	t.Helper()
	nodes, err := yaml.Talos.Parse(new(placeholder.Replacer).Replace(source.NewFile("patch.yaml", []byte(text)).Text(), placeholder.Data))
	if err != nil {
		t.Fatal(err)
	}
	return nodes
}

// TestPatchesAsTalosctl applies seeded patches to what talosctl generates. The same ones must fail, and the others give the same sections.
func TestPatchesAsTalosctl(t *testing.T) {
	if os.Getenv("KUBEVET_ORACLES") != "1" {
		t.Skip("set KUBEVET_ORACLES=1 to compare with talosctl")
	}
	folder := t.TempDir()
	for _, contract := range []string{"11", "12"} {
		command := exec.CommandContext(t.Context(), "talosctl", "gen", "config", "demo", "https://192.0.2.10:6443", "--talos-version", "v1."+contract, "-o", filepath.Join(folder, contract))
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	failed := 0
	const runs = 250
	for seed := range uint64(runs) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 14))}
		r := &recipe{role: g.one(controlPlane, controlPlane, controlPlane, worker).(role), base: generatedBase, contract: release{minor: g.one(11, 11, 12).(int)}}
		g.hasHostname = r.contract.minor == 12
		args := []string{"machineconfig", "patch", filepath.Join(folder, fmt.Sprint(r.contract.minor), string(r.role)+".yaml")}
		for range 1 + g.IntN(5) {
			text, _ := json.Marshal(g.patch())
			args, r.layers = append(args, "-p", string(text)), append(r.layers, &layer{nodes: parse(t, string(text))})
		}
		got := r.cook()
		checker{&got.remarks, distribution.Run{First: 12, Last: 12}}.check(got)
		out, err := exec.CommandContext(t.Context(), "talosctl", args...).CombinedOutput()
		if err != nil {
			failed++
		}
		got.remarks.List = slices.DeleteFunc(got.remarks.List, func(remark model.Remark) bool { return remark.Kind == "replacedLists" })
		if refused := len(got.remarks.List) > 0; refused || err != nil {
			compareFailures(t, args[2:], got, err != nil, string(out))
			continue
		}
		want := parse(t, string(out))[0]
		for _, s := range append(settings[:len(settings):len(settings)], setting{section: "cluster.network"}) {
			keys := strings.Split(s.section, ".")
			own := got.get(keys...)
			if a, b := plain(own, own), plain(want.Get(keys...), own); !reflect.DeepEqual(a, b) {
				t.Errorf("%q\n%s is %v\nwant %v", args[2:], s.section, a, b)
			}
		}
	}
	if failed < runs/10 || failed > runs*3/4 {
		t.Errorf("talosctl refused %d of %d runs, so one side is hardly tested", failed, runs)
	}
}

func compareFailures(t *testing.T, args []string, got *config, refused bool, output string) {
	t.Helper()
	if !refused {
		// It prints the result of a JSON patch without decoding it, which a machine then does.
		file := filepath.Join(t.TempDir(), "result.yaml")
		if err := os.WriteFile(file, []byte(output), 0o600); err != nil {
			t.Fatal(err)
		}
		refused = exec.CommandContext(t.Context(), "talosctl", "machineconfig", "patch", file, "-p", `{"debug": false}`).Run() != nil
	}
	if !refused {
		t.Errorf("%q\ntalosctl takes it, but got %+v", args, got.remarks.List[0])
	} else if len(got.remarks.List) == 0 {
		t.Errorf("%q\nno remark, but talosctl says: %s", args, output)
	}
}
