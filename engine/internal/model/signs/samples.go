package signs

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/rules/suggest"
)

// This file tells the files that no machine runs from: backups, and what a test reads or expects.

// BackupOf returns the path of the file that a path is a backup of. The kubelet runs a backup that is left among its
// static pods, so such a file is none.
func BackupOf(name string) (original string, isBackup bool) {
	// kubeadm upgrade keeps the files that it replaces in these folders.
	if before, after, found := strings.Cut("/"+name, "/tmp/kubeadm-"); found && strings.Contains(after, "/") &&
		(strings.HasPrefix(after, "backup-") || strings.HasSuffix(before, "/etc/kubernetes")) {
		return path.Base(name), true
	}
	if strings.HasSuffix(path.Dir(name), "etc/kubernetes/manifests") {
		return name, false
	}
	switch extension := path.Ext(name); strings.ToLower(extension) {
	case ".orig", ".bak":
		return strings.TrimSuffix(name, extension), true
	}
	return strings.CutSuffix(name, "~")
}

// SampleKind returns what a file is if its path shows that no machine runs from it, as "a test fixture", and otherwise "".
// A folder called test is no sign, since an environment may have that name.
func SampleKind(name string) string {
	folders := strings.Split(strings.ToLower(path.Dir(name)), "/")
	for i, folder := range folders {
		if i > 0 && slices.Contains(namingFolders, folders[i-1]) && !strings.Contains(folder, ".") {
			continue
		}
		ofTests := slices.Contains(folders[:i], "tests") || slices.Contains(folders[:i], "spec") || strings.HasSuffix(path.Join(folders[:i]...), "src/test")
		if kind := folderKind(strings.NewReplacer("-", "", "_", "").Replace(folder), ofTests); kind != "" {
			return kind
		}
	}
	if strings.HasSuffix(path.Dir(name), "etc/kubernetes/manifests") {
		return ""
	}
	base := strings.ToLower(path.Base(name))
	words := strings.FieldsFunc(base, func(c rune) bool { return c == '.' || c == '-' || c == '_' })
	switch {
	case slices.Contains(words, "expected") || strings.Contains(base+".", ".golden."):
		return expectedOutput
	case slices.Contains(words, "fixture"):
		return fixture
	case isBackupName(base):
		return backup
	}
	return ""
}

// IsExample reports whether a name says that a file only shows how to write one. The domains that are reserved for examples do not.
func IsExample(name string) bool {
	name = strings.NewReplacer("example.com", "", "example.org", "", "example.net", "").Replace(name)
	return slices.ContainsFunc(suggest.Words(name), func(word string) bool {
		return slices.Contains([]string{"sample", "samples", "example", "examples", "contrib"}, word)
	})
}

// namingFolders hold folders that are named after a cluster, a machine or what they set up, which may well be "backup".
var namingFolders = []string{
	"roles", "modules", "charts", "packer", "images", "inventory", "inventories", "group_vars", "host_vars",
	"env", "envs", "environments", "clusters", "sites", "overlays", "hosts", "nodes",
}

// The kinds of sample.
const (
	fixture        = "a test fixture"
	expectedOutput = "a test's expected output"
	backup         = "a backup"
)

// folderKind takes a folder's name without dashes and underscores.
func folderKind(folder string, ofTests bool) string {
	switch {
	case strings.HasPrefix(folder, "testdata") || strings.HasSuffix(folder, "fixtures") || folder == "fixture",
		ofTests && slices.Contains([]string{"data", "resources", "input", "inputs", "cases", "invalid", "bad"}, folder):
		return fixture
	case strings.HasPrefix(folder, "expected") || slices.Contains([]string{"golden", "goldens", "goldenfiles", "testoutput", "testoutputs"}, folder),
		ofTests && slices.Contains([]string{"output", "outputs", "snapshots"}, folder):
		return expectedOutput
	case folder == "backup" || folder == "backups" || isBackupName(folder):
		return backup
	}
	return ""
}

// isBackupName reports whether a name ends as people and package managers mark a copy, perhaps with a date after that.
func isBackupName(name string) bool {
	return slices.Contains([]string{".bak", ".orig", ".old", ".backup", ".bkp", ".save", ".rpmsave", ".rpmorig", ".dpkg-old"}, path.Ext(strings.TrimRight(name, "0123456789-_.")))
}
