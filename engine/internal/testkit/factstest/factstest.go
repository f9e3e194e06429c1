// Package factstest holds a distribution's table of facts to the catalog.
package factstest

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Check fails a test for each flag or field that a distribution is said to set on a minor that lacks it, and for each malformed row.
func Check(t *testing.T, facts []distribution.Fact) {
	t.Helper()
	if len(facts) == 0 {
		t.Fatal("there are no facts")
	}
	for _, fact := range facts {
		if !fact.Component.Descriptor().IsDaemon() {
			t.Errorf("%s is no component", fact.Component)
		}
		for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
			if problem := problemOn(fact, minor); problem != "" && fact.Minors.Has(int(minor)) {
				t.Errorf("%s %s %s on %s: %s", fact.Component, fact.Effect, fact.Name, minor, problem)
				break
			}
		}
	}
}

func problemOn(fact distribution.Fact, minor catalog.Minor) string {
	measured := fact.Component.Descriptor().MeasuredFlags
	if fact.Component == catalog.Etcd {
		minor = catalog.ShippedEtcd("kubeadm", minor)[0]
	}
	switch fact.Effect {
	case distribution.Sets, distribution.Precedes, distribution.Joins, distribution.Forces:
		if _, exists := catalog.Flags(fact.Component, minor)[fact.Name]; measured && !exists {
			return "there is no such flag"
		}
	case distribution.Denies, distribution.Advises:
		if measured && !strings.HasSuffix(fact.Name, "*") && len(catalog.FlagHistory(fact.Component, fact.Name)) == 0 {
			return "there never was such a flag"
		}
	case distribution.SetsField, distribution.DefaultsField, distribution.ForcesField:
		if _, err := yaml.ParseDocument(source.Plain(strings.ReplaceAll(fact.Value, "{?}", "x"))); fact.Value == "" || err != nil && !strings.Contains(fact.Value, "{") {
			return "its value is no YAML"
		}
		if !hasField(fact, minor) {
			return "there is no such field"
		}
	case distribution.DeniesField, distribution.Mounts, distribution.MountsReadOnly:
	default:
		return "there is no such effect"
	}
	return ""
}

func hasField(fact distribution.Fact, minor catalog.Minor) bool {
	for _, apiVersion := range catalog.APIVersions(fact.Component.ConfigKind()) {
		kind, served := catalog.KindAt(apiVersion, fact.Component.ConfigKind(), minor)
		if !served {
			continue
		}
		at := kind.Root
		for step := range strings.SplitSeq(fact.Name, ".") {
			if at != nil && at.Kind == catalog.Object {
				at = at.Fields[step]
			}
		}
		if at != nil {
			return true
		}
	}
	return false
}
