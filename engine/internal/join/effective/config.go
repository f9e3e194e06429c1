package effective

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// joinConfig lays the file, the drop-ins and the flags that count over each other.
func (j *joiner) joinConfig() {
	if j.Launch.Settings != nil {
		j.Root.Fields[Config] = schema.Untyped(j.Launch.Settings)
	}
	kind := j.Name.ConfigKind()
	if kind == "" {
		return
	}
	config, hasFile := j.mainConfig(kind)
	j.Root.Fields[Config] = config

	apiVersion := config.Get("apiVersion").String()
	schemaOf, ok := catalog.KindAt(apiVersion, kind, j.Minor)
	if !ok {
		if schemaOf, ok = catalog.KindAt(schema.Current(kind, j.Minor), kind, j.Minor); !ok {
			return
		}
	}
	j.defaults.config = configDefaults(j.Name, schemaOf, j.Minor, hasFile)
	j.dropZeros(config, schemaOf.Root, "", catalog.Defaults(schemaOf.APIVersion, kind, j.Minor))
	if j.Name == catalog.Kubelet {
		j.addEvictionDefaults(config, hasFile)
		j.mergeDropIns(config, schemaOf, hasFile)
	}
	j.applyFlags(config, schemaOf.Root, hasFile)
	if j.Name == catalog.Kubelet {
		addImagePullDefault(config)
	}
	if config.Certainty == setting.Certain && j.flags.Certainty != setting.Certain && (j.Name == catalog.Kubelet || !hasFile) {
		config.Certainty = setting.Probable
	}
}

// mainConfig returns what --config gives, and whether the component may have such a file.
func (j *joiner) mainConfig(kind string) (config *setting.Setting, hasFile bool) {
	name := j.Name.Descriptor().ConfigFlag
	flag := j.flags.Get(name)
	if flag == nil || flag.Generated {
		if config := j.ownConfig(kind); config != nil {
			return config, true
		}
	}
	config = setting.NewObject()
	switch {
	case flag == nil || flag.Known() && flag.Text == "":
		config.Certainty = j.flags.Certainty
		return config, false
	case flag.Generated:
		j.open("its configuration comes from the cluster")
	case flag.Name != "":
		file := namedFile{name: "--" + name, path: flag.Text, value: flag, kinds: []string{kind}}
		if document, ok := j.readNamed(file); ok {
			j.ConfigFile = document.File
			return j.decode(j.reader(schema.Named), document), true
		}
		j.open("its --" + name + " file " + flag.Text + " was not read")
	}
	config.Certainty = setting.Uncertain
	return config, flag.Name != ""
}

// ownConfig merges the configuration documents that come with the launch.
func (j *joiner) ownConfig(kind string) *setting.Setting {
	var config *setting.Setting
	for _, document := range j.Launch.Config {
		if document.Kind != kind || j.isOwnDropIn(document) {
			continue
		}
		layer := j.decodeOwn(document)
		if j.Launch.Traits.OwnsConfigFile && !document.Patch {
			dropEmpty(layer)
		}
		if config = config.Merge(layer); document.File != nil && (!document.Patch || j.ConfigFile == nil) {
			j.ConfigFile = document.File
		}
	}
	if config != nil && (j.ConfigFile != nil && !j.Launch.Traits.OwnsConfigFile || j.Launch.Provider != model.NoProvider && j.Launch.Provider != model.Kind) {
		config.Certainty = setting.Probable
	}
	return config
}

func (j *joiner) reader(role schema.Role) schema.Reader {
	return schema.Reader{Minor: j.Minor, Role: role, Facts: j.facts}
}

// decodeOwn decodes a document that comes with the launch. One that a tool generates gives no facts.
func (j *joiner) decodeOwn(document model.Document) *setting.Setting {
	reader := j.reader(schema.Lone)
	if j.Launch.Launcher == model.ByKubeadm && !document.Patch {
		reader.Role = schema.ByKubeadm
	}
	if document.File == nil || document.Flags != nil {
		reader.Facts = setting.NewFacts()
	}
	j.use(document.File)
	value := j.decode(reader, document)
	j.takeFromFlags(value, document.Flags)
	if document.File == nil {
		// Its values may come from a file, but the document as a whole is written nowhere.
		value.Origin = setting.Origin{}
	}
	return value
}

// dropEmpty removes what a launcher leaves out when it writes a configuration again.
func dropEmpty(object *setting.Setting) {
	for key, field := range object.Fields {
		if field.Kind == setting.Object {
			dropEmpty(field)
		} else if field.Known() && field.Text == "" && len(field.Fields)+len(field.Items) == 0 {
			delete(object.Fields, key)
		}
	}
}

// dropZeros removes the zeros that the component replaces with its defaults.
func (j *joiner) dropZeros(object *setting.Setting, t *catalog.Type, prefix string, defaults map[string]string) {
	for key, field := range object.Fields {
		switch fieldType := t.Fields[key]; {
		case fieldType == nil:
		case field.Kind == setting.Object:
			j.dropZeros(field, fieldType, prefix+key+".", defaults)
		case field.Kind == setting.Unknown || field.Kind == setting.List || field.Kind == setting.Map || fieldType.Pointer:
		case isZero(field, fieldType) && defaults[prefix+key] != "":
			delete(object.Fields, key)
		}
	}
}

func isZero(value *setting.Setting, t *catalog.Type) bool {
	if t.Kind == catalog.Any {
		return slices.Contains([]string{"0", "0s"}, value.Text)
	}
	return value.Equal(schema.Zero(t))
}
