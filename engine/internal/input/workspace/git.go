package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/input/tree"
)

const gitEntry = ".git"

// repository reads git's own files. Running git instead would run whatever the
// repository's configuration names, such as core.fsmonitor. What cannot be read
// counts as empty.
type repository struct {
	workTree string
	// private is the work tree's own git folder, which holds the index. common is the one that linked work trees share.
	private, common string
}

func findRepository(folder string) *repository {
	workTree, found := findUpwards(folder, gitEntry)
	if !found {
		return nil
	}
	r := &repository{workTree: workTree, private: filepath.Join(workTree, gitEntry)}
	if link, ok := strings.CutPrefix(string(readRegular(r.private)), "gitdir:"); ok {
		r.private = resolveGitPath(workTree, link)
	}
	r.common = resolveGitPath(r.private, string(readRegular(filepath.Join(r.private, "commondir"))))
	return r
}

// tracked lists the files of the index that lie below a folder, relative to it.
func (r *repository) tracked(folder string) []string {
	hashSize := sha1Size
	if config := strings.ToLower(string(readRegular(filepath.Join(r.common, "config")))); strings.Contains(config, "objectformat = sha256") {
		hashSize = sha256Size
	}
	index := parseIndex(readRegular(filepath.Join(r.private, "index")), hashSize)
	if index.shared != "" {
		shared := parseIndex(readRegular(filepath.Join(r.private, "sharedindex."+index.shared)), hashSize)
		index.paths = append(index.paths, shared.paths...)
	}
	prefix, _ := relative(r.workTree, folder)
	prefix = strings.TrimPrefix(prefix+"/", "./")
	var paths []string
	for _, path := range index.paths {
		if name, ok := strings.CutPrefix(path, prefix); ok && name != "" {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

// outerIgnores gives info/exclude, and the .gitignore files above a folder.
func (r *repository) outerIgnores(root string) []tree.IgnoreFile {
	var files []tree.IgnoreFile
	add := func(folder, path string) {
		toRoot, _ := relative(folder, root)
		files = append(files, tree.IgnoreFile{ToRoot: toRoot, Content: string(readRegular(path))})
	}
	for folder := root; folder != r.workTree; {
		folder = filepath.Dir(folder)
		add(folder, filepath.Join(folder, ".gitignore"))
	}
	add(r.workTree, filepath.Join(r.common, "info", "exclude"))
	slices.Reverse(files)
	return files
}

// resolveGitPath resolves a path that one of git's files holds.
func resolveGitPath(folder, content string) string {
	path := filepath.FromSlash(strings.TrimSpace(content))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

func readRegular(path string) []byte {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}
