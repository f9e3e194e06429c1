package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/measure"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/release"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

const (
	etcdPrefix      = "etcd-"
	defaultEtcdData = "../../engine/internal/catalog/etcd"
	// firstEtcdModule is the first minor of etcd that can be built from its Go module.
	firstEtcdModule = 5
)

// etcdGenerator works on one minor of etcd.
type etcdGenerator struct {
	data    string
	catalog tables.Catalog
	store   release.Store
	minor   int
	// release is the patch release that the user or the tables name, or else the minor.
	release string
	out     io.Writer
}

// runEtcd runs a command on a release such as etcd-3.6 or etcd-3.6.18.
func runEtcd(ctx context.Context, command, name, data string, out io.Writer) (err error) {
	step := map[string]func(*etcdGenerator, context.Context) error{
		"add": (*etcdGenerator).add, "verify": (*etcdGenerator).verify, "install": (*etcdGenerator).get, "build": (*etcdGenerator).get,
	}[command]
	if step == nil {
		return errUsage
	}
	match := regexp.MustCompile(`^` + etcdPrefix + `(3\.(\d{1,2})(\.\d+)?)$`).FindStringSubmatch(name)
	if match == nil {
		return fmt.Errorf("%q is not a release such as etcd-3.6 or etcd-3.6.18", name)
	}
	g := etcdGenerator{data: data, release: match[1], out: out}
	g.minor, _ = strconv.Atoi(match[2])
	if g.catalog, err = tables.Read(os.DirFS(data)); err != nil {
		return fmt.Errorf("%s: %w", data, err)
	}
	if match[3] == "" {
		g.release = cmp.Or(g.catalog[g.minor].Release(), g.release)
	}
	if g.store, err = release.DefaultStore(); err != nil {
		return err
	}
	if err := step(&g, ctx); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// get puts the binary into the store. Each minor has only one source.
func (g *etcdGenerator) get(ctx context.Context) error {
	switch {
	case g.store.HasEtcd(g.minor):
		return nil
	case g.minor < firstEtcdModule:
		fmt.Fprintf(g.out, "installing etcd %s\n", g.release)
		return g.store.InstallEtcd(ctx, g.minor, g.release)
	default:
		fmt.Fprintf(g.out, "building etcd %s, which takes a minute\n", g.release)
		return g.store.BuildEtcd(ctx, g.minor, g.release)
	}
}

func (g *etcdGenerator) box() sandbox.Sandbox {
	return sandbox.Sandbox{Folder: g.store.EtcdFolder(g.minor)}
}

func (g *etcdGenerator) add(ctx context.Context) error {
	if err := g.get(ctx); err != nil {
		return err
	}
	facts, err := measure.Etcd(ctx, g.box(), g.minor)
	if err != nil {
		return err
	}
	g.catalog[g.minor] = facts
	fmt.Fprintf(g.out, "etcd %s: %d facts\n", facts.Release(), len(facts))
	return g.catalog.Write(g.data)
}

func (g *etcdGenerator) verify(ctx context.Context) error {
	if g.catalog[g.minor] == nil {
		return errors.New("not measured")
	}
	if err := g.get(ctx); err != nil {
		return err
	}
	verdict, err := measure.VerifyEtcd(ctx, g.box(), g.catalog, g.minor)
	if err != nil {
		return err
	}
	fmt.Fprintf(g.out, "etcd %s: %d checks, %d failed\n", g.release, verdict.Checked, len(verdict.Wrong))
	if len(verdict.Wrong) > 0 {
		return errors.New("the binary contradicts the tables:\n" + strings.Join(verdict.Wrong, "\n"))
	}
	return nil
}
