package template

import (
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
func (p *Parsed[T]) Get(tree Tree, path string, parse func(source.Text) (T, *source.Error)) (T, *source.Error) {
	result := p.files.Get(path, func() (result parsedFile[T]) {
		file, err := tree.Read(path)
		if err != nil {
			result.fault = &source.Error{Span: source.Span{File: &source.File{Path: path}}, Message: err.Error()}
			return result
		}
		result.syntax, result.fault = parse(file.Text())
		return result
	})
	return result.syntax, result.fault
}
