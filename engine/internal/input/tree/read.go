package tree

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// The errors of Read complete "not checked: ...".
var (
	// ErrTooLarge is for a file of more than [source.MaxFileSize].
	ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", source.MaxFileSize>>20)
	// ErrMasked is for a link to /dev/null.
	ErrMasked = errors.New("it is a link to /dev/null")
)

// IsFailure reports whether an error is about a file of the tree that is too large or cannot be read,
// and not about a link or a device, which stands for something outside it.
func IsFailure(err error) bool {
	_, failed := errors.AsType[unreadable](err)
	return failed || errors.Is(err, ErrTooLarge)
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
	return target, t.readErrors[target]
}

// unreadable is a read error whose message omits the absolute path, so that reports are the same on every machine.
type unreadable struct{ err error }

func (u unreadable) Error() string { return "it cannot be read: " + cause(u.err) }
func (u unreadable) Unwrap() error { return u.err }
