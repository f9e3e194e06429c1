package tree

import (
	"io/fs"
)

// Confine returns a view of a file system in which no link leads outside, and
// only files and folders open. It is for paths that a checked file names and
// that need not be listed, such as a folder of policies.
func Confine(fsys fs.FS) fs.FS { return confined{fsys} }

type confined struct{ fsys fs.FS }

func (c confined) Open(name string) (fs.File, error) {
	target, _, err := resolve(c.fsys, ".", name)
	if err == nil && target == devNull {
		err = ErrMasked
	}
	if err != nil {
		if _, missing := fs.Lstat(c.fsys, name); missing != nil {
			err = fs.ErrNotExist
		}
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return c.fsys.Open(target)
}
