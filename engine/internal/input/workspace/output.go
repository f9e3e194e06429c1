package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxOutputSize bounds what is read of an existing file to tell whether kubevet wrote it.
const maxOutputSize = 512 << 20

// Output is a path that the user names for a report or a baseline. It may lie outside the root.
type Output struct {
	Name string
	// Refuse says why an existing file must not be replaced, or gives nil. Its path is absolute and free of links.
	Refuse func(path string, content []byte) error
}

// Check returns an error if writing the output would destroy a file. It does not report what only a write can show,
// such as a missing folder.
func (o Output) Check() error {
	if o.IsStream() {
		return nil
	}
	_, _, err := o.target()
	return err
}

// IsStream reports whether the name stands for a pipe, a terminal or one of kubevet's own outputs, as /dev/stdout does.
func (o Output) IsStream() bool {
	info, err := os.Stat(o.Name)
	return err == nil && (info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0 || o.ownOutput(info) != nil)
}

// ownOutput returns standard output or standard error, if the name leads there. The shell may have pointed it at a log.
func (o Output) ownOutput(info fs.FileInfo) *os.File {
	if named, err := os.Lstat(o.Name); err != nil || named.Mode().IsRegular() {
		return nil
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := stream.Stat(); err == nil && os.SameFile(info, own) {
			return stream
		}
	}
	return nil
}

// Write gives a file its whole content at once, or leaves it as it was. A stream gets the content appended.
func (o Output) Write(ctx context.Context, content []byte) error {
	if o.IsStream() {
		return o.writeStream(content)
	}
	path, old, err := o.target()
	if err != nil {
		return err
	}
	dir, name := filepath.Split(path)
	folder, err := os.OpenRoot(cmp.Or(dir, "."))
	if err != nil {
		return withoutPath(err)
	}
	defer folder.Close()
	d := newDraft(folder, name)
	defer d.discard()
	if err := cmp.Or(d.write(content, old), ctx.Err()); err != nil {
		return withoutPath(err)
	}
	return withoutPath(d.commit())
}

func (o Output) writeStream(content []byte) error {
	info, err := os.Stat(o.Name)
	if err != nil {
		return err
	}
	stream := o.ownOutput(info)
	if stream == nil {
		if stream, err = os.OpenFile(o.Name, os.O_WRONLY, 0); err != nil {
			return err
		}
		defer stream.Close()
	}
	_, err = stream.Write(content)
	return err
}

// target returns the file that the name leads to, and what is known of it if it exists.
func (o Output) target() (path string, old fs.FileInfo, err error) {
	if !exists(o.Name) {
		return o.Name, nil, nil
	}
	if path, err = realPath(o.Name); err != nil {
		return "", nil, errors.New("it is a link to something that is not there")
	}
	if old, err = os.Stat(path); err != nil {
		return "", nil, err
	} else if !old.Mode().IsRegular() {
		return "", nil, errors.New("it is not a file")
	} else if old.Size() > maxOutputSize {
		return "", nil, leftAlone(errors.New("it is larger than any report"))
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	if err := o.Refuse(path, content); err != nil {
		return "", nil, leftAlone(err)
	}
	return path, old, nil
}

func leftAlone(reason error) error {
	return fmt.Errorf("%w, so it was left as it is; name another file, or delete this one", reason)
}
