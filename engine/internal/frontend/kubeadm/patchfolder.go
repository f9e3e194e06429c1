package kubeadm

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend/patch"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
	"github.com/kubevet/kubevet/rules/suggest"
)

// The kinds of remark on a patch.
const (
	RefusedPatches = "refusedPatches"
	IgnoredPatches = "ignoredPatches"
)

// patchFolder is the files of a folder of patches, in the order in which kubeadm applies them.
type patchFolder []*model.File

// folderAt returns the folder that a file names. kubeadm also reads the folders below it,
// but those of one that only has the same name are as likely to be for different nodes.
func folderAt(folders model.Folders, from *model.File, dir string) patchFolder {
	if dir == "" {
		return nil
	}
	entries := folders.Under(from, dir)
	slices.SortStableFunc(entries, func(a, b model.Entry) int {
		return slices.Compare(strings.Split(a.Rel, "/"), strings.Split(b.Rel, "/"))
	})
	var folder patchFolder
	for _, entry := range entries {
		if !entry.ByName || !strings.Contains(entry.Rel, "/") {
			folder = append(folder, entry.File)
		}
	}
	return folder
}

// of returns the patches that are meant for a component.
func (f patchFolder) of(component catalog.Component) patchFolder {
	return slices.DeleteFunc(slices.Clone(f), func(file *model.File) bool {
		name := parsePatchName(file.Name)
		return !name.isRead() || name.target.component != component
	})
}

// holds reports whether a place is in one of the files.
func (f patchFolder) holds(span source.Span) bool {
	return !span.IsZero() && slices.ContainsFunc(f, func(file *model.File) bool { return file.Text.Uses(span) })
}

// startOf returns the first line of a file that has content, which is where a remark on the whole file is shown.
func startOf(text source.Text) source.Span {
	for _, line := range text.Split("\n") {
		if !yaml.IsBlank(line.String()) && !strings.HasPrefix(line.String(), "---") {
			return line.TrimSpace().Span()
		}
	}
	line, _, _ := text.TrimSpace().Cut("\n")
	return line.TrimSpace().Span()
}

// patching is a target while its patches are applied.
type patching struct {
	node    *yaml.Node
	remarks []model.Remark
	// unknown says that a patch was not read.
	unknown bool
	// before is shown each operation of a JSON patch, and may change the node.
	before func(operation *yaml.Node)
	// after is shown each patch that is a map, with the node as it was.
	after func(patchType string, patch, old *yaml.Node)
	// count is the number of patches and operations so far.
	count int
}

func (p *patching) refuse(cause, name, value string, at source.Span) {
	p.remarks = append(p.remarks, model.Remark{Kind: RefusedPatches, By: "kubeadm", Cause: cause, Name: name, Value: value, Span: at})
}

// fail notes a failure. What follows one is applied all the same, so that it is checked.
func (p *patching) fail(failure *yamlpatch.Failure) {
	if failure != nil {
		p.refuse(string(failure.Cause), failure.Subject, failure.Reason(), failure.At)
	}
}

// apply applies each of the files.
func (p *patching) apply(files patchFolder) {
	for _, file := range files {
		if file.Opaque || file.Damage != nil {
			p.giveUp()
			continue
		}
		name := parsePatchName(file.Name)
		for _, part := range yaml.Split(yamlpatch.WithDirectives(file.Text)) {
			p.applyDocument(name, part)
		}
	}
}

