package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/rules"
)

// baselineFlags name the baseline to read, and the one to write.
type baselineFlags struct {
	read, write string
	output      engine.Output
}

func (f *baselineFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.read, "baseline", "", "leave out the findings that `FILE` accepts")
	cmd.Flags().StringVar(&f.write, "write-baseline", "", "accept the present findings: write them to `FILE`, which keeps its entries for other paths")
}

// open reads the baselines, and refuses to write one over another file or a report.
func (f *baselineFlags) open(w *engine.Workspace, o *engine.Options, reports destinations) (err error) {
	o.BaselineRoot = rootBelow(filepath.Dir(cmp.Or(f.write, f.read)), w)
	if f.write == "" {
		o.Baseline, err = readFile("--baseline", f.read)
		return err
	}
	if slices.ContainsFunc(reports, func(d destination) bool { return samePlace(d.file, f.write) }) {
		return fmt.Errorf("--output and --write-baseline both name %s", f.write)
	}
	f.output = w.Output(f.write, "baseline", engine.IsBaseline)
	if err := f.output.Check(); err != nil {
		return fileError("--write-baseline", f.write, err)
	}
	// Neither baseline hides a finding from this run, since the new one has to hold them all.
	for flag, name := range map[string]string{"--baseline": f.read, "--write-baseline": f.write} {
		if name == f.write && f.output.IsStream() {
			continue
		}
		file, err := readFile(flag, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		} else if file != nil && len(file.Data) > 0 {
			o.EarlierBaselines = append(o.EarlierBaselines, *file)
		}
	}
	return nil
}

// rootBelow gives the way from a folder down to the root, or "" if the root does not lie below it.
func rootBelow(folder string, w *engine.Workspace) string {
	if way := relativePath(physicalPath(folder), w.Root); way != "." && filepath.IsLocal(way) {
		return way
	}
	return ""
}

// save writes the baseline. It fails with errFindings if a check with it would still fail at that level.
func (f *baselineFlags) save(ctx context.Context, result *engine.Result, failOn rules.Level) error {
	content, err := result.Baseline()
	if err == nil {
		err = writeOutput(ctx, f.output, content)
	}
	if err != nil {
		return fileError("--write-baseline", f.write, err)
	}
	fmt.Fprintf(os.Stderr, "Wrote the baseline. Pass --baseline %s to report only new findings.\n", f.write)
	if slices.ContainsFunc(result.Findings, func(found engine.Finding) bool { return found.HidesOthers() && failOn != 0 && found.Level >= failOn }) {
		fmt.Fprintln(os.Stderr, "It cannot accept a file that was not checked or does not parse. Mend each, or exclude it.")
		return errFindings
	}
	return nil
}
