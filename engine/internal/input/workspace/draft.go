package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"

	"github.com/kubevet/kubevet/engine/internal/input/tree"
)

// draft is the new content of a file. It is written beside the file and then renamed over it,
// so that the file is never seen half written. Every write to disk goes through one.
type draft struct {
	root         *os.Root
	path, target string
}

func newDraft(root *os.Root, target string) draft {
	return draft{root: root, path: path.Join(path.Dir(target), tree.NewDraftName()), target: target}
}

// write gives the draft the owner and mode of the old file, or those of a new file if old is nil.
func (d draft) write(content []byte, old fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600 // until it has the old file's
	}
	file, err := d.root.OpenFile(d.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = file.Write(content); old != nil {
		err = cmp.Or(err, keepOwner(file, old), file.Chmod(old.Mode()))
	}
	return cmp.Or(err, file.Sync(), file.Close())
}

func (d draft) commit() error { return d.root.Rename(d.path, d.target) }

// discard removes the draft. After commit there is nothing to remove, which is no failure.
func (d draft) discard() { _ = d.root.Remove(d.path) }

// withoutPath drops the name of a draft, which the user never sees.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		return linkError.Err
	}
	return err
}
