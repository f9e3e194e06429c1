package template

import (
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/paths"
	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Parsed reads and parses each file once. Its zero value is ready, and it is safe for concurrent use.
type Parsed[T any] struct {
	files memo.Map[string, parsedFile[T]]
}

type parsedFile[T any] struct {
	syntax T
	fault  *source.Error
}

// Get returns a file's syntax, or why the file cannot be read or parsed.
func (p *Parsed[T]) Get(tree Tree, name string, parse func(source.Text) (T, *source.Error)) (T, *source.Error) {
	result := p.files.Get(name, func() (result parsedFile[T]) {
		var file *source.File
		if file, result.fault = Read(tree, name); result.fault == nil {
			result.syntax, result.fault = parse(file.Text())
		}
		return result
	})
	return result.syntax, result.fault
}

// Read returns a file, and what is wrong with it in any language: a conflict
// marker, or that it cannot be read at all, in which case the file is nil.
func Read(tree Tree, name string) (*source.File, *source.Error) {
	file, err := tree.Read(name)
	if err != nil {
		return nil, &source.Error{Span: Whole(name), Message: err.Error(), Limit: true}
	}
	return file, source.Conflict(file.Text())
}

// Whole is the place of what concerns a file as a whole.
func Whole(name string) source.Span { return source.Span{File: &source.File{Path: name}} }

// Unreadable words why a file, such as a "template" or a "manifest", is not checked.
func Unreadable(what, language string, fault *source.Error) source.Error {
	worded := *fault
	if !fault.Limit {
		worded.Message = "the " + what + " cannot be read as " + language + ": " + fault.Message
	}
	return worded
}

// Doubtful returns the reason why a file is not checked, for a file that its
// tool may never read. Nothing in such a file fails a run.
func Doubtful(reason source.Error) source.Error {
	reason.Limit, reason.Unevaluated = false, true
	return reason
}

// Has reports whether a tree has a file.
func Has(tree Tree, name string) bool {
	_, found := slices.BinarySearch(tree.Paths(), name)
	return found
}

// Below returns the files in a folder, at any depth.
func Below(tree interface{ Paths() []string }, folder string) []string {
	if folder = path.Clean(folder); folder == "." {
		return tree.Paths()
	}
	return paths.Below(tree.Paths(), folder)
}

// Reachable returns some files, and all those that they lead to.
func Reachable(from []string, edges map[string][]string) map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]], queue = true, append(queue, edges[queue[0]]...)
		}
	}
	return reached
}

// Configures reports whether a file may configure a component, by its text or
// by the name that it is installed under. One that cannot be read may.
func Configures(tree Tree, name, installed string) bool {
	if !tree.Relevant(name) {
		return false
	}
	file, err := tree.Read(name)
	return err != nil || tree.Signs().NamesComponent(installed) || tree.Signs().MayConfigure(file.Content)
}
