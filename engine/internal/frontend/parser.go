package extract

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// readerOf tells by a file's documents which program reads it, and so how it
// must be parsed. A file that shows no sign of any gets the fallback.
func readerOf(file *model.File, fallback yaml.Reader) yaml.Reader {
	var headers []header
	for _, part := range yaml.Split(file.Text) {
		if h := headerOfText(part); len(h.keys) > 0 {
			headers = append(headers, h)
		}
	}
	reader := fallback
	switch {
	case len(headers) == 0:
	case slices.ContainsFunc(headers, func(h header) bool { return h.configurationGroup() == kubeadmGroup }):
		reader = yaml.Kubeadm
	case headers[0].shape() == kubeconfig:
		reader = yaml.Kubeconfig
	case headers[0].shape() == configuration, file.IsManifest():
		reader = yaml.Component
	case headers[0].kind == "Pod" && len(headers) == 1 && !strings.Contains(file.Text.String(), "\n---"):
		// The pod of a component is nearly always static, wherever the tree keeps it.
		reader = yaml.Component
	case headers[0].apiVersion != "" && headers[0].shape() != kindCluster:
		reader = yaml.Kubectl
	}
	return reader.After(file.Mark)
}

// headerOfText is [skim] that also sees the keys of a document in braces, which may stand anywhere on a line.
func headerOfText(part source.Text) header {
	h := skim(part.String())
	if h.kind == "" && len(h.keys) <= 1 && strings.HasPrefix(firstLine(part.String()), "{") {
		if node, _ := yaml.ParseDocument(part); node != nil {
			return headerOf(node)
		}
	}
	return h
}

// checkWhole reports why a program refuses a file whose documents all parse.
func (e *extractor) checkWhole(file *model.File) {
	if !file.Ours || len(file.Documents) == 0 || file.Documents[0].Partial {
		return
	}
	if err := file.Reader.CheckSeparators(file.Text); err != nil {
		e.broken(err.Span, err.Message)
	}
	if file.Reader.Refuses(file.Mark) {
		e.broken(file.Text.Slice(0, 1).Span(), "the file is in UTF-16, which kubeadm cannot cut into documents. Save it as UTF-8")
	}
}
