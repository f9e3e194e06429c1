// Command catalog-gen measures real Kubernetes binaries and writes the tables of kubevet's catalog.
// It runs on Linux x86-64 and needs bubblewrap; see docs/catalog.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/kopskeys"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/measure"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/release"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

const usage = `Usage: go run -C cmd/catalog-gen . [-data DIR] [-cel-data DIR] [-kubeadm-data DIR] [-kops-data DIR] [-etcd-data DIR] COMMAND [MINOR...]

  add MINOR...      measure those minors and rewrite the tables; gets the binaries if need be
  cel MINOR...      measure only their CEL, which needs no binaries
  kubeadm MINOR...  measure only kubeadm's commands and their flags
  update            add and verify every released minor that has not been measured
  verify MINOR...   check the tables against the binaries, from the outside
  install MINOR...  install conda-forge's binaries, with micromamba
  build MINOR...    build the binaries from the Go module k8s.io/kubernetes
  kops GIT-DIR      rewrite the tables of kOps's keys, from the tags of a clone of kubernetes/kops

A MINOR is written 1.34, or 1.34.3 to choose its patch release.
add, verify, install and build also take one of etcd, written etcd-3.6 or etcd-3.6.18.
Binaries are kept in $KUBE_BINARIES, by default ~/.cache/kubernetes-binaries.
`

// The folders of tables, as seen from this folder, where `go run -C` starts the program.
const (
	defaultData        = "../../engine/internal/catalog/data"
	defaultCELData     = "../../rules/internal/kubecel/data"
	defaultKubeadmData = "../../engine/internal/catalog/kubeadm"
	defaultKopsData    = "../../engine/internal/frontend/kops/tables"
)

var errUsage = errors.New("usage")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	switch {
	case errors.Is(err, errUsage):
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	case err != nil:
		fmt.Fprintln(os.Stderr, "catalog-gen:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("catalog-gen", flag.ContinueOnError)
	flags.Usage = func() {}
	data := flags.String("data", defaultData, "the folder of tables")
	celData := flags.String("cel-data", defaultCELData, "the folder of the tables of CEL")
	kubeadmData := flags.String("kubeadm-data", defaultKubeadmData, "the folder of the tables of kubeadm's commands")
	kopsData := flags.String("kops-data", defaultKopsData, "the folder of the tables of kOps")
	etcdData := flags.String("etcd-data", defaultEtcdData, "the folder of the tables of etcd")
	if flags.Parse(args) != nil || flags.NArg() == 0 {
		return errUsage
	}
	command := flags.Arg(0)
	if command == measure.InspectCommand {
		return measure.Inspect(flags.Arg(1), out)
	}
	if command == "kops" && flags.NArg() == 2 {
		return kopskeys.Write(ctx, flags.Arg(1), *kopsData)
	}
	var releases []string
	for _, name := range flags.Args()[1:] {
		if !strings.HasPrefix(name, etcdPrefix) {
			releases = append(releases, name)
		} else if err := runEtcd(ctx, command, name, *etcdData, out); err != nil {
			return err
		}
	}
	if len(releases) == 0 && flags.NArg() > 1 {
		return nil
	}
	minors, patches, err := parseMinors(releases)
	if err != nil {
		return err
	}
	g := generator{data: *data, celData: *celData, kubeadmData: *kubeadmData, patches: patches, out: out}
	step := map[string]func(*generator, context.Context, int) error{
		"add":     (*generator).add,
		"cel":     (*generator).addCEL,
		"kubeadm": (*generator).addKubeadm,
		"verify":  (*generator).verify,
		"install": (*generator).install,
		"build":   (*generator).build,
	}[command]
	isUpdate := command == "update" && len(minors) == 0
	if !isUpdate && (step == nil || len(minors) == 0) {
		return errUsage
	}
	if g.catalog, err = tables.Read(os.DirFS(g.data)); err != nil {
		return fmt.Errorf("%s: %w", g.data, err)
	}
	if g.store, err = release.DefaultStore(); err != nil {
		return err
	}
	if isUpdate {
		return g.update(ctx)
	}
	for _, minor := range minors {
		if err := step(&g, ctx, minor); err != nil {
			return fmt.Errorf("1.%d: %w", minor, err)
		}
	}
	return nil
}

// parseMinors also returns the patch releases that were named.
func parseMinors(args []string) (minors []int, patches map[int]string, err error) {
	patches = map[int]string{}
	for _, arg := range args {
		match := regexp.MustCompile(`^v?(1\.(\d{1,3})(\.\d+)?)$`).FindStringSubmatch(arg)
		if match == nil {
			return nil, nil, fmt.Errorf("%q is not a release such as 1.34 or 1.34.3", arg)
		}
		minor, _ := strconv.Atoi(match[2])
		if minors = append(minors, minor); match[3] != "" {
			patches[minor] = match[1]
		}
	}
	return minors, patches, nil
}
