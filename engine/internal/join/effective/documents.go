package effective

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const (
	kubeconfigKind = "Config"
	tracingKind    = "TracingConfiguration"
)

// joinDocuments adds the documents that come with the launch, other than its configuration.
func (j *joiner) joinDocuments() {
	documents, kubeconfigs := setting.NewObject(), setting.NewObject()
	// Whatever the tree lacks may well exist on the machine.
	documents.Open, kubeconfigs.Open = j.Name != catalog.Kubeadm, true
	j.Root.Fields[Documents], j.Root.Fields[Kubeconfigs] = documents, kubeconfigs
	for _, document := range j.Launch.Config {
		if document.Kind == j.Name.ConfigKind() && document.Kind != "" || document.Kind == model.EtcdConfiguration {
			continue
		}
		value := j.decodeOwn(canonical(document))
		if document.Partial || document.Foreign {
			value.Certainty = setting.Uncertain
		}
		j.addDocument(canonical(document).Kind, value)
	}
}

// addDocument files a document under its kind, and with it the plugin configurations inside it.
func (j *joiner) addDocument(kind string, document *setting.Setting) {
	documents := j.Section(Documents)
	if documents.Fields[kind] == nil {
		documents.Fields[kind] = document
	}
	document.Each("plugins.*.configuration", func(_ []string, inner *setting.Setting) {
		if kind := inner.Get("kind"); kind.Known() && documents.Fields[kind.Text] == nil {
			documents.Fields[kind.Text] = inner
		}
	})
}

// canonical gives a document the kind and version that its reader assumes.
func canonical(document model.Document) model.Document {
	switch {
	case document.Kind == "EncryptionConfig" && document.APIVersion == "v1":
		document.Kind, document.APIVersion = "EncryptionConfiguration", "apiserver.config.k8s.io/v1"
	case document.Kind == "" && (document.Node.Get("clusters") != nil || document.Node.Get("current-context") != nil):
		document.Kind = kubeconfigKind
	case document.Kind == "" && strings.HasPrefix(document.APIVersion, "audit.k8s.io/"):
		document.Kind = "Policy"
	}
	if document.Kind == kubeconfigKind && document.APIVersion == "" {
		document.APIVersion = "v1"
	}
	return document
}

// holds reports whether a file is one of the kinds, so that its name may stand for its path.
func holds(file *model.File, kinds []string) bool {
	if slices.Contains(kinds, model.EtcdConfiguration) {
		return isEtcdFile(file)
	}
	if len(file.Documents) == 0 {
		return file.Broken != nil && slices.ContainsFunc(kinds, func(kind string) bool { return strings.Contains(file.Text.String(), kind) })
	}
	// A kubeadm file may start with a component's document, and is not that component's file.
	ofKubeadm := func(document model.Document) bool {
		return strings.HasPrefix(document.APIVersion, "kubeadm.k8s.io/")
	}
	// Other projects have kinds called Policy and Config.
	first := canonical(file.Documents[0])
	ours := Reader(file.Documents[0]) != "" || first.Kind == kubeconfigKind && !strings.Contains(first.APIVersion, "/")
	return ours && slices.Contains(kinds, first.Kind) && !slices.ContainsFunc(file.Documents, ofKubeadm)
}

// documentOf returns the document that a component reads from a file: the first.
// If that is not what it expects, the reason goes to the facts.
func (j *joiner) documentOf(file *model.File, named namedFile) (model.Document, bool) {
	j.claim(file)
	wrong := func(origin setting.Origin, cause, found string, keys ...string) {
		j.facts.Add("wrongDocuments", origin).With("setting", named.name).With("path", named.path).With("cause", cause).
			With("kind", found).WithList("keys", keys).WithList("expected", named.kinds).
			Relating(named.value.Place(), "the file is named here")
	}
	switch {
	case file.Opaque || file.Broken != nil:
		return model.Document{}, false
	case len(file.Documents) == 0:
		if cause := withoutDocument(file); cause != "" {
			wrong(startOf(file), cause, "")
		}
		return model.Document{}, false
	}
	document := canonical(file.Documents[0])
	if named.name == dropInFlag || path.IsAbs(named.path) && strings.HasSuffix("/"+file.Path, named.path) {
		// This is the very file that the component reads, and no patch for it.
		document.Partial = document.Partial && (document.Node.Open || file.Caveat == model.Templated)
	}
	if slices.Contains(named.kinds, model.EtcdConfiguration) && document.Node.Is(yaml.Map) {
		document.Kind = cmp.Or(document.Kind, model.EtcdConfiguration)
	}
	if slices.Contains(named.kinds, tracingKind) {
		// The API server decodes this file into its type, which supplies what the file does not say.
		document.Kind = cmp.Or(document.Kind, tracingKind)
		document.APIVersion = cmp.Or(document.APIVersion, schema.Current(tracingKind, j.Minor))
	}
	switch {
	case slices.Contains(named.kinds, document.Kind):
		for _, later := range file.Documents[1:] {
			j.facts.Add("ignoredDocuments", headOf(later.Node)).With("cause", "later").With("setting", named.name).With("kind", later.Kind)
		}
		return document, true
	case source.HasHole(document.Kind) || document.Node.Open || document.Node.Is(yaml.Unknown):
	case document.Kind == "":
		wrong(headOf(document.Node), "kindless", "", schema.Untyped(document.Node).Keys()...)
	default:
		kind, _ := document.Node.Entry("kind")
		wrong(setting.Origin{Key: kind.Key, Value: kind.Value.Text()}, "kind", document.Kind)
		if named.name == dropInFlag && j.Minor < schema.VersionedMergeSince {
			// This kubelet merges a drop-in of any kind.
			document.Kind = named.kinds[0]
			document.APIVersion = schema.Current(document.Kind, j.Minor)
			return document, true
		}
	}
	return model.Document{}, false
}

// withoutDocument says what a file is that holds no document. It gives "" if
// the installed file may hold one after all, as when this one has a placeholder.
func withoutDocument(file *model.File) (cause string) {
	switch {
	case file.Format == model.Unit || file.Format == model.Env || file.Format == model.Flags:
		return "format"
	case !file.Text.Known():
		return ""
	case file.Text.Len() == 0:
		// Some readers tell a file without a byte from one without a document.
		return "empty"
	case file.Format == model.Documents || yaml.IsBlank(file.Text.String()):
		return "documentless"
	}
	if node, _ := yaml.Component.ParseDocument(file.Text); node.Is(yaml.Map) {
		return ""
	}
	return "format"
}

// claim records that the component's settings lead to a file.
func (j *joiner) claim(file *model.File) {
	j.use(file)
	j.Named = append(j.Named, file)
}

// startOf returns the first line of a file as a place.
func startOf(file *model.File) setting.Origin {
	line, _, _ := file.Text.TrimSpace().Cut("\n")
	if line = line.TrimSpace(); line.Span().IsZero() {
		line = file.Text
	}
	return setting.Origin{Value: line}
}

// headOf returns the first key of a document as a place.
func headOf(node *yaml.Node) setting.Origin {
	if len(node.Members()) > 0 {
		return setting.Origin{Key: node.Entries[0].Key}
	}
	return setting.Origin{Value: node.Raw}
}