func (p *patching) applyDocument(name patchName, text source.Text) {
	node, err := yaml.ParseDocument(text)
	if p.count += max(1, len(node.Elements())); err != nil || node.Is(yaml.Unknown) || p.count > patch.MaxPatches {
		p.giveUp()
		return
	}
	if trimmed := text.TrimSpace(); trimmed.Known() && strings.HasPrefix(strings.TrimLeft(text.String(), "\r\n"), " ") {
		if _, err := yaml.ParseDocument(trimmed); err != nil {
			p.refuse("indented", name.target.name, "", startOf(text))
		}
	}
	patchType := name.patchType
	switch {
	case node == nil || node.Kind == yaml.Null:
		if patchType == mergeType && strings.Trim(text.String(), "- \t\r\n") != "" && text.Known() {
			p.refuse("empty", name.target.name, "", startOf(text))
		}
		return
	case node.Kind == yaml.Map && patchType == jsonType:
		p.refuse("not-operations", name.target.name, "", startOf(text))
		patchType = strategicType
	case node.Kind != yaml.Map && (patchType == strategicType || patchType == mergeType || node.Kind != yaml.List):
		p.refuse("not-object", name.target.name, patchType, startOf(text))
	}
	old := p.node
	switch {
	case node.Kind == yaml.List:
		p.operate(node, patchType == jsonType)
		return
	case node.Kind != yaml.Map:
		return
	case patchType == mergeType:
		p.node = yaml.Merge(p.node, node)
	default:
		var failure *yamlpatch.Failure
		p.node, failure = yamlpatch.Strategic(p.node, node, yamlpatch.ObjectLists(yamlpatch.PodSpecPath(name.target.kind)...))
		p.fail(failure)
	}
	if p.after != nil {
		p.after(patchType, node, old)
	}
}

// operate applies a JSON patch. One that kubeadm does not take for that has been reported, and its failures are not.
func (p *patching) operate(operations *yaml.Node, reports bool) {
	if operations.Open {
		p.giveUp()
	}
	for _, operation := range operations.Items {
		if p.before != nil {
			p.before(operation)
		}
		var failure *yamlpatch.Failure
		if p.node, failure = yamlpatch.V4.ApplyOne(p.node, operation, operation.Get("value")); reports {
			p.fail(failure)
		}
	}
}

// giveUp stands for a patch that may add anything anywhere.
func (p *patching) giveUp() {
	if !p.unknown {
		p.node, p.unknown = yamlpatch.Opened(p.node), true
	}
}

// nameRemarks remarks on the files that kubeadm passes over or refuses for their names, and returns them too.
func (f patchFolder) nameRemarks(minor catalog.Minor) (remarks []model.Remark, files []*model.File) {
	for _, file := range f {
		name := parsePatchName(file.Name)
		remark := model.Remark{Kind: IgnoredPatches, By: "kubeadm", Name: file.Name, Span: startOf(file.Text)}
		switch meant := meantTarget(file); {
		case remark.Span.IsZero():
			continue
		case name.isRead() && minor < name.target.since:
			remark.Cause, remark.Value, remark.Suggestion = "future", name.target.name, name.target.since.String()
		case name.isRead() && name.patchType == "":
			remark.Kind, remark.Cause = RefusedPatches, "type"
		case name.target.name != "" && (name.extension == ".yml" || name.extension == "" && file.Format == model.Documents):
			remark.Cause, remark.Suggestion = "extension", strings.TrimSuffix(file.Name, name.extension)+".yaml"
		case meant != "":
			remark.Cause, remark.Suggestion = "target", meant
		default:
			continue
		}
		if remarks = append(remarks, remark); file.Ours || file.Broken == nil {
			files = append(files, file)
		}
	}
	return remarks, files
}

// meantTarget returns the target of a file that is evidently meant as a patch, but whose name starts with none.
func meantTarget(file *model.File) string {
	name := parsePatchName(file.Name)
	if name.target.name != "" || !signs.NamesDocuments(name.extension) {
		return ""
	}
	stem, _, _ := strings.Cut(strings.ToLower(strings.TrimSuffix(file.Name, name.extension)), "+")
	text := file.Text.String()
	component, _ := naming.Guess(strings.FieldsFunc(stem, func(r rune) bool { return r < 'a' || r > 'z' })...)
	for _, t := range targets {
		named := strings.Contains(stem, t.name) || suggest.Resembles(stem, t.name) != "" || component != "" && component == t.component ||
			t.kind == "Deployment" && strings.Contains(stem, "coredns")
		fits := t.kind == KubeletKind && !strings.Contains(text, "machine:") || signs.ContainsAny(text, []string{"spec:", `"spec"`, "/spec/"})
		if named && (name.typed || fits) {
			return t.name
		}
	}
	return ""
}

// key is the same for two views of one folder.
func (f patchFolder) key() string {
	first := f[0]
	return strings.Join([]string{first.Path, first.Machine, cmp.Or(first.Install, path.Base(first.Name)), strconv.Itoa(len(f))}, "\x00")
}
