package effective

import (
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/effective/schema"
	"github.com/kubevet/kubevet/engine/internal/effective/setting"
	"github.com/kubevet/kubevet/engine/internal/locate"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// nullResetsSince is when a null in a drop-in began to restore the default.
const nullResetsSince catalog.Minor = 32

// mergeDropIns lays the files of the kubelet's --config-dir over its configuration.
func (j *joiner) mergeDropIns(config *setting.Setting) {
	flag := j.flags.Get("config-dir")
	if flag == nil || flag.Text == "" {
		return
	}
	entries := j.dropIns(flag.Text)
	if len(entries) == 0 {
		config.Sight = max(config.Sight, setting.Doubtful)
		j.open("its --config-dir " + flag.Text + " is not in the tree")
	}
	kinds := []string{catalog.Kubelet.ConfigKind()}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Rel, ".conf") {
			if holds(entry.File, kinds) {
				j.claim(entry.File)
				j.facts.Add("skippedDropIns", startOf(entry.File)).With("name", entry.Rel).Relating(flag.Place(), "the folder is named here")
			}
			continue
		}
		document, ok := j.documentOf(entry.File, namedFile{name: "--config-dir", path: path.Join(flag.Text, entry.Rel), value: flag, kinds: kinds})
		if !ok {
			config.Sight = max(config.Sight, setting.Doubtful)
			j.open("its drop-in " + entry.Rel + " was not read")
			continue
		}
		origin := config.Origin
		config.Merge(j.decode(j.reader(schema.DropIn), document))
		if origin.Written() {
			config.Origin = origin
		}
		if j.Minor >= nullResetsSince {
			resetNulls(config, document.Node)
		}
	}
}

func (j *joiner) dropIns(dir string) []locate.Entry {
	if container := j.Launch.Container; container != nil {
		mount, _ := mountOf(container, dir)
		if mount == nil || mount.Host == "" {
			return nil
		}
		dir = path.Join(mount.Host, strings.TrimPrefix(containerPath(dir), containerPath(mount.Path.String())))
	}
	return j.index.Under(j.Launch.From, dir)
}

func resetNulls(config *setting.Setting, patch *yaml.Node) {
	for _, entry := range patch.Members() {
		if key := entry.Key.String(); entry.Value.Is(yaml.Null) {
			delete(config.Members(), key)
		} else {
			resetNulls(config.Get(key), entry.Value)
		}
	}
}
