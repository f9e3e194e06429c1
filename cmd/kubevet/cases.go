package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/cmd/kubevet/internal/terminal"
	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/report"
	"github.com/kubevet/kubevet/policies"
	"github.com/kubevet/kubevet/rules"
)

func testCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "test DIR",
		Short: "Run the cases of your own policies",
		Long: "Load the rules in a folder, and run each txtar file in it: a rule must fire on its bad trees, and not on its good ones.\n\n" +
			"Exit status: 0 if all cases pass, 1 if one fails, 2 for a mistake in a rule or a case.",
		Example: "  kubevet test policies",
		Args:    takesOne("folder of policies"),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := openPolicy("test", args[0])
			if err != nil {
				return err
			}
			set, err := rules.Load(policies.FS, folder)
			if err != nil {
				return err
			}
			result, err := engine.Test(cmd.Context(), set, folder)
			if err != nil {
				return err
			}
			if err := unlessClosed(report.Cases(os.Stdout, result, report.Options{Color: terminal.Color(os.Stdout)})); err != nil {
				return err
			}
			if slices.ContainsFunc(result.Cases, func(c engine.CaseResult) bool { return len(c.Failures) > 0 }) {
				return errFindings
			}
			return nil
		},
	}
}
