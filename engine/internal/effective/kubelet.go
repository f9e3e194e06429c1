package effective

import (
	"maps"
	"strconv"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/effective/setting"
)

// imageInodesSince is when the default hard thresholds began to cover the image file system's inodes.
const imageInodesSince catalog.Minor = 30

// defaultEviction returns the hard thresholds that the kubelet adds as it loads
// its file, which the file's type does not know of.
func defaultEviction(minor catalog.Minor) map[string]string {
	thresholds := map[string]string{"memory.available": "100Mi", "nodefs.available": "10%", "nodefs.inodesFree": "5%", "imagefs.available": "15%"}
	if minor >= imageInodesSince {
		thresholds["imagefs.inodesFree"] = "5%"
	}
	return thresholds
}

// addEvictionDefaults adds the default thresholds where something is merged with them: a
// drop-in, or a file that asks for it. Otherwise a written map replaces them all.
func (j *joiner) addEvictionDefaults(config *setting.Setting) {
	given := config.Get("evictionHard")
	merged := given == nil && j.flags.Get("config-dir") != nil && config.Sight != setting.Unseen ||
		given != nil && given.Kind == setting.Map && config.Get("mergeDefaultEvictionSettings").String() == "true"
	if !merged {
		return
	}
	thresholds := objectOf(setting.Origin{}, setting.Map, defaultEviction(j.Minor))
	if given != nil {
		maps.Copy(thresholds.Fields, given.Fields)
		thresholds.Origin, thresholds.Open = given.Origin, given.Open
	}
	config.Fields["evictionHard"] = thresholds
}

// addImagePullDefault lets images be pulled in parallel if a limit above one is all that is said.
func addImagePullDefault(config *setting.Setting) {
	limit := config.Get("maxParallelImagePulls")
	if limit == nil || config.Get("serializeImagePulls") != nil {
		return
	}
	serial := &setting.Setting{}
	if n, err := strconv.Atoi(limit.Text); err == nil {
		serial.Kind, serial.Text = setting.Bool, strconv.FormatBool(n <= 1)
	}
	config.Fields["serializeImagePulls"] = serial
}
