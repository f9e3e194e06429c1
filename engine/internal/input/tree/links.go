package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/paths"
)

const (
	// maxLinkHops is Linux's limit on the links in one path.
	maxLinkHops = 40
	// MaxLinkedFiles is how many files may be listed again through links to folders.
	MaxLinkedFiles = 100_000

	devNull = "/dev/null"
)

var (
	errOutside = errors.New("it is a link that leads out of the tree")
	errLoop    = errors.New("it is a link that leads in a circle")
	errBroken  = errors.New("it is a link to something that is not there")
	errSpecial = errors.New("it is a pipe, socket or device, not a file")
	errTooMany = fmt.Errorf("links to folders lead to more than the limit of %d files", MaxLinkedFiles)
)

// addLinks lists the entries that are neither regular files nor folders.
func (t *Tree) addLinks(links []string) {
	if len(links) == 0 {
		return
	}
	slices.Sort(links)
	var folders []string
	folderTargets := map[string]string{}
	for _, link := range links {
		target, mode, err := resolve(t.fsys, path.Dir(link), path.Base(link))
		switch {
		case err != nil:
			t.paths, t.readErrors[link] = append(t.paths, link), err
		case mode.IsDir():
			folders, folderTargets[link] = append(folders, link), target
		default:
			t.paths, t.targets[link] = append(t.paths, link), target
		}
	}
	slices.Sort(t.paths)
	direct := t.paths
	for _, link := range folders {
		t.addLinkedFolder(link, folderTargets[link], direct)
	}
	slices.Sort(t.paths)
}

// addLinkedFolder lists a folder's files a second time, under a link to it, if the link's path shows where they are
// installed (below etc or var, or in a .d folder). Otherwise they are checked only at their real path, since a second
// listing would make look-ups by file name ambiguous.
func (t *Tree) addLinkedFolder(link, target string, direct []string) {
	within := "/" + link + "/"
	installed := strings.Contains(within, "/etc/") || strings.Contains(within, "/var/") || strings.HasSuffix(link, ".d")
	if !installed || strings.HasPrefix(link, join(target, "")) {
		return
	}
	files := paths.Below(direct, target)
	if len(t.paths)-len(direct)+len(files) > MaxLinkedFiles {
		t.problems = append(t.problems, Problem{Path: link, Reason: errTooMany.Error(), Limit: true})
		return
	}
	for _, file := range files {
		alias := link + file[len(target):]
		t.paths, t.targets[alias] = append(t.paths, alias), t.Resolve(file)
	}
}

// Resolve returns the file that a listed path leads to through links.
func (t *Tree) Resolve(path string) string {
	if target, linked := t.targets[path]; linked {
		return target
	}
	return path
}

// resolve follows a route from a folder one name at a time, so that it never
// touches anything outside the tree. The target is a regular file, a folder or devNull.
func resolve(fsys fs.FS, folder, route string) (target string, mode fs.FileMode, err error) {
	target, rest := folder, strings.Split(route, "/")
	mode = fs.ModeDir
	// What an absolute link leads to may be missing only from the copy.
	missing := errBroken
	for hops := 0; len(rest) > 0; {
		name := rest[0]
		rest = rest[1:]
		next := path.Join(target, name)
		if next == ".." || isVersionControl(name) {
			return resolveOutside(strings.Join(rest, "/"))
		}
		info, err := fs.Lstat(fsys, next)
		if err != nil {
			return "", 0, missing
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			target, mode = next, info.Mode()
			continue
		}
		if hops++; hops > maxLinkHops {
			return "", 0, errLoop
		}
		to, err := fs.ReadLink(fsys, next)
		if err != nil {
			return "", 0, errBroken
		}
		if path.IsAbs(to) {
			root, inCopy := rootOfCopy(fsys, target, path.Clean(to))
			if !inCopy {
				return resolveOutside(to)
			}
			target, to, missing = root, path.Clean(to), errOutside
		}
		rest = append(strings.Split(to, "/"), rest...)
	}
	if !mode.IsDir() && !mode.IsRegular() {
		return "", 0, errSpecial
	}
	return target, mode, nil
}

// systemFolders are those at the top of a machine's file system in which components have their files.
var systemFolders = []string{"etc", "var", "usr", "lib", "run", "opt", "srv"}

// rootOfCopy returns the folder of the tree that stands for / to an absolute link in a folder. It is the one above a
// system folder that the link lies in, as in a copy of a node's files, if it has the start of the link's target.
func rootOfCopy(fsys fs.FS, folder, target string) (root string, found bool) {
	if target == devNull || target == "/" {
		return "", false
	}
	names := strings.Split(folder, "/")
	first, _, _ := strings.Cut(target[1:], "/")
	for i, name := range names {
		if root = path.Join(".", path.Join(names[:i]...)); slices.Contains(systemFolders, name) {
			if _, err := fs.Lstat(fsys, path.Join(root, first)); err == nil {
				return root, true
			}
		}
	}
	return "", false
}

// resolveOutside handles a link that leaves the tree, given the rest of its path. Only /dev/null is accepted.
func resolveOutside(rest string) (string, fs.FileMode, error) {
	if path.Join("/", rest) == devNull {
		return devNull, 0, nil
	}
	return "", 0, errOutside
}
