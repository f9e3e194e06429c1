// Package engine checks the configuration of Kubernetes' components in a file
// system. It reads no cluster and no network, and executes nothing that it reads.
//
// [Check] gives findings, [Show] gives each component's effective settings. [Fix]
// mends findings, and [Upgrade] says what changes on the way to a later minor.
// [Rules] and [Explain] describe the rules and the catalog. [FindWorkspace] opens
// a folder as the command does. Package report writes the results.
//
// Every text in a result has its secrets masked and its control characters
// escaped. Paths are as the file system has them: slash-separated, relative to
// its root and not escaped.
package engine

import (
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/rules"
)

// Options says what to check and how. The zero value checks everything, with
// the settings in the root's .kubevet.yaml if there is one.
type Options struct {
	// Paths selects the components that these files and folders take part in.
	// Files are joined across the whole root all the same.
	Paths []string
	// KubeVersion is the target, such as "1.34", "v1.34.3" or "1.32-1.34". It wins
	// over the settings, which win over the version that the files state.
	KubeVersion string
	// Settings is read in place of .kubevet.yaml.
	Settings *File
	// Exclude holds globs of files to leave out, in the style of .gitignore.
	Exclude []string
	// Policies are folders of rules to run beside the built-in ones.
	Policies []rules.Source
	// Profiles turn on more rules, such as those of "cis".
	Profiles []string
	// VarFiles are YAML maps of values for templates. Later files win, and Vars win over all.
	VarFiles []File
	Vars     map[string]string
	// Baseline holds findings to leave out, as written by [Result.Baseline].
	Baseline *File
	// EarlierBaselines are those that [Result.Baseline] is to replace. They hide no finding, and it
	// keeps their entries for the files that are not selected, are excluded or cannot be checked.
	EarlierBaselines []File
	// BaselineRoot is the way from the baseline's folder down to the root, if the root lies below it.
	// It keeps apart the entries of several roots that share one baseline.
	BaselineRoot string
	// ForPatch says that the files of [Fix] are to be printed as a patch. A fix
	// is then left out if the patch would show a secret.
	ForPatch bool
	// Progress, if set, is told how much of a stage is done. Several goroutines call it.
	Progress func(stage string, done, total int)
}

// File is a file that is given apart from the checked ones.
type File struct {
	// Name is how errors and findings refer to it.
	Name string
	Data []byte
}

// KubeVersions lists the minors that kubevet has facts about, oldest first.
func KubeVersions() []string {
	var versions []string
	for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
		versions = append(versions, minor.String())
	}
	return versions
}
