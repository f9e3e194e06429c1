package catalog

import (
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
)

func curatedRows(t *testing.T, name string) []row {
	t.Helper()
	rows := curatedTable(name)()
	if len(rows) == 0 {
		t.Fatalf("%s has no rows", name)
	}
	return rows
}

// fieldPaths lists the paths that a kind has had in any version, with * for an index or a map's key.
func fieldPaths(kind string) map[string]bool {
	paths := map[string]bool{}
	var walk func(path string, t *Type)
	walk = func(path string, t *Type) {
		paths[path] = true
		for key, field := range t.Fields {
			walk(path+"."+key, field)
		}
		if t.Elem != nil {
			walk(path+".*", t.Elem)
		}
	}
	for _, version := range APIVersions(kind) {
		for _, era := range KindHistory(version, kind) {
			walk("", era.Fact.Root)
		}
	}
	return paths
}

func hasField(kind, pattern string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(fieldPaths(kind))), func(path string) bool {
		return slices.EqualFunc(strings.Split("."+pattern, "."), strings.Split(path, "."), func(a, b string) bool { return a == "*" || a == b })
	})
}

func hasSetting(c Component, path string) bool {
	switch section, rest, _ := strings.Cut(path, "."); section {
	case "flags":
		return !c.Descriptor().MeasuredFlags || slices.Contains(FlagNames(c), strings.TrimSuffix(rest, ".*"))
	case "config":
		return hasField(c.ConfigKind(), rest)
	case "documents":
		kind, field, _ := strings.Cut(rest, ".")
		return hasField(kind, field)
	default:
		return false
	}
}

func TestCuratedTablesNameTheirSources(t *testing.T) {
	names, _ := fs.Glob(curated, "curated/*.tsv")
	for _, name := range names {
		text, _ := curated.ReadFile(name)
		expect(t, name+" has a source", strings.Contains(string(text), "# Source: "), true)
	}
}

func TestCuratedSettingsExist(t *testing.T) {
	for _, name := range []string{"files", "name-settings", "gated-settings", "choices", "legacy-defaults", "windows-flags"} {
		for _, r := range curatedRows(t, name) {
			what := name + ": " + r.key
			expect(t, what+" has components", r.has("of"), true)
			for _, of := range r.list("of") {
				c := Component(of)
				expect(t, what+" is of a component", c.Descriptor().Name, c)
				expect(t, what+" is measured for "+of, hasSetting(c, r.key), name != "windows-flags")
				expect(t, what+" needs a real flag", !r.has("needs") || hasSetting(c, "flags."+r.text("needs")), true)
				expect(t, what+" needs a real gate", !r.has("gate") || slices.Contains(GateNames(c), r.text("gate")), true)
			}
			expect(t, what+" has a real set", !r.has("set") || len(Names(NameSet(r.text("set")), Newest())) > 0, true)
			expect(t, what+" has a use", slices.Contains([]FileUse{"", WritesFile, DialsSocket, StoresData}, FileUse(r.text("use"))), true)
			// The kubelet's rule compares each setting with its idle value.
			if r.has("gate") && r.text("of") == string(Kubelet) {
				expect(t, what+" has an idle value", json.Valid([]byte(r.text("idle"))), true)
			}
		}
	}
}

func TestCuratedKindsAndPluginsExist(t *testing.T) {
	plugins := curatedRows(t, "admission-files")
	for _, r := range plugins {
		expect(t, r.key+" is a plugin", len(NameHistory(AdmissionPlugins, r.key)) > 0, true)
	}
	for _, r := range slices.Concat(plugins, curatedRows(t, "files")) {
		for _, kind := range r.list("kinds") {
			expect(t, kind+" is a kind", slices.Contains(KindNames(), kind), true)
		}
	}
}

func TestKeywordSettingsExist(t *testing.T) {
	var settings []string
	for _, c := range flagged {
		for _, flag := range FlagNames(c) {
			settings = append(settings, ".--"+flag)
		}
	}
	for _, kind := range KindNames() {
		for path := range fieldPaths(kind) {
			settings = append(settings, strings.ReplaceAll(path, ".*", ""))
		}
	}
	for _, r := range curatedRows(t, "keywords") {
		expect(t, r.key+" exists", slices.ContainsFunc(settings, func(name string) bool { return strings.HasSuffix(name, "."+r.key) }), true)
	}
	expect(t, "the end of a path", []bool{TakesKeyword("ipvs.scheduler"), TakesKeyword(".a.mode"), TakesKeyword("scheduler"), TakesKeyword("--mode")},
		[]bool{true, true, false, false})
}

func TestChoicesAgreeWithTheMeasuredFlags(t *testing.T) {
	compared := 0
	for m := Oldest(); m <= Newest(); m++ {
		for _, choice := range ChoiceSettings(Kubelet, m) {
			for _, flag := range Flags(Kubelet, m) {
				if flag.Allowed != nil && "config."+flag.Field == choice.Path {
					expect(t, flag.Name+" on "+m.String(), slices.Sorted(slices.Values(choice.Allowed)), flag.Allowed)
					compared++
				}
			}
		}
	}
	expect(t, "some were compared", compared > 0, true)
}

func TestRowsHoldOnTheirMinors(t *testing.T) {
	expect(t, "imagefs.inodesFree", []string{EvictionDefaults(29)["imagefs.inodesFree"], EvictionDefaults(30)["imagefs.inodesFree"]}, []string{"", "5%"})
}

func TestCustomaryFlagsExist(t *testing.T) {
	for _, r := range curatedTable("kubeadm-flags")() {
		for _, component := range r.list("of") {
			_, exists := FlagHistory(Component(component), r.key).At(min(r.to, Newest()))
			expect(t, component+" has --"+r.key, exists, true)
		}
	}
	expect(t, "--port on 1.22", IsCustomary(Scheduler, "port", 22), true)
	expect(t, "--port on 1.23", IsCustomary(Scheduler, "port", 23), false)
}
