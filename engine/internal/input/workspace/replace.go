package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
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
	drafts := make([]draft, len(files))
	for i, file := range files {
		drafts[i], err = draftOf(root, file)
		defer drafts[i].discard()
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return fmt.Errorf("no file was changed, because %s cannot be replaced: %w", file.Path, withoutPath(err))
		}
	}
	for _, file := range files {
		if content, err := root.ReadFile(file.Path); err != nil || !bytes.Equal(content, file.Old) {
			return fmt.Errorf("no file was changed, because %s cannot be replaced: %w", file.Path, errChanged)
		}
	}
	for i, file := range files {
		if err := drafts[i].commit(); err != nil {
			return fmt.Errorf("only %d of %d files were changed, because %s cannot be replaced: %w", i, len(files), file.Path, withoutPath(err))
		}
	}
	return nil
}

// draftOf writes the new content beside the file.
func draftOf(root *os.Root, file Replacement) (draft, error) {
	d := newDraft(root, file.Path)
	info, err := root.Lstat(file.Path)
	if err != nil {
		return d, err
	}
	if !info.Mode().IsRegular() {
		return d, errNoFile
	}
	return d, d.write(file.New, info)
}
