package engine

import (
	"io/fs"

	"github.com/kubevet/kubevet/engine/internal/input/workspace"
)

// Workspace is a folder on disk, opened for checking.
type Workspace struct {
	// Root is the absolute path of the folder.
	Root string
	// WorkTree is the absolute path of the git work tree that holds it, or else Root.
	WorkTree string
	// FS holds the files below the root. Checking it, unlike checking an
	// [os.DirFS], takes in files that git ignores but tracks.
	FS fs.FS
	// Paths is for [Options.Paths].
	Paths []string
}

// FindWorkspace opens the root of some paths on disk, or of the working folder
// if there are none. Unless root is given, it is the nearest folder above them
// with a .kubevet.yaml, else their git work tree, else the folder that they share.
//
// Input, if not nil, is checked as if it lay at the path Input.Name, or by
// itself if it has no name.
func FindWorkspace(root string, paths []string, input *File) (*Workspace, error) {
	var overlay *workspace.Input
	if input != nil {
		overlay = &workspace.Input{Path: input.Name, Data: input.Data}
	}
	w, err := workspace.Find(root, paths, overlay)
	if err != nil {
		return nil, err
	}
	return &Workspace{Root: w.Root, WorkTree: w.WorkTree, FS: w.FS, Paths: w.Named}, nil
}
