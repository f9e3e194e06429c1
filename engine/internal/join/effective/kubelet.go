package effective

import (
	"maps"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/cmdline"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// addEvictionDefaults adds the default thresholds where something is merged with them: a
// drop-in, or a file that asks for it. Otherwise a written map replaces them all.
func (j *joiner) addEvictionDefaults(config *setting.Setting, hasFile bool) {
	if !hasFile {
		return
	}
	given := config.Get("evictionHard")
	merged := given == nil && j.flags.Get("config-dir") != nil && config.Certainty != setting.Uncertain ||
		given != nil && given.Kind == setting.Map && config.Get("mergeDefaultEvictionSettings").String() == "true"
	if !merged {
		return
	}
	thresholds := objectOf(setting.Origin{}, setting.Map, catalog.EvictionDefaults(j.Minor))
	if given != nil {
		maps.Copy(thresholds.Fields, given.Fields)
		thresholds.Origin, thresholds.Open = given.Origin, given.Open
	}
	config.Fields["evictionHard"] = thresholds
}

// addImagePullDefault defaults serializeImagePulls from maxParallelImagePulls: it is false if that is above one.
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

// fixImagePullDefault sets serializeImagePulls from the main file alone, because the kubelet defaults
// that file before it merges drop-ins.
func fixImagePullDefault(config *setting.Setting) {
	if addImagePullDefault(config); config.Get("serializeImagePulls") == nil && config.Certainty != setting.Uncertain && !config.Open {
		config.Fields["serializeImagePulls"] = &setting.Setting{Kind: setting.Bool, Text: "true"}
	}
}

// fixFlagDefaults prepares a kubelet that has drop-ins but no main file. It starts from its flags'
// defaults, so those that differ from a file's are set here for the drop-ins to merge with. Any field
// that is absent after the merge has a file's default.
func (j *joiner) fixFlagDefaults(config *setting.Setting, kind catalog.Kind) {
	flags := catalog.Flags(j.Name, j.Minor)
	for _, name := range catalog.LegacyDefaultFlags(j.Name, j.Minor) {
		path := strings.Split(flags[name].Field, ".")
		config.Put(path, convert(name, cmdline.Default(flags[name]), typeAt(kind.Root, path)))
	}
	j.defaults.config = configDefaults(j.Name, kind, j.Minor, true)
}
