package effective

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// namedFile is a path, and the setting that names it.
type namedFile struct {
	name  string // the setting's name in the rule input
	value *setting.Setting
	path  string
	kinds []string
	use   catalog.FileUse
}

const admissionKind = "AdmissionConfiguration"

// joinFiles reads the documents that the settings name, and checks that a container can see every named file.
func (j *joiner) joinFiles() {
	for _, entry := range catalog.FileSettings(j.Name, j.Minor) {
		if needed := j.flags.Get(entry.Needs); entry.Needs != "" && (needed == nil || needed.Text == "" || needed.Text == "false") {
			continue
		}
		j.Root.Each(entry.Path, func(at []string, value *setting.Setting) {
			j.joinFile(namedFile{name: settingName(at), value: value, path: value.Text, kinds: entry.Kinds, use: entry.Use})
		})
	}
	j.joinPluginFiles()
}

func settingName(path []string) string {
	if path[0] == Flags {
		return "--" + path[1]
	}
	return strings.Join(path, ".")
}

func (j *joiner) joinFile(named namedFile) {
	if named.path == "" {
		return
	}
	// What a tool generates, it also provides, unless the user's mounts get in the way.
	if j.noteDisplaced(named) || !named.value.Written() {
		return
	}
	document, ok := j.readNamed(named)
	if !ok {
		return
	}
	value := j.decode(j.reader(schema.Named), document)
	if document.Kind != kubeconfigKind {
		j.addDocument(document.Kind, value)
		return
	}
	j.Section(Kubeconfigs).Fields[named.name] = value
	j.joinCredentials(named, value)
}

// readNamed notes whether the component can reach a file, and returns its document if the tree has it.
func (j *joiner) readNamed(named namedFile) (model.Document, bool) {
	named.use = cmp.Or(named.use, catalog.ReadsFile)
	fact := j.facts.Add("files", named.value.Origin).With("setting", named.name).With("path", named.path).
		With("use", string(named.use)).WithList("expected", named.kinds)
	j.noteMount(named, fact)
	j.noteAbsent(named)
	if len(named.kinds) == 0 {
		return model.Document{}, false
	}
	fits := func(file *model.File) bool { return holds(file, named.kinds) }
	match := j.index.Through(j.Launch.From, j.Launch.Container, named.path, fits)
	fact.WithBool("found", match.File != nil)
	if match.File == nil {
		return model.Document{}, false
	}
	if len(match.File.Documents) > 0 {
		fact.With("kind", match.File.Documents[0].Kind)
	}
	return j.documentOf(match.File, named)
}

// joinPluginFiles follows the paths in an admission configuration, which may be relative to it.
func (j *joiner) joinPluginFiles() {
	j.Root.Each(Documents+"."+admissionKind+".plugins.*", func(at []string, plugin *setting.Setting) {
		name, file := plugin.Get("name").String(), plugin.Get("path")
		if file.String() == "" || plugin.Get("configuration") != nil || !j.pluginEnabled(name) {
			return
		}
		j.joinFile(namedFile{
			name: settingName(append(at, "path")), value: file, kinds: catalog.AdmissionFileKinds(name),
			path: beside(j.flags.Get("admission-control-config-file").String(), file.Text),
		})
	})
}

func (j *joiner) pluginEnabled(name string) bool {
	listed := func(flag string) bool {
		return slices.ContainsFunc(j.flags.Get(flag).Elements(), func(item *setting.Setting) bool { return item.Text == name })
	}
	_, byDefault := catalog.NameHistory(catalog.DefaultAdmissionPlugins, name).At(j.Minor)
	return (byDefault || listed("enable-admission-plugins")) && !listed("disable-admission-plugins")
}

// joinCredentials checks the files that a kubeconfig's current context names.
func (j *joiner) joinCredentials(kubeconfig namedFile, document *setting.Setting) {
	entry := func(list, name, key string) *setting.Setting {
		for _, item := range document.Get(list).Elements() {
			if item.Get("name").String() == name {
				return item.Get(key)
			}
		}
		return nil
	}
	context := entry("contexts", document.Get("current-context").String(), "context")
	if context == nil || j.Launch.Container == nil {
		return
	}
	cluster := entry("clusters", context.Get("cluster").String(), "cluster")
	user := entry("users", context.Get("user").String(), "user")
	for _, file := range []*setting.Setting{cluster.Get("certificate-authority"), user.Get("client-certificate"), user.Get("client-key"), user.Get("tokenFile")} {
		if file != nil && file.Text != "" {
			j.joinFile(namedFile{name: Kubeconfigs + "." + kubeconfig.name, value: file, path: beside(kubeconfig.path, file.Text)})
		}
	}
}

// beside resolves a path that is relative to the folder of a file.
func beside(file, relative string) string {
	if path.IsAbs(relative) || !startsLiterally(relative) {
		return relative
	}
	return path.Join(path.Dir(file), relative)
}
