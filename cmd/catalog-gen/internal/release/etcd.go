package release

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// etcdModule holds etcd's command in its root package, from 3.5 on.
const etcdModule = "go.etcd.io/etcd/server/v3"

// EtcdFolder gives the folder of one minor of etcd 3.
func (s Store) EtcdFolder(minor int) string {
	return filepath.Join(string(s), "etcd-3."+strconv.Itoa(minor))
}

func (s Store) etcdBinary(minor int) string { return filepath.Join(s.EtcdFolder(minor), "bin", "etcd") }

// HasEtcd reports whether a minor of etcd is in the store.
func (s Store) HasEtcd(minor int) bool {
	_, err := os.Stat(s.etcdBinary(minor))
	return err == nil
}

// InstallEtcd installs conda-forge's build of a release such as "3.4.16", or for "3.4" its newest one.
func (s Store) InstallEtcd(ctx context.Context, minor int, release string) error {
	return installPackages(ctx, s.EtcdFolder(minor), "etcd="+release)
}

// BuildEtcd builds a release such as "3.6.18", or for "3.6" its newest one.
func (s Store) BuildEtcd(ctx context.Context, minor int, release string) error {
	var etcd module
	if err := goJSON(ctx, &etcd, "list", "-m", "-json", etcdModule+"@v"+release); err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "etcd")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	// Without a version of Go, the graph of modules is not pruned, and picks newer ones than etcd compiles with.
	goVersion, _, _ := strings.Cut(strings.TrimPrefix(runtime.Version(), "go"), " ")
	text := fmt.Sprintf("module build\ngo %s\nrequire %s %s\n", goVersion, etcdModule, etcd.Version)
	if err := os.WriteFile(filepath.Join(work, "go.mod"), []byte(text), 0o644); err != nil {
		return err
	}
	_, err = output(goCommand(ctx, work, slices.Concat(quickBuild, []string{"-ldflags=-s -w", "-o", s.etcdBinary(minor), etcdModule})...))
	return err
}
