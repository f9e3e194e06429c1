package main

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/celfacts"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/measure"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/release"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

// TestMain lets the test binary stand in for the program, which starts itself inside the sandbox.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == measure.InspectCommand {
		main()
		return
	}
	m.Run()
}

func TestWrongArgumentsGiveTheUsage(t *testing.T) {
	for _, args := range []string{"", "add", "update 1.34", "measure 1.34"} {
		if err := run(t.Context(), strings.Fields(args), io.Discard); !errors.Is(err, errUsage) {
			t.Errorf("%q gives %v", args, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"add 34":                  `"34" is not a release`,
		"cel 1.25":                "1.25: not a measured minor from 1.29 on",
		"verify 1.9":              "1.9: not a measured target",
		"-data missing add 1.34":  "missing: ",
		"install 1.34 1.34.three": `"1.34.three" is not`,
	} {
		if err := run(t.Context(), strings.Fields(args), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", args, err, want)
		}
	}
}

func TestWantedIsTheMeasuredPatch(t *testing.T) {
	g := generator{catalog: tables.Catalog{16: {}, 34: {}}}
	g.catalog[16].SetRelease("1.16.5")
	g.catalog[34].SetRelease("1.34.3")
	_, g.patches, _ = parseMinors([]string{"1.27.16", "1.35"})
	for minor, want := range map[int]string{16: "1.16", 27: "1.27.16", 34: "1.34.3", 35: "1.35"} {
		if got := g.wanted(minor); got != want {
			t.Errorf("wanted(%d) = %s, want %s", minor, got, want)
		}
	}
}

func readTables(t *testing.T, folder string) tables.Catalog {
	t.Helper()
	catalog, err := tables.Read(os.DirFS(folder))
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func TestCommittedTablesAreAsTheGeneratorWritesThem(t *testing.T) {
	for _, folder := range []string{defaultData, defaultCELData} {
		files, err := readTables(t, folder).Files()
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range files {
			if got, err := os.ReadFile(filepath.Join(folder, name)); err != nil || string(got) != want {
				t.Errorf("%s is not what its measured rows give (%v)", name, err)
			}
		}
	}
}

func TestEveryMinorWithCELHasItsTables(t *testing.T) {
	cel := readTables(t, defaultCELData)
	for minor, facts := range readTables(t, defaultData) {
		if minor >= celfacts.FirstMinor && cel[minor].Release() != facts.Release() {
			t.Errorf("the CEL of %s is not measured", facts.Release())
		}
	}
}

func TestEveryTargetHasKubeadmsCommands(t *testing.T) {
	commands := readTables(t, defaultKubeadmData)
	for minor, facts := range readTables(t, defaultData) {
		if minor >= tables.OldestTarget && commands[minor].Release() != facts.Release() {
			t.Errorf("kubeadm's commands of %s are not measured: run `catalog-gen kubeadm 1.%d`", facts.Release(), minor)
		}
	}
}

func TestRealBinariesGiveTheCommittedFacts(t *testing.T) {
	if os.Getenv("KUBEVET_ORACLES") != "1" {
		t.Skip("set KUBEVET_ORACLES=1 to run the real binaries")
	}
	const minor = 34
	if store, err := release.DefaultStore(); err != nil || !store.Has(minor) {
		t.Fatal("1.34 is missing: run `catalog-gen install 1.34`")
	}
	fresh, freshCEL, freshKubeadm := t.TempDir(), t.TempDir(), t.TempDir()
	if err := os.CopyFS(freshCEL, os.DirFS(defaultCELData)); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"-data", fresh, "-cel-data", freshCEL, "-kubeadm-data", freshKubeadm, "add", "1.34"}, {"verify", "1.34"}} {
		if err := run(t.Context(), args, t.Output()); err != nil {
			t.Fatal(err)
		}
	}
	measured, committed := readTables(t, fresh)[minor], readTables(t, defaultData)[minor]
	if !maps.Equal(measured, committed) || !maps.Equal(readTables(t, freshCEL)[minor], readTables(t, defaultCELData)[minor]) {
		t.Error("the facts differ: run `catalog-gen add 1.34` and see the diff")
	}
	if !maps.Equal(readTables(t, freshKubeadm)[minor], readTables(t, defaultKubeadmData)[minor]) {
		t.Error("kubeadm's commands differ: run `catalog-gen kubeadm 1.34` and see the diff")
	}
}
