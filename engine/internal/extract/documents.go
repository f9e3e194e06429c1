package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/fragment"
	"github.com/kubevet/kubevet/engine/internal/placeholder"
	"github.com/kubevet/kubevet/engine/internal/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// documents reads a file of YAML or JSON, and reports whether it is recognised.
func (e *extractor) documents(file *fragment.File) bool {
	if target := patchTarget(file.Place); target != "" {
		return e.kubeadmPatch(file, target)
	}
	r := reader{extractor: e, file: file}
	file.Reader = readerOf(file, yaml.Libyaml)
	parts := file.Reader.Split(file.Text)
	if slices.ContainsFunc(parts, r.hidesConfiguration) {
		file.Ours = true
		withoutBlocks(file)
		parts = file.Reader.Split(file.Text)
	}
	// Every document of a configuration file counts, whatever it holds.
	everything := slices.ContainsFunc(parts, func(part source.Text) bool { return skim(part.String()).shape() == configuration })
	for _, part := range parts {
		r.parse(part, everything)
	}
	r.markPartial()
	r.checkInstalled()
	e.under(file.Caveat, r.objects)
	e.checkWhole(file)
	file.Opaque = r.incomplete && len(file.Documents) == 0
	return file.Ours || r.kubeconfig
}

// reader holds what the documents of one file share.
type reader struct {
	*extractor
	file *fragment.File
	// incomplete says that a document was left out because it is a template.
	incomplete bool
	kubeconfig bool
	// ofKubeadm says that one of the documents so far is of kubeadm's own kinds.
	ofKubeadm bool
	tasks     *machine
	// versions are the Kubernetes versions of Cluster API's templates, by name.
	versions map[string]source.Text
}

// hidesConfiguration reports a document of ours that has control flow.
func (r *reader) hidesConfiguration(part source.Text) bool {
	count, first := placeholder.ControlFlow(part)
	if count == 0 || !skim(part.String()).mayHideOurs(part.String()) || !shapedByTemplate(part) {
		return false
	}
	r.noteControlFlow(first)
	return true
}

func (r *reader) parse(part source.Text, always bool) {
	content := part.String()
	h := headerOfText(part)
	if !always && !r.file.IsManifest() && !worthParsing(h, content) && !skimBroken(r.file, content).looksOurs(content) {
		return
	}
	if shapedByTemplate(part) {
		r.incomplete = true
		return
	}
	node, err := r.file.Reader.ParseDocument(part)
	if misread := err == nil && headerOf(node).shape() != h.shape(); misread || err != nil && err.IsFault() {
		err = cmp.Or(strayNoBreakSpace(part), err, indentedStart(part))
	}
	switch {
	case err != nil && r.file.Caveat == fragment.Templated:
		r.incomplete = true
	case err != nil:
		r.fail(err, content)
	case node != nil:
		document := documentOf(node, r.file)
		r.file.Documents, r.ofKubeadm = append(r.file.Documents, document), r.ofKubeadm || document.Group == kubeadmGroup
	}
}

func strayNoBreakSpace(part source.Text) *source.Error {
	at := strings.Index(part.String(), noBreakSpace)
	if at < 0 {
		return nil
	}
	return &source.Error{Span: part.Slice(at, at+len(noBreakSpace)).Span(), Message: "it has a no-break space, which YAML takes for a letter"}
}

// indentedStart reports a document that ends early, at the first line that is indented less than its first.
func indentedStart(part source.Text) *source.Error {
	margin := -1
	for line := range contentLines(part.String()) {
		switch indent := len(line) - len(strings.TrimLeft(line, " ")); {
		case strings.HasPrefix(line, "---"):
		case margin < 0 && strings.HasPrefix(line[indent:], "{"):
			return nil
		case margin < 0:
			margin = indent
		case indent < margin:
			at := strings.Index(part.String(), "\n"+line) + 1
			return &source.Error{Span: part.Slice(at+indent, at+len(line)).Span(), Message: "this line is indented less than the first, so the document ends before it"}
		}
	}
	return nil
}

