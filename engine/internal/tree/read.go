package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/source"
)

const (
	// HeadSize is how much of a file [Tree.Sniff] shows.
	HeadSize = 64 << 10
	// A file is binary if it has a NUL this early. A later one is a fault in a
	// text file, which its parser should report.
	binaryWithin = 512
)

// The errors of Read complete "not checked: ...".
var (
	// ErrTooLarge is for a file of more than [source.MaxFileSize].
	ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", source.MaxFileSize>>20)
	// ErrMasked is for a link to /dev/null.
	ErrMasked = errors.New("it is a link to /dev/null")
)

var heads = sync.Pool{New: func() any { return new([HeadSize]byte) }}

// Sniff asks relevant about the start of a file: up to 64 KiB, decoded and
// without its byte order mark, and valid only during the call. A binary file is
// never relevant. A link to /dev/null is asked about with no content, and
// what else cannot be opened is judged by its path.
func (t *Tree) Sniff(path string, relevant func(path string, head []byte) bool) (bool, error) {
	target, err := t.target(path)
	switch {
	case errors.Is(err, ErrMasked):
		return relevant(path, nil), nil
	case t.barred[t.Resolve(path)] != nil:
		return holds(t.named, path) || suggestsConfiguration(path), nil
	case err != nil:
		return false, err
	}
	buffer, _ := heads.Get().(*[HeadSize]byte)
	defer heads.Put(buffer)
	raw, err := readHead(t.fsys, target, buffer[:])
	if err != nil {
		return false, err
	}
	head := decode(raw)
	if bytes.IndexByte(head[:min(len(head), binaryWithin)], 0) >= 0 || !relevant(path, head) {
		return false, nil
	}
	if len(raw) < HeadSize {
		t.files.LoadOrStore(target, source.NewFile(target, raw)) // saves Read a second open
	}
	return true, nil
}

// Read returns a listed file, and the same one each time. For a link it is the
// file that the link leads to, with that file's Path, since that is what a person edits.
func (t *Tree) Read(path string) (*source.File, error) {
	target, err := t.target(path)
	if err != nil {
		return nil, err
	}
	stored, ok := t.files.Load(target)
	if !ok {
		file, err := ReadFile(t.fsys, target)
		if err != nil {
			return nil, err
		}
		stored, _ = t.files.LoadOrStore(target, file)
	}
	file, _ := stored.(*source.File)
	return file, nil
}

// ReadFile reads and decodes a file of any file system, within the size limit.
func ReadFile(fsys fs.FS, path string) (*source.File, error) {
	file, err := fsys.Open(path)
	if err != nil {
		return nil, unreadable{err}
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, source.MaxFileSize+1))
	if err != nil {
		return nil, unreadable{err}
	}
	if len(data) > source.MaxFileSize {
		return nil, ErrTooLarge
	}
	return source.NewFile(path, data), nil
}

func (t *Tree) target(path string) (string, error) {
	if !holds(t.paths, path) {
		return "", fs.ErrNotExist
	}
	target := t.Resolve(path)
	if target == devNull {
		return "", ErrMasked
	}
	return target, t.barred[target]
}

// suggestsConfiguration leaves out the links that enable a unit, which say nothing of their own.
func suggestsConfiguration(name string) bool {
	if enabling := path.Ext(path.Dir(name)); enabling == ".wants" || enabling == ".requires" {
		return false
	}
	extension := path.Ext(name)
	return extension == ".yaml" || extension == ".yml" || strings.Contains(name, "kube") || strings.Contains(name, "etcd")
}

func readHead(fsys fs.FS, path string, buffer []byte) ([]byte, error) {
	file, err := fsys.Open(path)
	if err != nil {
		return nil, unreadable{err}
	}
	defer file.Close()
	n, err := io.ReadFull(file, buffer)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, unreadable{err}
	}
	return buffer[:n], nil
}

func decode(raw []byte) []byte {
	if bytes.HasPrefix(raw, []byte(source.UTF16LE)) || bytes.HasPrefix(raw, []byte(source.UTF16BE)) {
		return []byte(source.NewFile("", raw).Content)
	}
	return bytes.TrimPrefix(raw, []byte(source.UTF8))
}

// unreadable words a failure to read without the machine's path, so that reports are the same everywhere.
type unreadable struct{ err error }

func (u unreadable) Error() string { return "it cannot be read: " + cause(u.err) }
func (u unreadable) Unwrap() error { return u.err }
