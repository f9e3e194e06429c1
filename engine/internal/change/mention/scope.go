package mention

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// Scope is a set of the tree's files.
type Scope struct {
	kind scopeKind
	path string
	// project is set for the kind ofProject.
	project Owner
}

type scopeKind uint8

const (
	oneFile scopeKind = iota
	inFolder
	belowFolder
	ofProject
)

// File is the scope of one file.
func File(name string) Scope { return Scope{kind: oneFile, path: name} }

// Below is the scope of the files in a folder, at any depth.
func Below(folder string) Scope { return Scope{kind: belowFolder, path: path.Clean(folder)} }

// Owner is a set of templates that share their values. It must be comparable.
type Owner interface {
	Dir() string
	Owns(path string) bool
}

// Project is the scope of the files that may give values to a project's templates. Inventories, Hiera
// levels and pillars can lie anywhere, so it is the whole tree but for the folders of other projects.
func Project(project Owner) Scope {
	return Scope{kind: ofProject, path: path.Clean(project.Dir()), project: project}
}

// Around lists the scopes whose files may hold values for those in a folder: everything below it, the files directly in
// each folder above it, and those folders' usual value folders, such as group_vars. Any other file may belong to
// another cluster.
func Around(folder string) []Scope {
	scopes := []Scope{Below(folder)}
	for folder != "." && folder != "/" {
		folder = path.Dir(folder)
		scopes = append(scopes, Scope{kind: inFolder, path: folder})
		for _, values := range []string{"group_vars", "host_vars", "inventory", "inventories", "defaults", "vars", "hieradata", "pillar"} {
			scopes = append(scopes, Below(path.Join(folder, values)))
		}
	}
	return scopes
}

func (x *Index) paths(scope Scope) []string {
	switch scope.kind {
	case oneFile:
		return []string{scope.path}
	case inFolder:
		return slices.DeleteFunc(slices.Clone(template.Below(x.tree, scope.path)), func(name string) bool { return path.Dir(name) != scope.path })
	case belowFolder:
		return template.Below(x.tree, scope.path)
	}
	others := map[string]bool{}
	for _, name := range x.tree.Paths() {
		if isProjectCode(name) {
			others[divergingFolder(scope.path, name)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(x.tree.Paths()), func(name string) bool {
		branch := divergingFolder(scope.path, name)
		return branch != "" && others[branch] && !scope.project.Owns(name)
	})
}

// divergingFolder returns the highest folder that holds a file and not a given folder.
// It is empty for a file within that folder, or directly in one above it.
func divergingFolder(folder, name string) (branch string) {
	if Contains(folder, name) {
		return ""
	}
	for dir := path.Dir(name); !Contains(dir, folder); dir = path.Dir(dir) {
		branch = dir
	}
	return branch
}

// Contains reports whether a path is a folder, or lies below it.
func Contains(folder, name string) bool {
	rest, found := strings.CutPrefix(name, folder)
	return folder == "." || found && (rest == "" || rest[0] == '/')
}

// isProjectCode reports whether a file is a role's tasks, a manifest or a state, as opposed to values.
func isProjectCode(name string) bool {
	switch rooted := "/" + name; path.Ext(name) {
	case ".pp":
		return true
	case ".sls":
		return !strings.Contains(rooted[max(0, strings.LastIndex(rooted, "/salt/")):], "pillar")
	default:
		return strings.Contains(rooted, "/tasks/main.")
	}
}
