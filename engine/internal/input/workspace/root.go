// Package workspace finds the root of the paths that a user names, and gives
// it as a file system that knows what git tracks.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// SettingsFile marks a root.
const SettingsFile = ".kubevet.yaml"

// Workspace is a root on disk. Its folders are absolute and free of links.
type Workspace struct {
	Root string
	// WorkTree is the git work tree that holds the root, or else the root.
	WorkTree string
	// Named holds the user's paths, slash-separated and relative to the root.
	Named []string
	FS    fs.FS
}

// Input is a file that is given in memory.
type Input struct {
	// Path is where it is taken to lie. If it is empty, the file is checked alone.
	Path string
	Data []byte
}

// unnamedInput is the path of an [Input] that has none.
const unnamedInput = "stdin"

// place is a path that the user named: as it was given, as an absolute path, and the folder that it is or lies in.
type place struct{ given, path, folder string }

// Find locates the root, unless one is given, and opens it.
func Find(root string, paths []string, input *Input) (*Workspace, error) {
	if root != "" {
		named, err := locate(root)
		if err != nil {
			return nil, err
		} else if named.path != named.folder {
			return nil, fmt.Errorf("%s: the root must be a folder", root)
		}
		root = named.path
	}
	places, err := locateAll(root, paths, input)
	if err != nil {
		return nil, err
	}
	disk := &diskFS{root: root}
	if root == "" {
		disk.root, disk.only = rootOf(places)
	}
	w := &Workspace{Root: disk.root, WorkTree: disk.root, FS: disk}
	if disk.git = findRepository(disk.root); disk.git != nil {
		w.WorkTree = disk.git.workTree
	}
	for _, p := range places {
		name, inside := relative(w.Root, p.path)
		if !inside {
			return nil, fmt.Errorf("%s lies outside the root, %s", p.given, w.Root)
		}
		w.Named = append(w.Named, name)
	}
	if input != nil {
		name := w.Named[len(w.Named)-1]
		if input.Path == "" && len(paths) == 0 {
			disk.only = selectionOf(name)
		}
		w.FS = overlay{disk, name, input.Data}
	}
	return w, nil
}

// locateAll resolves the paths. The input's place is the last.
func locateAll(root string, paths []string, input *Input) ([]place, error) {
	var places []place
	for _, path := range paths {
		p, err := locate(path)
		if err != nil {
			return nil, err
		}
		places = append(places, p)
	}
	if len(places) > 0 && input == nil {
		return places, nil
	}
	here, err := locate(".")
	if err != nil {
		return nil, err
	}
	if _, inside := relative(root, here.path); root != "" && !inside {
		here = place{root, root, root}
	}
	switch {
	case input == nil:
		return []place{here}, nil
	case input.Path == "":
		return append(places, place{"-", filepath.Join(here.path, unnamedInput), here.path}), nil
	}
	p, err := locateInput(input.Path)
	return append(places, p), err
}

// locate resolves the links that lead to a path. A link to a file stays a link,
// so that the tree decides whether it may be followed.
func locate(given string) (place, error) {
	info, err := os.Stat(given)
	if err != nil {
		info, err = os.Lstat(given)
	}
	if err != nil {
		return place{}, fmt.Errorf("%s: %w", given, errors.Unwrap(err))
	}
	if info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 || isDevice(given) {
		return place{}, fmt.Errorf("%s is not a file or folder; to check a stream, pipe it to \"kubevet check -\"", given)
	}
	folder, name := filepath.Split(given)
	if info.IsDir() {
		folder, name = given, ""
	}
	folder, err = realPath(folder)
	return place{given, filepath.Join(folder, name), folder}, err
}

// isDevice is false for a link to a device, which may be a masked unit.
func isDevice(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeDevice != 0
}

// locateInput is locate for a file that need not exist, nor its folder.
func locateInput(given string) (place, error) {
	if info, err := os.Stat(given); err == nil && info.IsDir() {
		return place{}, fmt.Errorf("%s is a folder, and cannot name standard input", given)
	}
	folder, missing := filepath.Dir(given), filepath.Base(given)
	for !exists(folder) && filepath.Dir(folder) != folder {
		folder, missing = filepath.Dir(folder), filepath.Join(filepath.Base(folder), missing)
	}
	folder, err := realPath(folder)
	return place{given, filepath.Join(folder, missing), folder}, err
}

func realPath(folder string) (string, error) {
	if !filepath.IsAbs(folder) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		// Not joined, because ".." after a link must not be cleaned away.
		folder = here + string(filepath.Separator) + folder
	}
	return filepath.EvalSymlinks(folder)
}

// rootOf returns the nearest folder above all the places that holds .kubevet.yaml or .git. If there is none, it returns
// their common parent, with a selection that limits reading to the places' own folders.
func rootOf(places []place) (root string, only *selection) {
	shared := places[0].folder
	for _, p := range places {
		for _, inside := relative(shared, p.folder); !inside && filepath.Dir(shared) != shared; _, inside = relative(shared, p.folder) {
			shared = filepath.Dir(shared)
		}
	}
	if marked, found := findUpwards(shared, SettingsFile, gitEntry); found {
		return marked, nil
	}
	folders := make([]string, len(places))
	for i, p := range places {
		folders[i], _ = relative(shared, p.folder)
	}
	return shared, selectionOf(folders...)
}

// findUpwards returns the nearest folder, from this one upwards, that holds one of the names.
func findUpwards(folder string, names ...string) (string, bool) {
	for {
		if slices.ContainsFunc(names, func(name string) bool { return exists(filepath.Join(folder, name)) }) {
			return folder, true
		}
		if filepath.Dir(folder) == folder {
			return "", false
		}
		folder = filepath.Dir(folder)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// relative returns the slash-separated path from a folder to a path, if it lies inside.
func relative(folder, path string) (string, bool) {
	name, err := filepath.Rel(folder, path)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}