// objects extracts from the documents that were parsed.
func (r *reader) objects() {
	r.tasks = r.newMachine(r.file)
	r.versions = clusterAPIVersions(r.file.Documents)
	for _, document := range r.file.Documents {
		r.file.Ours = r.object(document.Node) || r.file.Ours
	}
	r.file.Ours = r.tasks.finish() || r.file.Ours
	r.kubeadm()
}

func worthParsing(h header, content string) bool {
	switch h.shape() {
	case unrelated:
		// A document in brackets may have its keys anywhere on a line.
		return strings.HasPrefix(strings.TrimLeft(firstLine(content), "- "), "{") && (strings.Contains(content, "apiVersion") || strings.Contains(content, "ignition")) || mayNest(h, content)
	case workload, objectList, configMap:
		return mentionsComponent(content)
	default:
		return true
	}
}

// fail records the first document that does not parse, if it matters.
func (r *reader) fail(err *source.Error, content string) {
	h := skimBroken(r.file, content)
	ours := h.looksOurs(content) && !r.mayBeProse() || manifestOf(r.file.Place) != ""
	r.kubeconfig = r.kubeconfig || h.shape() == kubeconfig
	if err.IsFault() && hasLongTag(content) {
		err.Unevaluated = true
	}
	// kubeadm refuses a file for any of its documents; a component reads only the first.
	if r.file.Broken == nil && (ours || r.ofKubeadm || h.shape() == kubeconfig) {
		r.file.Broken = err
	}
	r.file.Ours = r.file.Ours || ours
}

// hasLongTag reports whether a template's tag is left in a text, as one is that is too long to be a placeholder.
func hasLongTag(content string) bool {
	closer := ""
	for line := range strings.Lines(content) {
		code, _, _ := strings.Cut(" "+line, " #")
		switch {
		case closer != "" && strings.Contains(code, closer):
			return true
		case strings.Contains(code, "{{"):
			closer = "}}"
		case strings.Contains(code, "{%"):
			closer = "%}"
		}
		if _, tag, _ := strings.Cut(code, "{"); closer != "" && strings.Contains(tag, closer) {
			return true
		}
	}
	return false
}

// mayBeProse reports whether the file could be notes that quote a configuration.
func (r *reader) mayBeProse() bool {
	if path.Ext(r.file.Name) == ".txt" {
		return true
	}
	key, _, _ := keyOf(firstLine(strings.TrimPrefix(r.file.Text.String(), "---")))
	return !isNamedAsConfiguration(r.file.Place) && r.file.Install == "" && !r.file.Embedded && key != "apiVersion" && key != "kind"
}

func documentOf(node *yaml.Node, file *fragment.File) fragment.Document {
	// SOPS takes its own key out when it decrypts the file.
	if node.Get("sops", "mac") != nil {
		node = withEntry(node, source.Plain("sops"), nil)
	}
	h := headerOf(node)
	return fragment.Document{APIVersion: h.apiVersion, Kind: h.kind, Group: h.configurationGroup(), Node: node, File: file}
}

func parseAll(file *fragment.File) {
	var nodes []*yaml.Node
	file.Reader = readerOf(file, yaml.Component)
	nodes, file.Broken = file.Reader.Parse(file.Text)
	for _, node := range nodes {
		file.Documents = append(file.Documents, documentOf(node, file))
	}
}

// markPartial marks documents that are not the whole story: those beside one
// that was not read, and those of a file that has no apiVersion at all and lies
// where a patch for kind or kustomize would.
func (r *reader) markPartial() {
	documents := r.file.Documents
	versioned := slices.ContainsFunc(documents, func(d fragment.Document) bool { return !misspeltKey(d.Node, "apiVersion").IsZero() })
	partial := r.incomplete || r.file.Caveat == fragment.Templated || r.file.Broken != nil || !versioned && r.mayBePatch()
	for i, document := range documents {
		// Its apiVersion may be among the lines that are not known.
		documents[i].Partial = partial || document.APIVersion == "" && document.Node.Open
	}
}

