package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/kubevet/kubevet/engine/internal/input/tree"
)

// diskFS is a folder on disk. Unlike [os.DirFS], it takes names that are not
// UTF-8, and never waits for a pipe.
type diskFS struct {
	root string
	// only limits the listing to some files and folders, unless it is nil.
	only *selection
	git  *repository
}

var (
	_ fs.ReadDirFS   = (*diskFS)(nil)
	_ fs.ReadLinkFS  = (*diskFS)(nil)
	_ tree.Versioned = (*diskFS)(nil)
)

func (d *diskFS) full(name string) string {
	return filepath.Join(d.root, filepath.FromSlash(path.Clean("/"+name)))
}

func (d *diskFS) Open(name string) (fs.File, error) {
	file, err := os.OpenFile(d.full(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (d *diskFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(d.full(name))
	if d.only == nil && d.root != "/" {
		return entries, err
	}
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return d.hides(path.Join(name, entry.Name())) }), err
}

func (d *diskFS) hides(name string) bool {
	// On a live node these hold no configuration, and reading them has effects.
	if d.root == "/" && (name == "proc" || name == "sys" || name == "dev") {
		return true
	}
	return d.only != nil && !d.only.shows(name)
}

// selection is some files and folders, with the folders that lead to them.
type selection struct{ whole, leading map[string]bool }

func selectionOf(names ...string) *selection {
	s := &selection{whole: map[string]bool{}, leading: map[string]bool{}}
	for _, name := range names {
		for s.whole[name] = true; name != path.Dir(name); name = path.Dir(name) {
			s.leading[name] = true
		}
	}
	return s
}

func (s *selection) shows(name string) bool {
	if s.whole["."] || s.leading[name] {
		return true
	}
	for !s.whole[name] && name != "." {
		name = path.Dir(name)
	}
	return s.whole[name]
}

func (d *diskFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(d.full(name)) }

// ReadLink gives an absolute link that stays in the root as a relative one.
func (d *diskFS) ReadLink(name string) (string, error) {
	target, err := os.Readlink(d.full(name))
	if _, inside := relative(d.root, target); err == nil && inside && target != os.DevNull {
		target, err = filepath.Rel(filepath.Dir(d.full(name)), target)
	}
	return filepath.ToSlash(target), err
}

func (d *diskFS) Tracked() []string {
	if d.git == nil {
		return nil
	}
	return d.git.tracked(d.root)
}

func (d *diskFS) OuterIgnores() []tree.IgnoreFile {
	if d.git == nil {
		return nil
	}
	return d.git.outerIgnores(d.root)
}
