package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
	"github.com/kubevet/kubevet/rules/suggest"
)

// patch is an entry of one of the lists of patches.
type patch struct {
	// Either file names the patch, or inline is its text.
	file, inline *yaml.Node
	// target and options may be nil.
	target, options *yaml.Node
	// list is the one that it stands in.
	list patchList

	// bears says that the file which holds the patch is about a component.
	bears bool
}

// patchList is one of the three lists, whose patches differ in small ways.
type patchList string

const (
	anyPatches       patchList = "patches"
	strategicPatches patchList = "patchesStrategicMerge"
	jsonPatches      patchList = "patchesJson6902"
)

// idlePatch is a patch that selects nothing in a build.
type idlePatch struct{ text, target source.Span }

// patchIn reads an entry. A bare string is a file's name, or else a strategic merge patch.
func patchIn(entry *yaml.Node, list patchList) patch {
	switch {
	case entry.Kind == yaml.Map:
		return patch{list: list, file: field(entry, "path"), inline: cmp.Or(field(entry, "patch"), field(entry, "jsonOp")), target: field(entry, "target"), options: field(entry, "options")}
	case strings.Contains(entry.String(), ":") && strings.ContainsAny(entry.String(), "\n{"):
		return patch{list: list, inline: entry}
	}
	return patch{list: list, file: entry}
}

// read returns the documents of a patch, and the place of its text.
func (l *layer) read(p *patch) (documents []*yaml.Node, at source.Span, ok bool) {
	inline := p.inline.Text()
	if p.list == anyPatches {
		inline = inline.Slice(0, len(strings.TrimRight(inline.String(), " \t\r\n")))
	}
	read := func(reader yaml.Reader) parsed { return parseText(inline, reader) }
	holder := ""
	if at = p.inline.Span(); p.inline == nil {
		if holder = l.steeringFile(p.file); holder == "" {
			return nil, at, false
		}
		read = func(reader yaml.Reader) parsed { return l.parse(holder, reader) }
	} else if !at.IsZero() {
		holder = at.File.Path
	}
	p.bears = l.tree.Bears(holder)
	text := read(yaml.Kustomize)
	if len(text.documents) > 0 && text.documents[0].Kind == yaml.List {
		text = read(yaml.Kubectl)
	}
	l.refuseText(text, l.reaches[l.folder])
	return text.documents, at.Or(text.text.Span()), text.fault == nil && l.spend(p.inline.Text().Len())
}

func (l *layer) applyPatches(k *yaml.Node, list patchList) {
	for _, entry := range items(k, string(list)) {
		l.applyPatch(patchIn(entry, list))
	}
}

func (l *layer) applyPatch(p patch) {
	if p.file == nil && p.inline == nil || !l.spend(stepsPerFile) {
		return
	}
	s, err := newSelector(p.target)
	if err != nil {
		l.refuse(p.target.Span(), l.reaches[l.folder] && !isTemplate(p.target.Raw), "%v", err)
		l.leaveOpen("the target of a patch in " + l.file + " is not known")
		return
	}
	selected := l.matching(s.picks)
	documents, at, ok := l.read(&p)
	switch {
	case !ok:
		l.doubt(selected, "a patch that "+l.file+" lists was not read")
	case len(documents) == 0:
	case p.target == nil && documents[0].Kind == yaml.List:
		l.refuse(cmp.Or(p.file, p.inline).Span(), p.bears || l.anyBears(selected), "a JSON patch needs a target")
	case p.target == nil:
		l.mergeByName(p, objectsIn(documents), at)
	case len(selected) == 0:
		l.noteIdle(p, &s, at)
	case documents[0].Kind == yaml.List:
		l.noteApplied(at, selected)
		for _, i := range selected {
			l.operate(p, &l.resources[i], documents[0])
		}
	case len(objectsIn(documents)) > 1:
		l.refuse(p.target.Span(), p.bears || l.anyBears(selected), "a patch of several documents cannot have a target")
	case len(objectsIn(documents)) == 1 && l.isNamed(objectsIn(documents)[0], p.bears || l.anyBears(selected)):
		l.noteApplied(at, selected)
		l.merge(p, selected, objectsIn(documents)[0])
	}
}

func (l *layer) anyBears(positions []int) bool {
	return slices.ContainsFunc(positions, func(i int) bool { return l.resources[i].bears })
}

func (l *layer) noteApplied(at source.Span, targets []int) {
	l.trace.applied = append(l.trace.applied, at)
	mayRunOthers := func(i int) bool { return !l.resources[i].bears || yamlpatch.PodSpecPath(l.resources[i].id.kind) != nil }
	if len(targets) > 1 && slices.ContainsFunc(targets, mayRunOthers) {
		l.trace.shared = append(l.trace.shared, at)
	}
}

// noteIdle notes a patch that selects nothing, if it is evidently meant for a component.
func (l *layer) noteIdle(p patch, s *selector, at source.Span) {
	kind := field(p.target, "kind").String()
	nearMisses := l.matching(func(r *resource) bool {
		// Kubernetes' own kinds, whose groups have no dot, mostly serve other programs.
		return r.bears && r.id.kind != "" && suggest.Resembles(kind, r.id.kind) != "" && (strings.Contains(r.id.group, ".") || r.everWas(func(i id) bool { return s.name(i.name) }))
	})
	isMeant := p.bears && p.inline == nil || len(nearMisses) > 0
	if isMeant && !l.incomplete && !p.target.Span().IsZero() {
		l.trace.idle = append(l.trace.idle, idlePatch{text: at, target: p.target.Span()})
	}
}

