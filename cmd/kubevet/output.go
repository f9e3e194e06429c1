package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/cmd/kubevet/internal/terminal"
	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/report"
)

// stdout is how --output names standard output.
const stdout = "-"

// outputFlags say where reports go, and in which formats.
type outputFlags struct {
	format choice
	files  []string
}

type destination struct {
	format report.Format
	file   string
}

type destinations []destination

// add registers the flags. The first format is the default.
func (f *outputFlags) add(cmd *cobra.Command, formats ...report.Format) {
	var names []string
	for _, format := range formats {
		names = append(names, string(format))
	}
	f.format.add(cmd, "format", "the report's `FORMAT`", names...)
	cmd.Flags().StringArrayVar(&f.files, "output", nil, "write a report to `[FORMAT=]FILE`; with FORMAT, standard output still gets its own (repeatable)")
}

// destinations lists the reports to write. Standard output comes last, so that
// a reader who waits or leaves does not hold up a file.
func (f *outputFlags) destinations() (destinations, error) {
	var files destinations
	var screen destinations
	redirected := false
	for _, spec := range f.files {
		format, file, named := strings.Cut(spec, "=")
		if !named || strings.ContainsAny(format, `./\`) {
			format, file, redirected = f.format.value, spec, true
		}
		d := destination{report.Format(format), file}
		switch {
		case !slices.Contains(f.format.allowed, format):
			return nil, fmt.Errorf("--output %s: the format must be %s", spec, f.format.list())
		case !named && slices.Contains(f.format.allowed, file):
			return nil, fmt.Errorf("--output takes a file; did you mean --format %s?", file)
		case file == "":
			return nil, fmt.Errorf("--output %q names no file", spec)
		case slices.ContainsFunc(slices.Concat(files, screen), func(other destination) bool { return samePlace(other.file, file) }):
			return nil, fmt.Errorf("--output names %s twice", file)
		case file == stdout:
			screen = append(screen, d)
		default:
			files = append(files, d)
		}
	}
	if screen == nil && !redirected {
		screen = destinations{{report.Format(f.format.value), stdout}}
	}
	return append(files, screen...), nil
}

// samePlace reports whether two names lead to one file, which need not exist yet.
func samePlace(a, b string) bool {
	place := func(name string) string {
		return physicalPath(filepath.Join(physicalPath(filepath.Dir(name)), filepath.Base(name)))
	}
	return filepath.Clean(a) == filepath.Clean(b) || a != stdout && b != stdout && place(a) == place(b) && !isStream(a)
}

func isStream(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.Mode().IsRegular()
}

func (d destination) output(w *engine.Workspace) engine.Output {
	return w.Output(d.file, "report", report.IsReport)
}

// check refuses a report that would destroy a file, before anything is checked, fixed or written.
func (all destinations) check(w *engine.Workspace) error {
	var failures []error
	for _, d := range all {
		if d.file != stdout {
			failures = append(failures, fileError("--output", d.file, d.output(w).Check()))
		}
	}
	return errors.Join(failures...)
}

func writeOutput(ctx context.Context, output engine.Output, content []byte) error {
	if output.IsStream() {
		return unlessClosed(output.Write(ctx, content))
	}
	return whileWriting(func() error { return output.Write(ctx, content) })
}

// write renders each report whole before it touches the file.
func (all destinations) write(ctx context.Context, w *engine.Workspace, render func(io.Writer, report.Options) error) error {
	var failures []error
	for _, d := range all {
		o := reportOptions(w, d.format)
		if d.file == stdout {
			o.Color = d.format == report.Text && terminal.Color(os.Stdout)
			failures = append(failures, unlessClosed(render(os.Stdout, o)))
			continue
		}
		var buffer bytes.Buffer
		err := render(&buffer, o)
		if err == nil {
			err = writeOutput(ctx, d.output(w), buffer.Bytes())
		}
		failures = append(failures, fileError("--output", d.file, err))
	}
	return errors.Join(failures...)
}

// reportOptions gives paths from the working folder, or for a forge from the top of the repository.
func reportOptions(w *engine.Workspace, format report.Format) report.Options {
	base := w.WorkTree
	if format != report.SARIF && format != report.GitHub && format != report.GitLab && format != report.Markdown {
		base = physicalPath(".")
	}
	return report.Options{
		Format: format, Version: ownVersion(),
		Path: func(name string) string { return relativePath(base, filepath.Join(w.Root, name)) },
	}
}

// physicalPath makes a path absolute and free of links, as far as it can be.
func physicalPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// relativePath keeps a path absolute if it lies on another drive.
func relativePath(base, path string) string {
	if relative, err := filepath.Rel(base, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// unlessClosed forgives a reader, such as head, that has seen enough.
func unlessClosed(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
