package talos

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/testkit/factstest"
)

func TestFacts(t *testing.T) { factstest.Check(t, facts()) }

func TestSectionsAreListed(t *testing.T) {
	for section, fields := range sections() {
		for key, f := range fields {
			if listed := sections()[below(section, key)] != nil; listed != (f.form == sectionForm || f.form == sectionsForm) {
				t.Errorf("%s is a %s, and has keys of its own: %t", below(section, key), f.form, listed)
			}
		}
	}
	for _, k := range kinds() {
		if sections()[k.name] == nil {
			t.Errorf("%s has no keys", k.name)
		}
	}
}

func TestGeneratedConfigurationsHaveNoFault(t *testing.T) {
	for _, r := range []role{controlPlane, worker} {
		for _, minor := range []int{11, kindsSince} {
			c := (&recipe{role: r, base: generatedBase, contract: release{minor: minor}}).cook()
			checker{&c.remarks, distribution.Run{First: minor, Last: minor}}.check(c)
			if len(c.remarks.List) > 0 || c.hasKinds() != (minor == kindsSince) {
				t.Errorf("%s on 1.%d: %+v in %+v", r, minor, c.remarks.List, c.documents)
			}
		}
	}
}

func TestReleaseIn(t *testing.T) {
	for text, want := range map[string][2]int{
		"v1.12.6": {12, 6}, "1.9": {9, 0}, "v1.14.0-rc.1": {14, 0}, "factory.example/installer/ab12:v1.11.5@sha256:0": {11, 5},
		"latest": {}, "v2.1.0": {}, "10.1.2.3:5000/installer": {},
	} {
		if got := releaseIn(source.Plain(text)); [2]int{got.minor, got.patch} != want {
			t.Errorf("%s: got 1.%d.%d", text, got.minor, got.patch)
		}
	}
}

func TestSupporting(t *testing.T) {
	for minor, want := range map[catalog.Minor]distribution.Run{25: {First: 2, Last: 7}, 31: {First: 8, Last: 13}, 35: {First: 12}, 38: {First: 15}, 20: {}} {
		if got := supporting(minor); got != want {
			t.Errorf("%s: got %v", minor, got)
		}
	}
}
