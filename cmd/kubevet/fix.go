package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/cmd/kubevet/internal/terminal"
	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/report"
)

// fixFlags make check mend what it finds.
type fixFlags struct{ write, unsafe, diff bool }

func (f *fixFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.write, "fix", false, "apply the safe fixes, and report what is left")
	cmd.Flags().BoolVar(&f.unsafe, "unsafe-fixes", false, "with --fix or --diff, also apply the fixes that could change behaviour")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "print the fixes as a patch, and write nothing")
}

func (f *fixFlags) wanted() bool { return f.write || f.diff }

// validate refuses what cannot be done, before anything is read.
func (f *fixFlags) validate(paths []string, outputs destinations) error {
	switch {
	case f.unsafe && !f.wanted():
		return errors.New("--unsafe-fixes needs --fix or --diff")
	case f.write && !f.diff && slices.Contains(paths, "-"):
		return errors.New("--fix cannot write to standard input; use --diff")
	case f.diff && slices.ContainsFunc(outputs, func(d destination) bool { return d.file == stdout && d.format != report.Text }):
		return errors.New("--diff takes standard output; write other reports with --output FORMAT=FILE")
	}
	return nil
}

// run fixes the files or prints the patch, writes the reports, and returns the findings in the files as they are left.
func (f *fixFlags) run(ctx context.Context, w *engine.Workspace, o engine.Options, outputs destinations) (*engine.Result, error) {
	o.ForPatch = f.diff
	stop := showProgress(&o)
	fixes, err := engine.Fix(ctx, w.FS, o, f.unsafe)
	stop()
	if err != nil {
		return nil, err
	}
	result, remarks := fixes.After, reportOptions(w, report.Text)
	remarks.Color = terminal.Color(os.Stderr)
	if f.diff {
		result = fixes.Before
		outputs = slices.DeleteFunc(outputs, func(d destination) bool { return d.file == stdout })
		err = unlessClosed(report.Patch(os.Stdout, fixes.Files, patchOptions(w, fixes.Files)))
	} else if err = whileWriting(func() error { return w.Write(ctx, fixes.Files) }); err == nil {
		err = unlessClosed(report.Fixed(os.Stderr, fixes, remarks))
	}
	if err == nil && !slices.Contains(outputs, destination{report.Text, stdout}) {
		err = unlessClosed(report.NotFixed(os.Stderr, fixes, remarks))
	}
	if err != nil {
		return nil, err
	}
	return result, writeFindings(ctx, w, result, outputs)
}

// patchOptions gives paths from the working folder if that holds all the files, and else from the top of the repository.
func patchOptions(w *engine.Workspace, files []engine.FixedFile) report.Options {
	o := reportOptions(w, report.Text)
	if slices.ContainsFunc(files, func(file engine.FixedFile) bool { return !filepath.IsLocal(o.Path(file.Path)) }) {
		return reportOptions(w, report.GitHub)
	}
	return o
}
