package frontend

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// headerOfText is [Skim] that also sees the keys of a document in braces, which may stand anywhere on a line.
func headerOfText(part source.Text) Header {
	h := Skim(part.String())
	if h.Kind == "" && len(h.Keys) <= 1 && strings.HasPrefix(skim.FirstLine(part.String()), "{") {
		if node, _ := yaml.ParseDocument(part); node != nil {
			return HeaderOf(node)
		}
	}
	return h
}

// checkWhole reports why a program refuses a file whose documents all parse.
func (r *Reader) checkWhole(file *model.File) {
	if !file.Ours || len(file.Documents) == 0 || file.Documents[0].Partial {
		return
	}
	if err := file.Reader.CheckSeparators(file.Text); err != nil {
		r.Broken(err.Span, err.Message)
	}
	if file.Reader.Refuses(file.Mark) {
		r.Broken(file.Text.Slice(0, 1).Span(), "the file is in UTF-16, which kubeadm cannot cut into documents. Save it as UTF-8")
	}
}

// parserOf tells by a file's documents which program reads it, and so how it
// must be parsed. A file that shows no sign of any gets the fallback.
func (l *List) parserOf(file *model.File, fallback yaml.Reader) yaml.Reader {
	var headers []Header
	for _, part := range yaml.Split(file.Text) {
		if h := headerOfText(part); len(h.Keys) > 0 {
			headers = append(headers, h)
		}
	}
	if len(headers) == 0 {
		return fallback.After(file.Mark)
	}
	for _, f := range l.frontEnds {
		if f.Parser == nil {
			continue
		}
		if parser, ok := f.Parser(file, headers); ok {
			return parser.After(file.Mark)
		}
	}
	if headers[0].APIVersion != "" {
		return yaml.Kubectl.After(file.Mark)
	}
	return fallback.After(file.Mark)
}
