package main

import (
	"io"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/release"
)

func TestMistakesAboutEtcdAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"add etcd-36":                     `"etcd-36" is not a release`,
		"verify etcd-3.1":                 "etcd-3.1: not measured",
		"-etcd-data missing add etcd-3.6": "missing: ",
	} {
		if err := run(t.Context(), strings.Fields(args), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", args, err, want)
		}
	}
}

func TestEtcdsTablesAreWrittenAsTheyAreRead(t *testing.T) {
	files, err := readTables(t, defaultEtcdData).Files()
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if committed, _ := os.ReadFile(defaultEtcdData + "/" + name); string(committed) != text {
			t.Errorf("%s is not what the generator writes", name)
		}
	}
}

func TestRealEtcdGivesTheCommittedFacts(t *testing.T) {
	if os.Getenv("KUBEVET_ORACLES") != "1" {
		t.Skip("set KUBEVET_ORACLES=1 to run the real binaries")
	}
	const minor = 4
	if store, err := release.DefaultStore(); err != nil || !store.HasEtcd(minor) {
		t.Fatal("etcd 3.4 is missing: run `catalog-gen install etcd-3.4`")
	}
	fresh := t.TempDir()
	for _, args := range [][]string{{"-etcd-data", fresh, "add", "etcd-3.4"}, {"verify", "etcd-3.4"}} {
		if err := run(t.Context(), args, t.Output()); err != nil {
			t.Fatal(err)
		}
	}
	if !maps.Equal(readTables(t, fresh)[minor], readTables(t, defaultEtcdData)[minor]) {
		t.Error("the facts differ: run `catalog-gen add etcd-3.4` and see the diff")
	}
}
