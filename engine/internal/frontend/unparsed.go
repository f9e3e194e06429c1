package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file decides whether a document that does not parse as it was meant is a component's, and at fault.

// parseChecked parses a document whose header was skimmed. It is also an error if YAML reads something else in it.
func (r *reader) parseChecked(part source.Text, skimmed header) (*yaml.Node, *source.Error) {
	node, err := r.file.Reader.ParseDocument(part)
	if err != nil && err.Unevaluated {
		err = cmp.Or(r.faultWhateverFills(part), err)
	}
	switch {
	case err != nil && err.IsFault():
		return nil, cmp.Or(strayNoBreakSpace(part), err)
	case err != nil:
		return nil, err
	case headerOf(node).shape() != skimmed.shape(), node.Is(yaml.String) && r.looksMangled(skimmed, part.String()):
		return node, cmp.Or(strayNoBreakSpace(part), whyMisread(node))
	}
	return node, nil
}

// faultWhateverFills returns a syntax error that the placeholders near it have no part in:
// the document has it if they stand for a word, and does not parse if they stand for nothing.
func (r *reader) faultWhateverFills(part source.Text) *source.Error {
	if _, err := r.file.Reader.ParseDocument(source.FillInline(part, "")); err == nil || !err.IsFault() {
		return nil
	}
	if _, err := r.file.Reader.ParseDocument(source.FillInline(part, "x")); err != nil && err.IsFault() {
		return err
	}
	return nil
}

// looksMangled reports a document of ours whose header no line shows as a key.
func (r *reader) looksMangled(h header, content string) bool {
	if h.shape() != unrelated || !strings.Contains(content, "apiVersion") {
		return false
	}
	return skimBroken(r.file, content).looksOurs(content) ||
		len(h.keys) == 0 && namesDocuments(path.Ext(r.file.Name)) && strings.HasPrefix(firstLine(content), "apiVersion") && mentionsComponent(content)
}

func strayNoBreakSpace(part source.Text) *source.Error {
	at := strings.Index(part.String(), noBreakSpace)
	if at < 0 {
		return nil
	}
	return &source.Error{Span: part.Slice(at, at+len(noBreakSpace)).Span(), Message: "it has a no-break space, which YAML takes for a letter"}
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
func (r *reader) fail(err *source.Error, content string) {
	h := skim(content)
	ours := (h.looksOurs(content) || r.looksMangled(h, content)) && !r.mayBeProse() || manifestOf(r.file.Place) != ""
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

// checkInstalled reports a file that lies where a component's is read from, and has neither apiVersion nor kind.
func (r *reader) checkInstalled() {
	file := r.file
	if file.Install != "/var/lib/kubelet/config.yaml" && manifestOf(file.Place) == "" || !strings.HasSuffix(file.Path, file.Install[1:]) {
		return
	}
	// A manifest that has any key is judged as a pod.
	hasKeys := slices.ContainsFunc(file.Documents, func(d model.Document) bool { return len(d.Node.Members()) > 0 })
	if file.Broken != nil || r.incomplete || !file.Text.Known() || file.IsManifest() && hasKeys {
		return
	}
	if !slices.ContainsFunc(file.Documents, func(d model.Document) bool { return d.APIVersion != "" || d.Kind != "" }) {
		file.Ours = true
		r.broken(file.Text.Slice(0, min(1, file.Text.Len())).Span(), "the file has no apiVersion and no kind: the kubelet refuses it")
	}
}
