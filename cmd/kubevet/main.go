// Command kubevet checks the configuration of Kubernetes' own components.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/cmd/kubevet/internal/gc"
	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/report"
)

// The exit statuses. A signal gives 128 plus its number, as it does in a shell.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailure  = 2
	exitSignal   = 128
)

var (
	// errFindings ends a command whose report has said all there is to say.
	errFindings = errors.New("findings")
	errCrashed  = errors.New("an internal error left files unchecked; see the " + engine.UncheckedFile + " findings")
)

// version is set by the linker in a release.
var version string

func main() {
	gc.Tune()
	os.Exit(untilSignal(run))
}

func run(ctx context.Context) int {
	switch err := rootCommand().ExecuteContext(ctx); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case ctx.Err() == nil:
		report.Error(os.Stderr, err)
	}
	return exitFailure
}

func rootCommand() *cobra.Command {
	var showVersion bool
	root := &cobra.Command{
		Use:   "kubevet",
		Short: "Check the configuration of Kubernetes' own components",
		Long: "kubevet tells you whether kubeadm, the kubelet, kube-proxy and the control plane will start with\n" +
			"the configuration in a repository. It reads no cluster and no network.",
		Example:       "  kubevet check --kube-version 1.34\n  kubevet show etc/default/kubelet\n  kubevet explain --network-plugin",
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          noSuchCommand,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !showVersion {
				cmd.SetOut(os.Stderr)
				return errors.Join(cmd.Help(), errors.New("name a command, such as \"kubevet check\""))
			}
			known := engine.KubeVersions()
			_, err := fmt.Printf("kubevet %s (Kubernetes %s-%s)\n", ownVersion(), known[0], known[len(known)-1])
			return unlessClosed(err)
		},
		SuggestionsMinimumDistance: 2,
	}
	root.Flags().BoolVar(&showVersion, "version", false, "print kubevet's version, and the Kubernetes versions that it knows")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see \"%s --help\"", err, cmd.CommandPath())
	})
	root.AddCommand(checkCommand(), upgradeCommand(), showCommand(), explainCommand(), rulesCommand(), testCommand())
	return root
}

// noSuchCommand says in one line what cobra says in five.
func noSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %s?", args[0], strings.Join(near, " or "))
	}
	if args[0] == "version" {
		return errors.New("unknown command \"version\"; did you mean --version?")
	}
	if _, err := os.Stat(args[0]); err == nil {
		return fmt.Errorf("unknown command %q; did you mean \"kubevet check %s\"?", args[0], args[0])
	}
	return fmt.Errorf("unknown command %q; see \"kubevet --help\"", args[0])
}

func ownVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return cmp.Or(version, "v0.0.0-devel")
}