// checkInstalled reports a file that lies where a component's is read from, and has neither apiVersion nor kind.
func (r *reader) checkInstalled() {
	file := r.file
	if file.Install != "/var/lib/kubelet/config.yaml" && manifestOf(file.Place) == "" || !strings.HasSuffix(file.Path, file.Install[1:]) {
		return
	}
	if file.Broken != nil || r.incomplete || !file.Text.Known() || file.IsManifest() && len(file.Documents) > 0 {
		return
	}
	if !slices.ContainsFunc(file.Documents, func(d fragment.Document) bool { return d.APIVersion != "" || d.Kind != "" }) {
		file.Ours = true
		r.broken(file.Text.Slice(0, min(1, file.Text.Len())).Span(), "the file has no apiVersion and no kind: the kubelet refuses it")
	}
}

func (r *reader) mayBePatch() bool {
	where := strings.ToLower(r.file.Path)
	named := slices.ContainsFunc([]string{"kind", "extra", "override", "fragment", "snippet", "partial"}, func(word string) bool { return strings.Contains(where, word) })
	return r.file.Install == "" && (r.file.Embedded || named || liesAmongPatches(r.file.Place))
}

// object extracts from one document or list item, and reports whether it is about a component.
func (r *reader) object(node *yaml.Node) bool {
	switch h := headerOf(node); h.shape() {
	case configuration:
		return true
	case kubeconfig:
		r.kubeconfig = true
	case workload:
		return r.workload(node)
	case objectList:
		found := false
		for _, item := range cmp.Or(node.Get("items"), node.Get("objects")).Elements() {
			found = headerOf(item).shape() != configuration && r.object(item) || found
		}
		return found
	case configMap:
		found := r.configMap(node)
		if found && r.caveat == fragment.NoCaveat {
			r.checkObjectHeader(node, "Kubernetes", cmp.Or(resembles(h.kind, "Secret"), "ConfigMap"), !liesAmongPatches(r.file.Place), "v1")
		}
		return found
	case kindCluster:
		r.checkKindHeader(node)
		r.kindCluster(node)
		return true
	case clusterAPI:
		if !r.checkClusterAPIHeader(node) {
			r.clusterAPI(node)
		}
		return true
	case clusterClass:
		return r.clusterClass(node)
	case nodeSetup:
		m := r.newMachine(r.file)
		m.nodeSetup(node)
		return m.finish()
	case fileTask:
		r.tasks.fileTask(node)
	case unrelated:
		return r.file.IsManifest() && r.workload(node) || r.nested(node)
	case machineDeployment:
	}
	return false
}

// kubeadm makes one run of kubeadm from a file that holds any of its kinds.
func (r *reader) kubeadm() {
	if !r.ofKubeadm {
		return
	}
	cluster := &fragment.Kubeadm{From: r.file}
	for _, d := range r.file.Documents {
		if d.Group != "" {
			cluster.Documents = append(cluster.Documents, d)
		}
	}
	r.set.Clusters = append(r.set.Clusters, cluster)
}

// configMap reads the keys of a ConfigMap, and those of a Secret that are not encoded.
func (r *reader) configMap(node *yaml.Node) bool {
	name, data := node.Get("metadata", "name").String(), node.Get("data")
	if node.Get("kind").String() == "Secret" {
		name, data = secretName(name), node.Get("stringData")
	}
	m := &machine{extractor: r.extractor, outer: r.file, name: fragment.ConfigMapMachine(name)}
	for _, entry := range data.Members() {
		m.add("/"+entry.Key.String(), entry.Value.Text())
	}
	return m.finish()
}

// secretName tells a Secret from a ConfigMap of the same name.
func secretName(name string) string { return "secret/" + name }
