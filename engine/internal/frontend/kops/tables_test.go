package kops

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/testkit/factstest"
)

func TestFactsAreInTheCatalog(t *testing.T) { factstest.Check(t, facts()) }

func TestCuratedRowsNameGeneratedKeys(t *testing.T) {
	for _, row := range passedRows() {
		if len(schemas()[row.At(0)].forms(row.At(1), distribution.RunOf(row.At(2)))) == 0 {
			t.Errorf("passed.tsv: there is no key %v", row)
		}
	}
	for _, r := range refusals() {
		for _, name := range r.keys {
			if len(schemas()[string(r.component)].forms(name, r.releases)) == 0 {
				t.Errorf("refused.tsv: %s has no key %s", r.component, name)
			}
		}
	}
}

// A new release may add a key that kOps writes to the kubelet's file, which no tag shows.
func TestEachKubeletKeyGoesSomewhere(t *testing.T) {
	consumed := map[string]bool{"nodeLabels": true, "dockerDisableSharedPID": true, "podInfraContainerImage": true}
	for _, k := range keyRows() {
		if k.section != string(catalog.Kubelet) {
			continue
		}
		if k.flag == "" && k.field == "" && !consumed[k.name] {
			t.Errorf("%s has neither a flag nor a field in %v", k.name, k.releases)
		}
		if k.field != "" && len(catalog.FieldHistory("kubelet.config.k8s.io/v1beta1", "KubeletConfiguration", k.field)) == 0 {
			t.Errorf("%s goes to %s, which is no field", k.name, k.field)
		}
	}
}

func TestReleasesForAMinor(t *testing.T) {
	for minor, want := range map[catalog.Minor]distribution.Run{21: {First: 21, Last: 26}, 25: {First: 25, Last: 31}, 29: {First: 29, Last: 35}, 99: {First: 99, Last: 99}} {
		if got := releasesFor(minor); got != want {
			t.Errorf("%s: got %v, want %v", minor, got, want)
		}
	}
}
