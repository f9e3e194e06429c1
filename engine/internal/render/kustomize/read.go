package kustomize

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// parsed is a text with its documents.
type parsed struct {
	text      source.Text
	documents []*yaml.Node
	// fault says why not all of them were read.
	fault *source.Error
}

type parseKey struct {
	name   string
	reader yaml.Reader
}

func parseText(text source.Text, reader yaml.Reader) parsed {
	p := parsed{text: text, fault: source.Conflict(text)}
	if p.fault == nil {
		p.documents, p.fault = reader.Parse(text)
	}
	if p.fault == nil && slices.ContainsFunc(p.documents, func(document *yaml.Node) bool { return document.Open }) {
		p.fault = &source.Error{Unevaluated: true}
	}
	return p
}

// parse reads a file of the tree once.
func (b *builder) parse(name string, reader yaml.Reader) parsed {
	key := parseKey{name, reader}
	p, known := b.parsed[key]
	if !known {
		if file, err := b.tree.Read(name); err != nil || source.IsSealed(file.Content) {
			p.fault = &source.Error{Unevaluated: true}
		} else {
			p = parseText(file.Text(), reader)
		}
		b.parsed[key] = p
	}
	return p
}

// steeringFile returns the path of the file that an item names, or "" if the tree lacks it.
func (l *layer) steeringFile(item *yaml.Node) string {
	name := path.Join(l.folder, item.String())
	if !l.has(name) {
		l.missing(item, name)
		return ""
	}
	l.trace.steering = append(l.trace.steering, name)
	return name
}

// documentsOf returns the documents of a file that says how resources are changed. If it is not in view, any may be.
func (l *layer) documentsOf(item *yaml.Node, reader yaml.Reader) []*yaml.Node {
	if name := l.steeringFile(item); name != "" {
		p := l.parse(name, reader)
		if p.fault == nil {
			return p.documents
		}
		l.refuseText(p, l.reaches[l.folder])
	}
	l.leaveOpen(item.String() + " was not read")
	return nil
}

// resourcesIn returns the objects in a file. Unless it can be read in full, it gives none, and is judged on its own.
func (l *layer) resourcesIn(name string) []resource {
	l.visited[name] = true
	// What Flux and Argo CD are told to build is judged as a build of its own.
	bears := l.tree.Bears(name) && !l.deploys[name]
	if file, err := l.tree.Read(name); err == nil && len(file.Content) > maxUnrelated && !bears && !l.deploys[name] {
		l.incomplete = true
		return nil
	}
	p := l.parse(name, yaml.Kustomize)
	if p.fault != nil {
		l.incomplete = true
		return nil
	}
	var resources []resource
	for _, node := range objectsIn(p.documents) {
		r := resource{origin: name, bears: bears, size: sizeOf(node)}
		if r.set(node); r.id.kind == "" || r.id.name == "" {
			// A fault in the header itself is reported when the file is judged.
			if r.id.kind != "" && l.file != l.folder && !isTemplate(node.Raw) {
				l.refuse(node.Get("kind").Span(), bears, "%s lists this %s among its resources, and it has no metadata.name", l.file, r.id.kind)
			}
			l.incomplete = true
			return nil
		}
		resources = append(resources, r)
	}
	if bears {
		l.trace.consumed = append(l.trace.consumed, name)
	}
	return resources
}

// objectsIn leaves out the empty documents, and puts the items of each list at the end in its place.
func objectsIn(documents []*yaml.Node) (objects []*yaml.Node) {
	for queue := slices.Clone(documents); len(queue) > 0; queue = queue[1:] {
		switch node := queue[0]; {
		case strings.HasSuffix(node.Get("kind").String(), "List") && node.Get("items") != nil:
			queue = append(queue, node.Get("items").Elements()...)
		case node.Kind != yaml.Map || len(node.Entries) > 0:
			objects = append(objects, node)
		}
	}
	return objects
}

// refuseText reports a text that does not parse, unless it is a template or past one of kubevet's limits.
func (l *layer) refuseText(p parsed, bears bool) {
	if p.fault != nil && p.fault.IsFault() && bears && !isTemplate(p.text) {
		l.trace.faults = append(l.trace.faults, fault{Fault: Fault{Kind: Malformed, Note: source.Note{Span: p.fault.Span, Message: "this is not valid YAML: " + p.fault.Message}}})
	}
}
