// Package mention searches the text of a tree for anything that an edit could affect: versions, patches, and uses of
// variables. It also looks in files that no check reads.
//
// Its results only hold fixes back, and never make a finding, so it prefers false matches to missed ones.
package mention

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Tree is the files to search.
type Tree interface {
	// Paths lists every file, in order.
	Paths() []string
	// Sniff reports whether a file's text satisfies the test.
	Sniff(path string, relevant func(path string, text []byte) bool) (bool, error)
	// Read returns a file, and the same one each time.
	Read(path string) (*source.File, error)
}

// Index searches a tree when it is first asked, and remembers what it found.
type Index struct {
	tree           Tree
	versions       memo.Map[Scope, []version]
	holders        memo.Map[query, []*source.File]
	texts          memo.Map[string, *source.File]
	outlines       memo.Map[*source.File, []line]
	defined        memo.Map[source.Span, []source.Span]
	names          memo.Map[nameIn, []source.Span]
	leads          memo.Map[leadQuery, []source.Span]
	kustomizations func() *kustomizations
	pointers       func() []Pointer
}

// NewIndex reads nothing yet.
func NewIndex(tree Tree) *Index {
	x := &Index{tree: tree}
	x.kustomizations, x.pointers = sync.OnceValue(x.readKustomizations), sync.OnceValue(x.findPointers)
	return x
}

// Holding returns the files of a scope in which a text occurs.
func (x *Index) Holding(scope Scope, text string) []*source.File {
	return x.holders.Get(query{scope, text}, func() []*source.File {
		return x.search(scope, func(content []byte) bool { return bytes.Contains(content, []byte(text)) })
	})
}

type query struct {
	scope Scope
	text  string
}

// fewFiles is the size up to which a scope's files are kept in memory. Small scopes, such as one node's files, are
// searched several times.
const fewFiles = 32

func (x *Index) search(scope Scope, test func(content []byte) bool) []*source.File {
	var files []*source.File
	if paths := x.paths(scope); len(paths) > fewFiles {
		files = parallel.Map(paths, func(name string) *source.File { return x.readIf(name, test) })
	} else {
		for _, name := range paths {
			file := x.texts.Get(name, func() *source.File { return x.readIf(name, func([]byte) bool { return true }) })
			if file != nil && test([]byte(file.Content)) {
				files = append(files, file)
			}
		}
	}
	return slices.DeleteFunc(files, func(file *source.File) bool { return file == nil })
}

// readIf returns a text file that satisfies a test, or nil.
func (x *Index) readIf(name string, test func(content []byte) bool) *source.File {
	if isProse(name) {
		return nil
	}
	if found, _ := x.tree.Sniff(name, func(_ string, content []byte) bool { return test(content) }); !found {
		return nil
	}
	file, _ := x.tree.Read(name)
	return file
}

// isProse reports whether a file only describes configuration, as documentation and logs do, or is a backup that
// nothing reads.
func isProse(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".mdx", ".mdc", ".markdown", ".rst", ".adoc", ".html", ".svg", ".log", ".sarif", ".diff", ".orig", ".bak", ".rej":
		return true
	}
	base := path.Base(name)
	return strings.HasPrefix(base, ".kubevet") || strings.HasPrefix(base, "README") || strings.HasPrefix(base, "CHANGELOG")
}
