package effective

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const dropInFlag = "--config-dir"

// mergePatchSince is when the kubelet began to apply drop-ins as JSON merge patches.
const mergePatchSince catalog.Minor = 29

// mergeDropIns lays the files of the kubelet's --config-dir over a
// configuration that already has its defaults. docs/yaml.md has the rules.
func (j *joiner) mergeDropIns(config *setting.Setting, kind catalog.Kind, hasFile bool) {
	flag := j.flags.Get("config-dir")
	if flag == nil || flag.Text == "" {
		return
	}
	if !hasFile && config.Certainty == setting.Certain && j.Minor >= schema.VersionedMergeSince {
		j.fixFlagDefaults(config, kind)
	}
	documents := j.readDropIns(config, flag)
	nodes := make([]*yaml.Node, len(documents))
	for i, document := range documents {
		nodes[i] = document.Node
	}
	versioned, defaults := j.Minor >= schema.VersionedMergeSince, catalog.Defaults(kind.APIVersion, kind.Name, j.Minor)
	if versioned {
		j.dropEmptyLists(config, flag, nodes, defaults)
	}
	fixImagePullDefault(config)

	origin := config.Origin
	for i, document := range documents {
		reader := j.reader(schema.DropIn)
		reader.Layer = schema.Layer{Below: config, Above: nodes[i+1:]}
		layer := j.decode(reader, document)
		hideReplacedGates(layer, nodes[i+1:])
		config.Merge(layer)
		if versioned {
			applyNulls(config, document.Node)
		}
		if logs := layer.Get("podLogsDir"); logs.Known() && logs.Text != "" && !path.IsAbs(logs.Text) && !anySets(nodes[i+1:], "podLogsDir") {
			j.facts.Add("relativeLogFolders", logs.Origin)
		}
	}
	if origin.Written() {
		config.Origin = origin
	}
	if versioned {
		// The kubelet applies the defaults once more, but for the thresholds, which it adds as it loads its main file.
		j.dropZeros(config, kind.Root, "", defaults)
		if config.Get("evictionHard") == nil && anySets(nodes, "evictionHard") {
			config.Fields["evictionHard"] = objectOf(setting.Origin{}, setting.Map, nil)
		}
	}
}

// readDropIns returns the documents of a folder in the order in which they are merged.
func (j *joiner) readDropIns(config, flag *setting.Setting) (documents []model.Document) {
	doubt := func(why string) {
		config.Certainty = max(config.Certainty, setting.Probable)
		j.open(why)
	}
	for _, document := range j.Launch.Config {
		if j.isOwnDropIn(document) {
			if documents = append(documents, document); document.File != nil {
				j.use(document.File)
				j.ConfigFile = document.File
			}
		}
	}
	entries := j.dropIns(flag.Text)
	for _, copied := range j.Launch.DropIns {
		found := j.copiedDropIns(copied)
		if entries = append(entries, found...); len(found) == 0 {
			config.Certainty = setting.Uncertain
			j.open("its drop-in " + copied.Path.String() + " is not in the tree")
		}
	}
	// A launcher that names the folder also fills it.
	if len(entries) == 0 && !flag.Generated {
		doubt("its --config-dir " + flag.Text + " is not in the tree")
	} else if j.Minor < mergePatchSince {
		doubt("on " + j.Minor.String() + " a drop-in may set other fields back to their defaults")
	}
	// The kubelet walks the folder, so it enters 10-a/ before it reads 10-a.conf.
	slices.SortFunc(entries, func(a, b model.Entry) int {
		return slices.Compare(strings.Split(a.Rel, "/"), strings.Split(b.Rel, "/"))
	})
	kinds := []string{catalog.Kubelet.ConfigKind()}
	for _, entry := range entries {
		named := namedFile{name: dropInFlag, path: path.Join(flag.Text, entry.Rel), value: flag, kinds: kinds}
		if path.Ext(entry.Rel) != ".conf" {
			if holds(entry.File, kinds) {
				j.claim(entry.File)
				j.facts.Add("skippedDropIns", startOf(entry.File)).With("name", entry.Rel).Relating(flag.Place(), "the folder is named here")
			}
		} else if document, ok := j.documentOf(entry.File, named); ok {
			documents = append(documents, document)
			if flag.Generated {
				j.ConfigFile = entry.File
			}
		} else {
			doubt("its drop-in " + entry.Rel + " was not read")
		}
	}
	return documents
}

// isOwnDropIn reports whether a document that comes with the launch is merged as a drop-in, before those of the tree.
func (j *joiner) isOwnDropIn(document model.Document) bool {
	flag := j.flags.Get("config-dir")
	return document.DropIn && flag != nil && flag.Generated
}

// copiedDropIns finds the files that a launcher copies into the folder.
func (j *joiner) copiedDropIns(copied model.DropIn) (entries []model.Entry) {
	if copied.Folder {
		for _, entry := range j.dropIns(copied.Path.String()) {
			entries = append(entries, model.Entry{Rel: path.Join(copied.Name, entry.Rel), File: entry.File})
		}
		return entries
	}
	fits := func(file *model.File) bool { return holds(file, []string{j.Name.ConfigKind()}) }
	if match := j.index.Through(j.Launch.From, j.Launch.Container, copied.Path.String(), fits); match.File != nil {
		entries = append(entries, model.Entry{Rel: copied.Name, File: match.File})
	}
	return entries
}

func (j *joiner) dropIns(dir string) []model.Entry {
	if container := j.Launch.Container; container != nil {
		mount, _ := mountOf(container, dir)
		if mount == nil || mount.Host == "" {
			return nil
		}
		dir = path.Join(mount.Host, strings.TrimPrefix(containerPath(dir), containerPath(mount.Path.String())))
	}
	return j.index.Under(j.Launch.From, dir)
}

// dropEmptyLists removes the empty lists of the main file that have a default.
// The kubelet leaves them out as it writes its configuration for the merge, even if there is nothing to merge.
func (j *joiner) dropEmptyLists(config, flag *setting.Setting, dropIns []*yaml.Node, defaults map[string]string) {
	for _, key := range config.Keys() {
		field := config.Fields[key]
		if field.Kind == setting.List && field.Known() && len(field.Items) == 0 && defaults[key] != "" && !anySets(dropIns, key) {
			j.facts.Add("lostFields", field.Origin).With("name", key).With("cause", "empty").Relating(flag.Place(), "the folder is named here")
			delete(config.Fields, key)
		}
	}
}

// hideReplacedGates makes unknown the gates that a later drop-in sets too. The kubelet never sees these values, so it cannot refuse them.
func hideReplacedGates(layer *setting.Setting, later []*yaml.Node) {
	for name, gate := range layer.Get("featureGates").Members() {
		if anySets(later, "featureGates", name) {
			gate.Kind = setting.Unknown
		}
	}
}

func anySets(dropIns []*yaml.Node, keys ...string) bool {
	return slices.ContainsFunc(dropIns, func(node *yaml.Node) bool { return node.Get(keys...) != nil })
}

func applyNulls(config *setting.Setting, patch *yaml.Node) {
	for _, entry := range patch.Members() {
		if key := entry.Key.String(); entry.Value.Is(yaml.Null) {
			delete(config.Members(), key)
		} else {
			applyNulls(config.Get(key), entry.Value)
		}
	}
}
