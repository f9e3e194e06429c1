package effective

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/cmdline"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// etcd takes its settings from flags and variables, or else from a file alone. Either way they become its flags.

// joinEtcdFile replaces etcd's flags with the settings of its configuration file, and reports whether it has one.
func (j *joiner) joinEtcdFile() bool {
	name := j.Name.Descriptor().ConfigFlag
	path := j.etcdFilePath(name)
	if path == nil {
		return false
	}
	j.flags = j.readEtcdFile(path)
	j.flags.Fields[name], j.Root.Fields[Flags] = path, j.flags
	var flags, variables []cmdline.Given
	for _, given := range j.line.Given {
		if given.Flag.Name != name && !given.Generated {
			flags = append(flags, given)
		}
	}
	for _, v := range j.variables() {
		if flag, exists := j.KnownFlags()[v.flag]; exists && v.flag != name && v.flag != "version" && v.Value.Len() > 0 && !j.Launch.EnvLikely && !j.refersTo(v.Name) {
			variables = append(variables, cmdline.Given{Flag: flag, Origin: v.Origin})
		}
	}
	j.noteBesideFile(flags, path)
	j.noteBesideFile(variables, path)
	return true
}

// etcdFilePath returns the setting that names the file, or nil.
func (j *joiner) etcdFilePath(name string) *setting.Setting {
	if len(j.Launch.Config) > 0 {
		return &setting.Setting{Kind: setting.String, Text: j.Launch.From.Path, Origin: setting.Origin{Generated: true}}
	}
	if flag := j.flags.Get(name); flag != nil && (flag.Text != "" || !flag.Known()) {
		return flag
	}
	variable := j.Name.Variable(name)
	if value := j.Launch.Env[variable]; value.Len() > 0 {
		return setting.Scalar(setting.String, value.String(), setting.Origin{Name: variable, Key: j.nameOf(variable), Value: value})
	}
	return nil
}

func (j *joiner) readEtcdFile(path *setting.Setting) *setting.Setting {
	document, role, ok := model.Document{}, schema.Lone, len(j.Launch.Config) > 0
	if ok {
		document = j.Launch.Config[0]
	} else if path.Text != "" {
		document, ok = j.readNamed(namedFile{name: "--" + j.Name.Descriptor().ConfigFlag, path: path.Text, value: path, kinds: []string{model.EtcdConfiguration}})
		role = schema.Named
	}
	if ok && nodeSize(document.Node) > MaxSettings {
		j.refuse(document.Node.Head(), "this document")
		ok = false
	}
	if !ok {
		j.open("its configuration file " + path.Text + " was not read")
		return &setting.Setting{Kind: setting.Object, Fields: map[string]*setting.Setting{}, Certainty: setting.Uncertain}
	}
	j.use(document.File)
	document.Node = j.withoutLaterKeys(document.Node)
	flags := schema.Reader{Minor: j.OwnMinor(), Role: role, Facts: j.facts}.DecodeEtcd(document)
	if flags.Open || document.Partial {
		flags.Open, flags.Certainty = false, setting.Uncertain
		j.open("a part of its configuration file is not known")
	}
	for _, name := range flags.Keys() {
		given := cmdline.Given{Flag: j.KnownFlags()[name], Origin: flags.Fields[name].Origin}
		if flags.Fields[name] = j.asFlag(given, flags.Fields[name]); flags.Fields[name] == nil {
			delete(flags.Fields, name)
		} else {
			j.noteDeprecatedValue(given, flags.Fields[name])
		}
	}
	return flags
}

// withoutLaterKeys leaves out the keys that only a later patch release reads, whatever their values.
func (j *joiner) withoutLaterKeys(node *yaml.Node) *yaml.Node {
	isLater := func(entry yaml.Entry) bool {
		return j.laterPatch(catalog.EtcdKeys(j.OwnMinor())[entry.Key.String()].Flag) > 0
	}
	if !slices.ContainsFunc(node.Members(), isLater) {
		return node
	}
	kept := *node
	kept.Entries = slices.DeleteFunc(slices.Clone(node.Entries), isLater)
	return &kept
}

// noteDeprecatedValue records a deprecated variable or key, unless it restates the default. The release that drops it will then run the same.
func (j *joiner) noteDeprecatedValue(given cmdline.Given, value *setting.Setting) {
	if given.Deprecated && !value.Equal(cmdline.Default(given.Flag)) {
		j.noteDeprecated(given)
	}
}

