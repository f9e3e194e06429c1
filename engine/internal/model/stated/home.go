package stated

import (
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/model"
)

// Surroundings are what a file's path says of the cluster that the file is for.
type Surroundings struct {
	// Stage is the cluster that a name on the path stands for, such as prod, or "".
	Stage string
	// Folders lie above the file, the nearest first. They end at one that keeps to itself, as a folder of tests does.
	Folders []string
	// Own counts the first of them, from which only parts of one cluster lead to the file. It is at least 1.
	Own int
}

// Home is the widest folder that surely holds no other cluster's parts on the way to the file.
func (s Surroundings) Home() string { return s.Folders[s.Own-1] }

// SurroundingsOf reads a file's path.
func SurroundingsOf(file string) (s Surroundings) {
	// The folders of a machine say nothing of its cluster.
	for i := range len(file) {
		if (i == 0 || file[i-1] == '/') && isMachine("/"+file[i:]) {
			file = file[:i] + path.Base(file)
			break
		}
	}
	for folder, entry := range upwards(file) {
		base := path.Base(entry)
		if entry != file && keepsToItself(base, true, model.Upstream) {
			break
		}
		clusters := clustersOf(folder, base)
		if s.Stage == "" && len(clusters) > 0 {
			s.Stage = clusters[0]
		}
		isPart := entry == file || len(clusters) == 0 && (namesPart(base) || holdsParts(folder) || strings.HasPrefix(base, "etcd"))
		if isPart && s.Own == len(s.Folders) {
			s.Own++
		}
		s.Folders = append(s.Folders, folder)
	}
	if len(s.Folders) == 0 {
		s.Folders, s.Own = []string{"."}, 1
	}
	return s
}
