package template

import (
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/memo"
	"github.com/kubevet/kubevet/engine/internal/source"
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
		file, err := tree.Read(name)
		if err != nil {
			result.fault = &source.Error{Span: source.Span{File: &source.File{Path: name}}, Message: err.Error()}
			return result
		}
		result.syntax, result.fault = parse(file.Text())
		return result
	})
	return result.syntax, result.fault
}

// Unreadable words why a file, such as a "template" or a "manifest", is not checked.
func Unreadable(what, language string, fault *source.Error) source.Note {
	return source.Note{Span: fault.Span, Message: "the " + what + " cannot be read as " + language + ": " + fault.Message}
}

// Has reports whether a tree has a file.
func Has(tree Tree, name string) bool {
	_, found := slices.BinarySearch(tree.Paths(), name)
	return found
}

// Below returns the files in a folder, at any depth.
func Below(tree Tree, folder string) []string {
	paths := tree.Paths()
	if folder = path.Clean(folder); folder == "." {
		return paths
	}
	first, _ := slices.BinarySearch(paths, folder+"/")
	end, _ := slices.BinarySearch(paths, folder+"0") // "0" follows "/"
	return paths[first:end]
}
