package catalog

import (
	"encoding/json"
	"os"
	"path"
	"regexp"
	"slices"
	"testing"
)

func TestDescriptorsAgreeWithTheMeasuredTables(t *testing.T) {
	for _, d := range Components() {
		name := string(d.Name)
		expect(t, name+" is listed once", d.Name.Descriptor() == d, true)
		expect(t, name+" has a product", slices.Contains([]Product{Kubernetes, EtcdProduct}, d.Product), d.Role != Neighbour)
		expect(t, name+" has a role", d.IsDaemon() || d.Role == Tool || d.Role == Distribution || d.Role == Neighbour, true)
		expect(t, name+" has measured flags", len(FlagNames(d.Name)) > 0, d.MeasuredFlags)
		expect(t, name+" has measured gates", len(GateNames(d.Name)) > 0, d.MeasuredGates)
		if d.MeasuredFlags && d.ConfigFlag != "" {
			expect(t, name+" takes --"+d.ConfigFlag, slices.Contains(FlagNames(d.Name), d.ConfigFlag), true)
		}
		if d.ConfigKind != "" {
			versions := APIVersions(d.ConfigKind)
			expect(t, name+"'s kind is in its group", len(versions) > 0 && path.Dir(versions[0]) == d.ConfigGroup, true)
		}
	}
	expect(t, "an unknown component", Component("kubectl").Descriptor(), &Descriptor{})
}

func TestSchemasListTheComponents(t *testing.T) {
	for file, want := range map[string][]Component{
		"rule-input.schema.json": WithRole(NodeDaemon, ControlPlaneDaemon, Tool, Distribution, Neighbour),
		"kubevet.schema.json":    WithRole(NodeDaemon, ControlPlaneDaemon),
	} {
		text, err := os.ReadFile("../../../docs/schemas/" + file)
		if err != nil {
			t.Fatal(err)
		}
		var listed []Component
		if err := json.Unmarshal(regexp.MustCompile(`\[\s*"kubelet",\s*"kube-proxy"[^]]*]`).Find(text), &listed); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		expect(t, file, slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(want)))
	}
}
