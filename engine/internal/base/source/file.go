// Package source keeps track of where text came from. Every value that
// kubevet reads is a [Text], which maps each of its bytes to a [Span] of a
// [File] that a person edits, however many layers of quoting, embedding or
// templating lie between.
package source

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the size in bytes of the largest file that is checked.
const MaxFileSize = 4 << 20

// Mark is the byte order mark that a file starts with.
type Mark string

// The byte order marks.
const (
	NoMark  Mark = ""
	UTF8    Mark = "\xef\xbb\xbf"
	UTF16LE Mark = "\xff\xfe"
	UTF16BE Mark = "\xfe\xff"
)

// File is one file of the checked tree.
type File struct {
	// Path is slash-separated and relative to the root.
	Path string
	// Content is the text without its mark. Line ends and invalid UTF-8 are kept.
	Content string
	// Mark is kept because systemd misreads a marked file, and a fix must restore it.
	Mark Mark

	index sync.Once
	lines []int
}

// NewFile decodes a file's bytes.
func NewFile(path string, data []byte) *File {
	file := &File{Path: path, Content: string(data)}
	for _, mark := range []Mark{UTF8, UTF16LE, UTF16BE} {
		if strings.HasPrefix(file.Content, string(mark)) {
			file.Mark = mark
			// The decoder replaces what it cannot read, and never fails.
			file.Content, _, _ = transform.String(unicode.BOMOverride(transform.Nop), file.Content)
			break
		}
	}
	return file
}

// Bytes encodes the file as it was read.
func (f *File) Bytes() []byte {
	order, wide := map[Mark]unicode.Endianness{UTF16LE: unicode.LittleEndian, UTF16BE: unicode.BigEndian}[f.Mark]
	content := f.Content
	if wide {
		// The encoder replaces what it cannot write, and never fails.
		content, _ = unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(content)
	}
	return []byte(string(f.Mark) + content)
}

// Text returns the whole content, mapped to the file.
func (f *File) Text() Text {
	return Mapped(f.Content, Span{File: f, End: len(f.Content)})
}

// Without returns the content that lies outside some spans of the file.
func (f *File) Without(spans []Span) Text {
	var b Builder
	done := 0
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return a.Start - b.Start }) {
		b.Write(f.Text().Slice(done, max(done, span.Start)))
		done = max(done, span.End)
	}
	b.Write(f.Text().From(done))
	return b.Text()
}

// Position returns the line of a byte offset, counted from 1, and the text
// that precedes the offset on that line. Formats differ on how to count
// columns, so that is left to the caller.
func (f *File) Position(offset int) (line int, before string) {
	starts := f.lineStarts()
	line = sort.SearchInts(starts, offset+1)
	return line, f.Content[starts[line-1]:offset]
}

// Line returns the span of a line, counted from 1, without its line end.
func (f *File) Line(number int) Span {
	start := f.lineStarts()[number-1]
	text, _, _ := strings.Cut(f.Content[start:], "\n")
	return Span{File: f, Start: start, End: start + len(strings.TrimSuffix(text, "\r"))}
}

func (f *File) lineStarts() []int {
	f.index.Do(func() {
		f.lines = []int{0}
		for offset := range len(f.Content) {
			if f.Content[offset] == '\n' {
				f.lines = append(f.lines, offset+1)
			}
		}
	})
	return f.lines
}
