package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// documents reads a file of YAML or JSON, and reports whether it is recognised.
func (e *extractor) documents(file *model.File) bool {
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
	file *model.File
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
	if !always && !r.file.IsManifest() && !worthParsing(h, content) && !r.looksMangled(h, content) {
		return
	}
	if shapedByTemplate(part) {
		r.incomplete = true
		return
	}
	node, err := r.parseChecked(part, h)
	switch {
	case err != nil && r.file.Caveat == model.Templated:
		r.incomplete = true
	case err != nil:
		r.fail(err, content)
	case node != nil:
		document := documentOf(node, r.file)
		r.file.Documents, r.ofKubeadm = append(r.file.Documents, document), r.ofKubeadm || document.Group == kubeadmGroup
	}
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

func documentOf(node *yaml.Node, file *model.File) model.Document {
	// SOPS takes its own key out when it decrypts the file.
	if node.Get("sops", "mac") != nil {
		node = withEntry(node, source.Plain("sops"), nil)
	}
	h := headerOf(node)
	return model.Document{APIVersion: h.apiVersion, Kind: h.kind, Group: h.configurationGroup(), Node: node, File: file}
}

func parseAll(file *model.File) {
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
	versioned := slices.ContainsFunc(documents, func(d model.Document) bool { return !misspeltKey(d.Node, "apiVersion").IsZero() })
	partial := r.incomplete || r.file.Caveat == model.Templated || r.file.Broken != nil || !versioned && r.mayBePatch()
	for i, document := range documents {
		// Its apiVersion may be among the lines that are not known.
		documents[i].Partial = partial || document.APIVersion == "" && document.Node.Open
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
		if found && r.caveat == model.NoCaveat {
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
	cluster := &kubeadm.Config{Node: &model.Node{}, From: r.file}
	for _, d := range r.file.Documents {
		if d.Group != "" {
			cluster.Documents = append(cluster.Documents, d)
		}
	}
	r.set.Plans = append(r.set.Plans, cluster.Plan())
}

// configMap reads the keys of a ConfigMap, and those of a Secret that are not encoded.
func (r *reader) configMap(node *yaml.Node) bool {
	name, data := node.Get("metadata", "name").String(), node.Get("data")
	if node.Get("kind").String() == "Secret" {
		name, data = secretName(name), node.Get("stringData")
	}
	m := &machine{extractor: r.extractor, outer: r.file, name: model.ConfigMapMachine(name)}
	for _, entry := range data.Members() {
		m.add("/"+entry.Key.String(), entry.Value.Text())
	}
	return m.finish()
}

// secretName tells a Secret from a ConfigMap of the same name.
func secretName(name string) string { return "secret/" + name }