// asFlag gives a key's value the shape that its flag has. It returns nil for one that etcd takes as not set.
func (j *joiner) asFlag(given cmdline.Given, value *setting.Setting) *setting.Setting {
	switch {
	case given.Type == "duration" && value.Kind == setting.Int:
		nanoseconds, _ := strconv.ParseInt(value.Text, 10, 64)
		value.Kind, value.Text = setting.String, time.Duration(nanoseconds).String()
	case given.Type == "string" && given.Allowed == nil, value.Kind != setting.String && (value.Kind != setting.Unknown || value.Text == ""):
	case value.Text == "":
		return nil
	default:
		if given.Type == "strings" {
			// The file's value is not held to the choices of such a flag.
			given.Allowed = nil
		}
		given.Value = j.flagKeywords(given.Flag.Name, given.Value)
		return cmdline.Value(j.Name, given, j.facts)
	}
	return value
}

// noteBesideFile records once that some flags or variables have no effect, unless the file gives them all the same values.
func (j *joiner) noteBesideFile(given []cmdline.Given, path *setting.Setting) {
	given = slices.DeleteFunc(given, func(g cmdline.Given) bool {
		value, counts := cmdline.Value(j.Name, g, setting.NewFacts()), j.flags.Get(g.Flag.Name)
		if counts == nil && j.flags.Certainty == setting.Certain {
			counts = cmdline.Default(g.Flag)
		}
		return counts != nil && (!counts.Known() || !value.Known() || value.Equal(counts))
	})
	if len(given) == 0 {
		return
	}
	names := make([]string, len(given))
	for i, g := range given {
		names[i] = g.Origin.Name
	}
	j.facts.Add("ignoredSettings", given[0].KeyOnly()).With("cause", "file").WithList("names", names).Relating(path.Place(), "the file is named here")
}

// noteEtcdFlag records a flag that etcd takes and ignores, or that only a later patch release has.
func (j *joiner) noteEtcdFlag(given cmdline.Given) {
	switch patch := j.laterPatch(given.Flag.Name); {
	case given.Generated:
	case given.Type == "ignored":
		j.facts.Add("ignoredSettings", given.KeyOnly()).With("cause", "obsolete").WithList("names", []string{given.Origin.Name})
	case patch > 0:
		j.facts.Add("unknownFlags", given.KeyOnly()).With("name", given.Flag.Name).With("written", given.Key.String()).
			Because(setting.Absence{Cause: setting.Future, Since: j.OwnMinor(), Exact: true}).WithPatch(patch).
			With("suggestion", "").WithBool("sure", false).WithList("owners", nil).With("field", "")
	}
}

// isEtcdFile reports whether a file that etcd is told to read can be its configuration.
func isEtcdFile(file *model.File) bool {
	if len(file.Documents) == 0 {
		return strings.Contains(file.Text.String(), "data-dir") || strings.Contains(file.Text.String(), "ETCD_")
	}
	return file.Documents[0].APIVersion == "" && slices.ContainsFunc(file.Documents[0].Node.Members(), func(entry yaml.Entry) bool {
		return strings.Contains(entry.Key.String(), "-") && len(catalog.EtcdKeyHistory(entry.Key.String())) > 0
	})
}

// etcdFlag matches a flag in a message, with the character before it and the sign that joins it to a value.
var etcdFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[\s("])--([a-z0-9]+(?:-[a-z0-9]+)*)(=?)`) })

// respellEtcd writes the flags in a message as the variables or the keys that give them, or would.
func (c *Component) respellEtcd(message string) string {
	return etcdFlag().ReplaceAllStringFunc(message, func(match string) string {
		parts := etcdFlag().FindStringSubmatch(match)
		switch name := c.etcdName(parts[2]); {
		case name == "":
			return match
		case parts[3] != "" && name != c.Name.Variable(parts[2]) && c.Launch.Spelling == nil:
			return parts[1] + name + ": "
		default:
			return parts[1] + name + parts[3]
		}
	})
}

// etcdName returns the variable or the key by which a flag is set, or "" if that is the flag itself.
func (c *Component) etcdName(flag string) string {
	_, exists := c.KnownFlags()[flag]
	given, file := c.Root.Get(Flags, flag), c.Name.Descriptor().ConfigFlag
	isFlag := func(arg model.Arg) bool { return strings.HasPrefix(arg.String(), "-") }
	switch {
	case !exists || slices.ContainsFunc(c.Launch.Args, func(arg model.Arg) bool {
		name, _, _ := strings.Cut(arg.String(), "=")
		return isFlag(arg) && strings.TrimLeft(name, "-") == flag
	}):
		return ""
	case given != nil && given.Name != "":
		return source.Display(given.Name)
	case flag == file:
		return ""
	case c.Root.Get(Flags, file).String() != "":
		return catalog.EtcdKeyOf(flag, c.OwnMinor())
	case !slices.ContainsFunc(c.Launch.Args, isFlag) && len(c.Launch.Env) > 0, c.Launch.Env[c.Name.Variable("experimental-"+flag)].Len() > 0:
		return c.Name.Variable(flag)
	}
	return ""
}
