package workspace

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
)

var (
	errChanged = errors.New("it has changed since it was read")
	errNoFile  = errors.New("it is no longer a regular file")
)

// Replacement is the new content of a file below a root.
type Replacement struct {
	Path     string
	Old, New []byte
}

// Replace gives files their new content. All of it is on disk, and every file
// has been found unchanged, before the first is replaced; then each is renamed
// into place, in order. No link that leaves the root is followed.
func Replace(ctx context.Context, dir string, files []Replacement) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	drafts := make([]string, len(files))
	for i, file := range files {
		drafts[i] = path.Join(path.Dir(file.Path), ".kubevet-"+rand.Text())
		// Once the draft is in place, this finds nothing to remove.
		defer root.Remove(drafts[i]) //nolint:errcheck // see above
		if err := cmp.Or(writeDraft(root, drafts[i], file), ctx.Err()); err != nil {
			return fmt.Errorf("no file was changed, because %s cannot be replaced: %w", file.Path, withoutPath(err))
		}
	}
	for _, file := range files {
		if content, err := root.ReadFile(file.Path); err != nil || !bytes.Equal(content, file.Old) {
			return fmt.Errorf("no file was changed, because %s cannot be replaced: %w", file.Path, errChanged)
		}
	}
	for i, file := range files {
		if err := root.Rename(drafts[i], file.Path); err != nil {
			return fmt.Errorf("only %d of %d files were changed, because %s cannot be replaced: %w", i, len(files), file.Path, withoutPath(err))
		}
	}
	return nil
}

// writeDraft writes the new content beside the file, with the file's owner and mode.
func writeDraft(root *os.Root, name string, file Replacement) error {
	info, err := root.Lstat(file.Path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errNoFile
	}
	draft, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(file.New)
	return cmp.Or(err, keepOwner(draft, info), draft.Chmod(info.Mode()), draft.Sync(), draft.Close())
}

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
