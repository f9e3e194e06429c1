package workspace

import (
	"bytes"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// overlay puts one file over a folder on disk, with the folders that lead to it.
type overlay struct {
	*diskFS
	path string
	data []byte
}

func (o overlay) Open(name string) (fs.File, error) {
	if name != o.path {
		return o.diskFS.Open(name)
	}
	return memoryFile{bytes.NewReader(o.data), name[strings.LastIndexByte(name, '/')+1:]}, nil
}

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := o.diskFS.ReadDir(name)
	rest, leadsThere := strings.CutPrefix(o.path, strings.TrimPrefix(name+"/", "./"))
	if !leadsThere {
		return entries, err
	}
	child, _, folder := strings.Cut(rest, "/")
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == child })
	entries = append(entries, fs.FileInfoToDirEntry(memoryInfo{name: child, folder: folder}))
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

type memoryFile struct {
	*bytes.Reader
	name string
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return memoryInfo{name: f.name, size: f.Size()}, nil }
func (memoryFile) Close() error                 { return nil }

type memoryInfo struct {
	name   string
	size   int64
	folder bool
}

func (i memoryInfo) Name() string     { return i.name }
func (i memoryInfo) Size() int64      { return i.size }
func (i memoryInfo) IsDir() bool      { return i.folder }
func (memoryInfo) ModTime() time.Time { return time.Time{} }
func (memoryInfo) Sys() any           { return nil }

func (i memoryInfo) Mode() fs.FileMode {
	if i.folder {
		return fs.ModeDir
	}
	return 0
}
