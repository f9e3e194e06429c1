package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/cmd/kubevet/internal/terminal"
	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/report"
	"github.com/kubevet/kubevet/rules"
)

type checkFlags struct {
	input             inputFlags
	output            outputFlags
	fix               fixFlags
	baseline          baselineFlags
	failOn            choice
	requireComponents bool
}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Find what stops a component from starting",
		Long: "Check the components that the paths take part in, joined with their other files below the root.\n" +
			"The default path is the working folder, and - is standard input.\n\n" +
			"Exit status: 0 for nothing at or above --fail-on, 1 for findings, 2 if kubevet could not run.",
		Example: "  kubevet check --kube-version 1.34\n  kubevet check --output sarif=kubevet.sarif clusters/prod",
		RunE:    func(cmd *cobra.Command, paths []string) error { return f.run(cmd.Context(), paths) },
	}
	f.input.addVersionFlag(cmd)
	f.input.addRuleFlags(cmd)
	f.input.addTreeFlags(cmd)
	f.output.add(cmd, report.Text, report.JSON, report.SARIF, report.GitHub, report.GitLab)
	addFailOn(cmd, &f.failOn)
	f.fix.add(cmd)
	cmd.Flags().BoolVar(&f.requireComponents, "require-components", false, "exit with 2 if no component is recognised")
	f.baseline.add(cmd)
	return cmd
}

func addFailOn(cmd *cobra.Command, failOn *choice) {
	failOn.add(cmd, "fail-on", "the lowest `LEVEL` that gives exit status 1", "error", "warning", "note", "never")
}

func (f *checkFlags) run(ctx context.Context, paths []string) error {
	outputs, err := f.output.destinations()
	if err != nil {
		return err
	}
	if err := f.fix.validate(paths, outputs); err != nil {
		return err
	}
	w, o, err := f.input.open(paths)
	if err != nil {
		return err
	}
	if err := cmp.Or(outputs.check(w), f.baseline.open(w, &o, outputs)); err != nil {
		return err
	}
	if f.fix.wanted() {
		result, err := f.fix.run(ctx, w, o, outputs)
		if err != nil {
			return err
		}
		return f.conclude(ctx, result)
	}
	stop := showProgress(&o)
	result, err := engine.Check(ctx, w.FS, o)
	stop()
	if err != nil {
		return err
	}
	if err := writeFindings(ctx, w, result, outputs); err != nil {
		return err
	}
	return f.conclude(ctx, result)
}

// writeFindings writes the reports, and the summary to standard error if no report shows it to the user.
func writeFindings(ctx context.Context, w *engine.Workspace, result *engine.Result, outputs destinations) error {
	err := outputs.write(ctx, w, func(out io.Writer, o report.Options) error { return report.Findings(out, result, o) })
	if slices.ContainsFunc(outputs, func(d destination) bool { return d.format == report.SARIF }) {
		report.SARIFNotice(os.Stderr, result)
	}
	if err != nil || slices.Contains(outputs, destination{report.Text, stdout}) {
		return err
	}
	return unlessClosed(report.Summary(os.Stderr, result, report.Options{Color: terminal.Color(os.Stderr)}))
}

// conclude turns a result into the exit status.
func (f *checkFlags) conclude(ctx context.Context, result *engine.Result) error {
	level, _ := rules.ParseLevel(f.failOn.value) // "never" is no level
	switch {
	case result.Crashed:
		return errCrashed
	case f.requireComponents && result.Summary.Components == 0:
		return errors.New("no component was recognised, and --require-components asks for one")
	case f.baseline.write != "":
		return f.baseline.save(ctx, result, level)
	case level != 0 && result.Reaches(level):
		return errFindings
	}
	return nil
}
