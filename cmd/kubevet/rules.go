package main

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/report"
)

func rulesCommand() *cobra.Command {
	var input inputFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:               "rules",
		Short:             "List the rules and their levels",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return query(cmd.Context(), &input, &output, nil, func(w *engine.Workspace, o engine.Options) ([]engine.Rule, error) {
				return engine.Rules(w.FS, o)
			}, report.Rules)
		},
	}
	input.addRuleFlags(cmd)
	output.add(cmd, report.Text, report.JSON)
	return cmd
}

func explainCommand() *cobra.Command {
	var input inputFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:     "explain NAME",
		Short:   "Describe a rule, or give the history of a flag, field or feature gate",
		Example: "  kubevet explain removed-flag\n  kubevet explain --network-plugin\n  kubevet explain NodeSwap\n  kubevet explain maxPods",
		// The name may be a component's flag, which cobra would refuse as one of kubevet's.
		DisableFlagParsing: true,
		ValidArgsFunction:  completeRules,
		RunE: func(cmd *cobra.Command, args []string) error {
			names, err := parseOwnFlags(cmd, args)
			if help, _ := cmd.Flags().GetBool("help"); help {
				return cmd.Help()
			} else if err != nil {
				return cmd.FlagErrorFunc()(cmd, err)
			} else if err := takesOne("name: a rule, flag, field or feature gate")(cmd, names); err != nil {
				return err
			}
			return query(cmd.Context(), &input, &output, nil, func(w *engine.Workspace, o engine.Options) (*engine.Explanation, error) {
				return engine.Explain(w.FS, o, names[0])
			}, report.Explanation)
		},
	}
	input.addRuleFlags(cmd)
	output.add(cmd, report.Text, report.JSON)
	return cmd
}

// parseOwnFlags parses the flags that the command has, and returns all other
// arguments. One of its flags that lacks a value, such as --config, is a name too.
func parseOwnFlags(cmd *cobra.Command, args []string) (names []string, err error) {
	var own []string
	for len(args) > 0 {
		arg, take := args[0], 1
		name, _, hasValue := strings.Cut(strings.TrimPrefix(arg, "--"), "=")
		known := strings.HasPrefix(arg, "--") && cmd.Flags().Lookup(name) != nil
		switch {
		case arg == "--":
			return slices.Concat(names, args[1:]), cmd.Flags().Parse(own)
		case arg == "-h", arg == "--help", known && hasValue:
			own = append(own, arg)
		case known && len(args) > 1 && !strings.HasPrefix(args[1], "--"):
			own, take = append(own, arg, args[1]), 2
		default:
			names = append(names, arg)
		}
		args = args[take:]
	}
	return names, cmd.Flags().Parse(own)
}

func completeRules(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	var ids []string
	if w, err := engine.FindWorkspace("", nil, nil); err == nil {
		all, _ := engine.Rules(w.FS, engine.Options{}) // a mistake in the settings shows when the command runs
		for _, rule := range all {
			ids = append(ids, rule.ID)
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// query runs a command that asks the engine one thing and writes the answer.
func query[T any](ctx context.Context, input *inputFlags, output *outputFlags, paths []string,
	ask func(*engine.Workspace, engine.Options) (T, error), write func(io.Writer, T, report.Options) error,
) error {
	outputs, err := output.destinations()
	if err != nil {
		return err
	}
	w, o, err := input.open(paths)
	if err != nil {
		return err
	}
	if err := outputs.check(w); err != nil {
		return err
	}
	stop := showProgress(&o)
	answer, err := ask(w, o)
	stop()
	if err != nil {
		return err
	}
	return outputs.write(ctx, w, func(out io.Writer, o report.Options) error { return write(out, answer, o) })
}
