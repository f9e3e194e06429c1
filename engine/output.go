package engine

import (
	"context"
	"errors"
	"path"
	"path/filepath"

	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/input/workspace"
)

// Output is a file on disk that a report or a baseline goes to. It may be new, or empty, or hold an earlier
// output of the same sort. A pipe or a device such as /dev/stdout is written as it is.
type Output struct{ file workspace.Output }

// Output names a file to write. sort is "report" or the like, and isEarlier knows such a file by its content.
func (w *Workspace) Output(name, sort string, isEarlier func(content []byte) bool) Output {
	return Output{workspace.Output{Name: name, Refuse: func(file string, content []byte) error {
		switch relative, err := filepath.Rel(w.Root, file); {
		case err == nil && filepath.IsLocal(relative) && isBlankConfiguration(filepath.ToSlash(relative), content):
			return errors.New("it is one of the files that kubevet checks")
		case len(content) > 0 && !isEarlier(content):
			return errors.New("it is not a " + sort + " of kubevet's")
		}
		return nil
	}}}
}

// isBlankConfiguration reports a file that looks like an empty report, but is configuration by its name:
// an empty list of tasks, or an empty unit, which masks its service.
func isBlankConfiguration(name string, content []byte) bool {
	extension := path.Ext(name)
	return len(content) <= len("[]\n") && (all.FrontEnds().PlaceOf(name).Install != "" || extension == ".yaml" || extension == ".yml" ||
		extension != ".json" && extension != ".txt" && all.FrontEnds().Relevant(name, nil))
}

// Check returns an error if writing would destroy something, so that a run can stop before it starts.
func (o Output) Check() error { return o.file.Check() }

// IsStream reports whether the output is a pipe or a device, for whose reader [Output.Write] may have to wait.
func (o Output) IsStream() bool { return o.file.IsStream() }

// Write replaces the file at once. It leaves it as it was if [Output.Check] fails, if the disk is full, or if the context ends first.
func (o Output) Write(ctx context.Context, content []byte) error { return o.file.Write(ctx, content) }
