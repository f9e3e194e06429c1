package template

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// FirstDocument reads a text as Ruby does, which stops after one YAML document.
func FirstDocument(text source.Text) (*yaml.Node, *source.Error) {
	node, fault := yaml.Ruby.ParseDocument(documents(text)[0])
	if node != nil && node.Ignored != nil {
		return nil, new(Doubtful(source.Error{Span: *node.Ignored, Message: "the document has ended above this line, and Ruby reads no further"}))
	}
	if fault != nil && strings.HasPrefix(fault.Message, "a key must be") {
		// Ruby takes a map or a list as a key.
		doubtful := Doubtful(*fault)
		fault = &doubtful
	}
	return node, fault
}

func documents(text source.Text) []source.Text {
	parts := yaml.Libyaml.Split(text)
	if len(parts) > 1 && firstContent(parts[0]).Len() == 0 {
		// Comments above the first separator are no document.
		return parts[1:]
	}
	return parts
}

// SoleDocument reads a text as Ansible and Salt do, which take one YAML
// document and nothing after it. With a fault, it may still return the document.
func SoleDocument(text source.Text) (*yaml.Node, *source.Error) {
	parts := documents(text)
	node, fault := yaml.ParseDocument(parts[0])
	switch {
	case fault != nil:
		return nil, withQuotingHint(fault)
	case len(parts) > 1:
		return node, &source.Error{Span: firstContent(parts[1]).Span(), Message: "this --- starts a second document, and only one is allowed"}
	}
	return node, nil
}

// firstContent returns the first line that is neither blank nor a comment, without its indentation.
func firstContent(text source.Text) source.Text {
	at := 0
	for line := range strings.Lines(text.String()) {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			return text.Slice(at, at+len(line)).TrimSpace()
		}
		at += len(line)
	}
	return source.Text{}
}

// withQuotingHint explains the commonest fault: a value that starts with {{ is read as a map.
func withQuotingHint(fault *source.Error) *source.Error {
	if !fault.IsFault() || fault.Span.IsZero() {
		return fault
	}
	number, _ := fault.Span.File.Position(fault.Span.Start)
	line := strings.Join(strings.Fields(fault.Span.File.Line(number).String()), " ")
	if key, value, _ := strings.Cut(line, " {{"); value != "" && !strings.ContainsAny(key, `"'`) && (key == "-" || strings.HasSuffix(key, ":")) {
		return &source.Error{Span: fault.Span, Message: "a value that starts with {{ needs quotes around it"}
	}
	return fault
}
