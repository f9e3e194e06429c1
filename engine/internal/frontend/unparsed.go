package frontend

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file decides whether a document that does not parse as it was meant is a component's, and at fault.

// parseChecked parses a document whose header was skimmed. It is also an error if YAML reads something else in it.
func (d *Documents) parseChecked(part source.Text, skimmed Header) (*yaml.Node, *source.Error) {
	node, err := d.File.Reader.ParseDocument(part)
	if err != nil && err.Unevaluated {
		err = cmp.Or(d.faultWhateverFills(part), err)
	}
	switch {
	case err != nil && err.IsFault():
		return nil, cmp.Or(strayNoBreakSpace(part), err)
	case err != nil:
		return nil, err
	case d.ShapeOf(HeaderOf(node)) != d.ShapeOf(skimmed), node.Is(yaml.String) && d.looksMangled(skimmed, part.String()):
		return node, cmp.Or(strayNoBreakSpace(part), whyMisread(node))
	}
	return node, nil
}

// faultWhateverFills returns a syntax error that the placeholders near it have no part in:
// the document has it if they stand for a word, and does not parse if they stand for nothing.
func (d *Documents) faultWhateverFills(part source.Text) *source.Error {
	if _, err := d.File.Reader.ParseDocument(source.FillInline(part, "")); err == nil || !err.IsFault() {
		return nil
	}
	if _, err := d.File.Reader.ParseDocument(source.FillInline(part, "x")); err != nil && err.IsFault() {
		return err
	}
	return nil
}

// looksMangled reports a document of ours whose header no line shows as a key.
func (d *Documents) looksMangled(h Header, content string) bool {
	if d.ShapeOf(h) != noShape || !strings.Contains(content, "apiVersion") {
		return false
	}
	return d.looksOurs(d.skimBroken(d.File, content), content) ||
		len(h.Keys) == 0 && signs.NamesDocuments(path.Ext(d.File.Name)) && strings.HasPrefix(skim.FirstLine(content), "apiVersion") && d.Mentions(content)
}

func strayNoBreakSpace(part source.Text) *source.Error {
	at := strings.Index(part.String(), skim.NoBreakSpace)
	if at < 0 {
		return nil
	}
	return &source.Error{Span: part.Slice(at, at+len(skim.NoBreakSpace)).Span(), Message: "it has a no-break space, which YAML takes for a letter"}
}

// whyMisread reports why a document that parses lacks the header that its lines show.
func whyMisread(node *yaml.Node) *source.Error {
	switch {
	case node == nil:
		return nil
	case node.Ignored != nil:
		return &source.Error{Span: *node.Ignored, Message: "this line is indented less than the first, or follows ..., so the document ends before it"}
	case node.Is(yaml.String):
		line, _, _ := node.Raw.Cut("\n")
		return &source.Error{Span: line.TrimSpace().Span(), Message: "this line has no key with a colon and a space, so it makes the whole document one string"}
	}
	return nil
}

// fail records the first document that does not parse, if it matters.
func (d *Documents) fail(err *source.Error, content string) {
	h := Skim(content)
	ours := d.installed || (d.looksOurs(h, content) || d.looksMangled(h, content)) && !d.mayBeProse() || ManifestOf(d.File.Place) != "" || d.showsInner(h, content)
	d.auxiliary = d.auxiliary || d.ShapeOf(h).Use == Auxiliary
	if err.IsFault() && hasLongTag(content) {
		err.Unevaluated = true
	}
	// kubeadm refuses a file for any of its documents; a component reads only the first.
	if d.File.Broken == nil && (ours || d.readsAll || d.ShapeOf(h).Use == Auxiliary) {
		d.File.Broken = err
	}
	d.File.Ours = d.File.Ours || ours
}

func (d *Documents) showsInner(h Header, content string) bool {
	return !d.HasShape(h) && signs.NamesDocuments(path.Ext(d.File.Name)) &&
		slices.ContainsFunc(d.frontEnds, func(f *FrontEnd) bool { return f.ShowsInner != nil && f.ShowsInner(h, content) })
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
func (d *Documents) mayBeProse() bool {
	if path.Ext(d.File.Name) == ".txt" {
		return true
	}
	key, _, _ := skim.KeyOf(skim.FirstLine(strings.TrimPrefix(d.File.Text.String(), "---")))
	return !signs.IsNamedAsConfiguration(d.File.Place) && d.File.Install == "" && !d.File.Embedded && key != "apiVersion" && key != "kind"
}

// checkInstalled reports a file that lies where a component's is read from, and has neither apiVersion nor kind.
func (d *Documents) checkInstalled() {
	file := d.File
	if file.Install != "/var/lib/kubelet/config.yaml" && ManifestOf(file.Place) == "" || !strings.HasSuffix(file.Path, file.Install[1:]) {
		return
	}
	// A manifest that has any key is judged as a pod.
	hasKeys := slices.ContainsFunc(file.Documents, func(document model.Document) bool { return len(document.Node.Members()) > 0 })
	if file.Broken != nil || d.incomplete || !file.Text.Known() || file.IsManifest() && hasKeys {
		return
	}
	if !slices.ContainsFunc(file.Documents, func(document model.Document) bool { return document.APIVersion != "" || document.Kind != "" }) {
		file.Ours = true
		d.Broken(file.Text.Slice(0, min(1, file.Text.Len())).Span(), "the file has no apiVersion and no kind: the kubelet refuses it")
	}
}

// ManifestOf returns the component that a static pod's file is named after, if it is one.
func ManifestOf(place model.Place) catalog.Component {
	if extension := path.Ext(place.Name); place.IsManifest() && (signs.NamesDocuments(extension) || extension == ".manifest") {
		return naming.Program(strings.TrimSuffix(place.Name, extension))
	}
	return ""
}
