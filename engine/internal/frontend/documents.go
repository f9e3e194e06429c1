package frontend

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Documents is a file of YAML or JSON that is being read.
type Documents struct {
	*Reader
	File *model.File
	// incomplete says that a document was left out because it is a template.
	incomplete bool
	// auxiliary says that a document has that use, and readsAll that one so far has a shape with ReadsAll.
	auxiliary, readsAll bool
	// installed says that the place of the file shows it to be ours.
	installed bool
	machine   *Machine
	indexes   map[string]map[string]*yaml.Node
}

// ReadDocuments reads a file of YAML or JSON, and reports whether it is recognised.
// If the file is marked as ours already, each of its documents is parsed, whatever it holds.
func (r *Reader) ReadDocuments(file *model.File) bool {
	r.MakeHoles(file)
	d := Documents{Reader: r, File: file, installed: file.Ours}
	file.Reader = r.parserOf(file, yaml.Libyaml)
	d.cutBlocks()
	parts := file.Reader.Split(file.Text)
	if slices.ContainsFunc(parts, d.hidesConfiguration) {
		file.Ours = true
		WithoutBlocks(file)
		parts = file.Reader.Split(file.Text)
	}
	everything := d.installed || slices.ContainsFunc(parts, func(part source.Text) bool { return r.ShapeOf(Skim(part.String())).Use == Configuration })
	for _, part := range parts {
		d.parse(part, everything)
	}
	d.markPartial()
	d.checkInstalled()
	r.Under(file.Caveat, d.readObjects)
	r.checkWhole(file)
	file.Opaque = d.incomplete && len(file.Documents) == 0
	if !file.Ours && !d.auxiliary {
		return false
	}
	r.Keep(file)
	return true
}

// hidesConfiguration reports a document of ours that has control flow.
func (d *Documents) hidesConfiguration(part source.Text) bool {
	count, first := placeholder.ControlFlow(part)
	if count == 0 || !d.installed && !d.mayHideOurs(part.String()) || !d.shapedByTemplate(part) {
		return false
	}
	d.NoteControlFlow(first)
	return true
}

// mayHideOurs is looksOurs for a template, where any document may turn out to hold one of ours.
func (d *Documents) mayHideOurs(content string) bool {
	h := Skim(content)
	return d.looksOurs(h, content) || d.MayNest(h.Kind, content) && (d.ShowsConfiguration(content) || strings.Contains(content, "containers:"))
}

func (d *Documents) parse(part source.Text, always bool) {
	content := part.String()
	h := headerOfText(part)
	if !always && !d.File.IsManifest() && !d.worthParsing(h, content) && !d.looksMangled(h, content) {
		return
	}
	if d.shapedByTemplate(part) {
		d.incomplete = true
		return
	}
	node, err := d.parseChecked(part, h)
	switch {
	case err != nil && d.File.Caveat == model.Templated:
		d.incomplete = true
	case err != nil:
		d.fail(err, content)
	case node != nil:
		d.File.Documents = append(d.File.Documents, documentOf(node, d.File))
		d.readsAll = d.readsAll || d.ShapeOf(HeaderOf(node)).ReadsAll
	}
}

func (d *Documents) worthParsing(h Header, content string) bool {
	shape := d.ShapeOf(h)
	if shape != noShape {
		return shape.Use != General || d.MayMention(content)
	}
	// A document in brackets may have its keys anywhere on a line.
	bracketed := strings.HasPrefix(strings.TrimLeft(skim.FirstLine(content), "- "), "{")
	return bracketed && (strings.Contains(content, "apiVersion") || strings.Contains(content, "ignition")) || d.MayNest(h.Kind, content)
}

func (d *Documents) readObjects() {
	for _, document := range d.File.Documents {
		d.File.Ours = d.ReadObject(document.Node) || d.File.Ours
	}
	if d.machine != nil {
		d.File.Ours = d.machine.Finish() || d.File.Ours
	}
	for _, f := range d.frontEnds {
		if f.AfterDocuments != nil {
			f.AfterDocuments(d)
		}
	}
}