// isNamed reports whether a strategic merge patch has the header that kustomize requires even beside a target.
func (l *layer) isNamed(document *yaml.Node, bears bool) bool {
	named := idOf(document)
	if named.kind == "" || named.name == "" {
		l.refuse(document.Head(), bears && !isTemplate(document.Raw), "a strategic merge patch needs a kind and a metadata.name")
	}
	return named.kind != "" && named.name != ""
}

// mergeByName merges each document into the resource that it names.
func (l *layer) mergeByName(p patch, documents []*yaml.Node, whole source.Span) {
	var applied []source.Span
	for _, document := range documents {
		wanted := idOf(document)
		alike := l.matching(func(r *resource) bool {
			return r.id.kind == wanted.kind && r.everWas(func(i id) bool { return i.name == wanted.name })
		})
		bears := p.bears || l.anyBears(alike)
		if !l.isNamed(document, bears) {
			continue
		}
		switch at, found := document.Get("metadata", "name").Span(), l.everNamed(wanted); {
		case len(found) == 1:
			applied = append(applied, document.Span())
			l.merge(p, found, document)
		case len(found) > 1:
			l.refuse(at, bears, "this patch fits more than one %s", wanted)
		case l.incomplete || len(l.resources) == 0:
			// A kustomization without resources is a part for another program to complete.
		case len(alike) > 0:
			l.refuse(at, bears, "the %s that this patch names has another %s", wanted, differenceOf(wanted, l.resources[alike[0]].id))
		default:
			ofItsKind := l.matching(func(r *resource) bool { return r.id.kind == wanted.kind })
			l.refuse(at, bears || len(ofItsKind) == 1 && l.anyBears(ofItsKind), "it has no %s for this patch", wanted)
		}
	}
	if len(applied) == len(documents) {
		applied = []source.Span{whole}
	}
	if p.inline == nil || len(applied) == 1 && applied[0] == whole {
		l.trace.applied = append(l.trace.applied, applied...)
	}
}

func differenceOf(wanted, found id) string {
	if wanted.kindID == found.kindID {
		return "namespace, " + found.namespace
	}
	return "apiVersion, " + strings.TrimPrefix(found.group+"/"+found.version, "/")
}

// merge applies a strategic merge patch to some resources.
func (l *layer) merge(p patch, positions []int, document *yaml.Node) {
	renames, rekinds, size := isTrue(field(p.options, "allowNameChange")), isTrue(field(p.options, "allowKindChange")), sizeOf(document)
	if p.target != nil || p.list == strategicPatches {
		document = withStrings(withStrings(document, "labels"), "annotations")
	}
	for _, i := range positions {
		r := &l.resources[i]
		if r.size += size; !l.spend(r.size) {
			return
		}
		own := withAt(withAt(document, nil, "apiVersion"), nil, "metadata", "namespace")
		if renames || rekinds {
			r.remember()
		}
		if !renames {
			own = withAt(own, nil, "metadata", "name")
		}
		if !rekinds {
			own = withAt(own, nil, "kind")
		}
		r.quoteCreated()
		merged, failure := yamlpatch.Kyaml(r.node, own, l.schema.lists(r.id.kindID, own), r.isQuoted)
		l.patched(p, r, merged, failure)
	}
	l.resources = slices.DeleteFunc(l.resources, func(r resource) bool { return r.node == nil })
}

// operate applies a JSON patch to a resource.
func (l *layer) operate(p patch, r *resource, operations *yaml.Node) {
	const stepsPerOperation, maxCopy = 20, 1000
	for _, operation := range operations.Items {
		if r.size += sizeOf(operation.Get("value")); operation.Get("op").String() == "copy" {
			r.size += maxCopy
		}
	}
	if !l.spend(r.size + len(operations.Items)*(stepsPerOperation+len(operations.Items)/stepsPerOperation)) {
		return
	}
	if p.list != jsonPatches {
		r.remember()
	}
	result, failure := yamlpatch.V4.Apply(r.node, operations)
	r.restyled, r.created = true, nil
	l.patched(p, r, withNullsSpelt("", cmp.Or(result, r.node)), failure)
}

// withNullsSpelt writes out each null, so that no strategic merge patch drops its key.
func withNullsSpelt(_ string, node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.Null && node.Raw.Len() == 0 {
		return &yaml.Node{Kind: yaml.Null, Raw: source.Mapped("null", node.Span())}
	}
	return withMembers(node, withNullsSpelt)
}

// withStrings makes each of an object's labels or annotations a string, even a null, and drops the map if it is empty.
func withStrings(object *yaml.Node, key string) *yaml.Node {
	pairs := object.Get("metadata", key)
	if pairs == nil {
		return object
	}
	if len(pairs.Entries) == 0 {
		return withAt(object, nil, "metadata", key)
	}
	return withAt(object, withMembers(pairs, func(_ string, value *yaml.Node) *yaml.Node {
		if value.Kind == yaml.String || value.Kind == yaml.Unknown {
			return value
		}
		return yaml.NewString(value.Raw)
	}), "metadata", key)
}

func (l *layer) patched(p patch, r *resource, result *yaml.Node, failure *yamlpatch.Failure) {
	r.bears, r.altered = (r.bears || p.bears) && !l.deploys[r.origin], true
	switch {
	case failure == nil || r.doubt != "":
	case failure.Cause == yamlpatch.MissingMergeKey:
		// kustomize goes on, and may lose the item or the whole list.
		r.doubt = "a patch that " + l.file + " lists has an item without " + failure.Subject
	default:
		l.refuse(failure.At, r.bears, "this patch fails on %s, as %s", r.id, failure.Reason())
	}
	if r.set(result); result == nil && r.bears {
		l.trace.deletes = true
	}
}
