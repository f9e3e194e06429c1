package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/report"
)

func upgradeCommand() *cobra.Command {
	var f checkFlags
	var to string
	cmd := &cobra.Command{
		Use:   "upgrade --to VERSION [PATH...]",
		Short: "List what breaks at each minor on the way to a later one",
		Long: "List, for each minor on the way, what stops a component there, what becomes deprecated, and which defaults\n" +
			"change under settings that are not set. Each entry says whether its edit is safe to make now.\n" +
			"\"kubevet check --fix --kube-version VERSION\" makes the edits.\n\n" +
			"Exit status: 0 for nothing at or above --fail-on, 1 for findings, 2 if kubevet could not run.",
		Example: "  kubevet upgrade --to 1.34\n  kubevet upgrade --from 1.29 --to 1.34 --format markdown clusters/prod",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if to == "" {
				return errors.New("give the version to upgrade to with --to")
			}
			outputs, err := f.output.destinations()
			if err != nil {
				return err
			}
			w, o, err := f.input.open(paths)
			if err != nil {
				return err
			}
			if err := outputs.check(w); err != nil {
				return err
			}
			stop := showProgress(&o)
			plan, err := engine.Upgrade(cmd.Context(), w.FS, o, to)
			stop()
			if err != nil {
				return err
			}
			if err := outputs.write(cmd.Context(), w, func(out io.Writer, o report.Options) error { return report.Plan(out, plan, o) }); err != nil {
				return err
			}
			return f.conclude(cmd.Context(), plan.Result)
		},
	}
	cmd.Flags().StringVar(&to, "to", "", "the Kubernetes `VERSION` to upgrade to")
	cmd.Flags().StringVar(&f.input.kubeVersion, "from", "", "the Kubernetes `VERSION` that runs today (default: what the settings or files say)")
	completeFrom(cmd, "to", engine.KubeVersions)
	completeFrom(cmd, "from", engine.KubeVersions)
	f.input.addRuleFlags(cmd)
	f.input.addTreeFlags(cmd)
	f.output.add(cmd, report.Text, report.JSON, report.SARIF, report.Markdown)
	addFailOn(cmd, &f.failOn)
	return cmd
}