// ReadObject hands a document, or an item of a list, to its front end. It reports whether the object is about a component.
func (d *Documents) ReadObject(node *yaml.Node) bool {
	switch shape := d.ShapeOf(HeaderOf(node)); {
	case shape == noShape:
		return d.ReadOther(node)
	case shape.Use == Auxiliary:
		d.auxiliary = true
		return false
	default:
		return shape.Read == nil || shape.Read(d, node)
	}
}

// ReadOther offers a document to the front ends as one that has no shape, and reports whether it is about a component.
func (d *Documents) ReadOther(node *yaml.Node) bool {
	return slices.ContainsFunc(d.frontEnds, func(f *FrontEnd) bool { return f.ReadOther != nil && f.ReadOther(d, node) })
}

// ReadInner offers a map or a JSON patch to the front ends, and reports whether it is about a component.
func (d *Documents) ReadInner(node *yaml.Node) bool {
	return slices.ContainsFunc(d.frontEnds, func(f *FrontEnd) bool { return f.ReadInner != nil && f.ReadInner(d, node) })
}

// SharedMachine returns the one machine of a file whose documents each describe a part of it.
func (d *Documents) SharedMachine() *Machine {
	if d.machine == nil {
		d.machine = d.NewMachine(d.File)
	}
	return d.machine
}

// Find returns the file's last document that has a value at a path of keys, or nil.
func (d *Documents) Find(value string, keys ...string) *yaml.Node { return d.index(keys)[value] }

// OnlyValue returns the value that the file's documents have at a path of keys, or "" unless they have just one.
func (d *Documents) OnlyValue(keys ...string) string {
	if index := d.index(keys); len(index) == 1 {
		for value := range index {
			return value
		}
	}
	return ""
}

func (d *Documents) index(keys []string) map[string]*yaml.Node {
	at := strings.Join(keys, ".")
	if d.indexes[at] == nil {
		if d.indexes == nil {
			d.indexes = map[string]map[string]*yaml.Node{}
		}
		d.indexes[at] = map[string]*yaml.Node{}
		for _, document := range d.File.Documents {
			d.indexes[at][document.Node.Get(keys...).String()] = document.Node
		}
		delete(d.indexes[at], "")
	}
	return d.indexes[at]
}

func documentOf(node *yaml.Node, file *model.File) model.Document {
	// SOPS takes its own key out when it decrypts the file.
	if node.Get("sops", "mac") != nil {
		node = yaml.WithEntry(node, source.Plain("sops"), nil)
	}
	h := HeaderOf(node)
	return model.Document{APIVersion: h.APIVersion, Kind: h.Kind, Group: h.ConfigurationGroup(), Node: node, File: file}
}

func (r *Reader) parseAll(file *model.File) {
	var nodes []*yaml.Node
	file.Reader = r.parserOf(file, yaml.Component)
	nodes, file.Broken = file.Reader.Parse(file.Text)
	for _, node := range nodes {
		file.Documents = append(file.Documents, documentOf(node, file))
	}
}

// markPartial marks documents that are not the whole story: those beside one
// that was not read, and those of a file that has no apiVersion at all and lies
// where a patch for kind or kustomize would.
func (d *Documents) markPartial() {
	documents := d.File.Documents
	versioned := slices.ContainsFunc(documents, func(document model.Document) bool { return !misspeltKey(document.Node, "apiVersion").IsZero() })
	partial := d.incomplete || d.File.Caveat == model.Templated || d.File.Broken != nil || !versioned && d.mayBePatch()
	for i, document := range documents {
		// Its apiVersion may be among the lines that are not known.
		documents[i].Partial = partial || document.APIVersion == "" && document.Node.Open
	}
}

func (d *Documents) mayBePatch() bool {
	where := strings.ToLower(d.File.Path)
	named := slices.ContainsFunc([]string{"kind", "extra", "override", "fragment", "snippet", "partial"}, func(word string) bool { return strings.Contains(where, word) })
	return d.File.Install == "" && (d.File.Embedded || named || LiesAmongPatches(d.File.Place))
}

// LiesAmongPatches reports whether a file's path says that it is merged into another.
func LiesAmongPatches(place model.Place) bool {
	where := strings.ReplaceAll(strings.ToLower(place.Path), "dispatch", "")
	return !place.Built && (strings.Contains(where, "patch") || strings.Contains(where, "overlay"))
}
