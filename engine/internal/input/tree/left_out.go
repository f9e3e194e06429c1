package tree

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// maxIgnoredEntries is how far [Tree.Ignored] looks into one folder, which may hold a build's output.
const maxIgnoredEntries = 1000

// leftOut is what the walk skipped although the user did not exclude it.
type leftOut struct{ drafts, ignoredFiles, ignoredFolders []string }

func (l *leftOut) add(more leftOut) {
	l.drafts = append(l.drafts, more.drafts...)
	l.ignoredFiles = append(l.ignoredFiles, more.ignoredFiles...)
	l.ignoredFolders = append(l.ignoredFolders, more.ignoredFolders...)
}

// Drafts lists the drafts that killed runs have left behind, sorted.
func (t *Tree) Drafts() []string { return slices.Sorted(slices.Values(t.leftOut.drafts)) }

// Ignored lists files that an ignore file keeps out of the tree, sorted. Of a large ignored
// folder it gives those near the top, and it does not look into hidden folders such as .venv.
func (t *Tree) Ignored() []string {
	files := slices.Clone(t.leftOut.ignoredFiles)
	for _, top := range t.leftOut.ignoredFolders {
		for queue, seen := []string{top}, 0; len(queue) > 0 && seen < maxIgnoredEntries; queue = queue[1:] {
			if strings.HasPrefix(path.Base(queue[0]), ".") {
				continue
			}
			entries, _ := fs.ReadDir(t.fsys, queue[0]) // nothing in it is checked either way
			seen += len(entries)
			for _, entry := range entries {
				switch name := join(queue[0], entry.Name()); {
				case t.exclude.Matches(name, entry.IsDir()):
				case entry.IsDir():
					queue = append(queue, name)
				default:
					files = append(files, name)
				}
			}
		}
	}
	slices.Sort(files)
	return files
}
