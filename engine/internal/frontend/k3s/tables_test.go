package k3s

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
)

func TestStockFlagsExist(t *testing.T) {
	for _, flag := range stockFlags() {
		for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
			name := strings.TrimSuffix(flag.name, "+")
			if _, exists := catalog.Flags(flag.component, minor)[name]; flag.minors.Has(int(minor)) && !exists {
				t.Errorf("%s has no --%s on %s", flag.component, name, minor)
			}
		}
	}
}

func TestTablesNameOptionsThatExist(t *testing.T) {
	reference := regexp.MustCompile(`\{([a-z][^{} ]*)\}`)
	var names []string
	for _, row := range slices.Concat(stockFlags(), stockFields(), defaults()) {
		for _, match := range reference.FindAllStringSubmatch(row.value, -1) {
			names = append(names, match[1])
		}
		names = append(names, strings.FieldsFunc(row.when, func(r rune) bool { return r == '|' || r == '!' })...)
	}
	for _, row := range defaults() {
		names = append(names, row.name)
	}
	for _, v := range variables() {
		if !slices.Contains([]string{"command", "map", "text", "lines", "kubelet"}, v.form) {
			names = append(names, v.form)
		}
	}
	for _, name := range append(names, ownKeys...) {
		if optionOf("", name) == nil && name != "cis" && name != "product" {
			t.Errorf("there is no option %s", name)
		}
	}
}

func TestExceptionsNameFlagsThatExisted(t *testing.T) {
	for _, e := range exceptions() {
		component := catalog.Component(strings.Replace(e.component, "*", "kubelet", 1))
		for _, name := range append(strings.Fields(e.flag), e.items...) {
			// k3s's own build adds this one.
			if len(catalog.FlagHistory(component, name)) == 0 && name != "advertise-port" {
				t.Errorf("%s never had --%s", component, name)
			}
		}
	}
}

func TestKubeletFieldsExist(t *testing.T) {
	kind, _ := catalog.KindAt(kubeadm.KubeletAPIVersion, kubeadm.KubeletKind, catalog.Newest())
	s := &settings{product: k3s, role: server}
	for _, field := range stockFields() {
		at := kind.Root
		for step := range strings.SplitSeq(field.name, ".") {
			if at = at.Fields[step]; at == nil {
				t.Fatalf("there is no field %s", field.name)
			}
		}
		if s.fieldValue(field) == nil {
			t.Errorf("the value of %s does not parse", field.name)
		}
	}
}

func TestReleaseHasChange(t *testing.T) {
	for version, want := range map[string]bool{
		"v1.29.15": false, "v1.30.11+k3s1": false, "v1.30.12": true, "v1.31": true, "v1.32.3": false, "v1.32.10": true, "v1.33.0": true,
	} {
		if got := releaseIn(version).has("1.30.12,1.31.8,1.32.4"); got != want {
			t.Errorf("%s: got %t", version, got)
		}
	}
}
