package yaml

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	goyaml "go.yaml.in/yaml/v4"
	reference "sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/source"
)

// explain places an error of the library. The error is a limit, and no fault,
// if a hole may be its cause or if Kubernetes' own parsers accept the text.
func (c *converter) explain(err error) *source.Error {
	at, context, message := 0, 0, err.Error()
	if load, ok := errors.AsType[*goyaml.LoadError](err); ok {
		message = load.Message
		at = (&cursor{src: c.src}).seek(load.Mark.Line, load.Mark.Column)
		context = at
		if load.ContextMark.Line > 0 {
			context = (&cursor{src: c.src}).seek(load.ContextMark.Line, load.ContextMark.Column)
		}
		switch {
		case load.Stage == goyaml.ReaderStage:
			at = max(strings.IndexFunc(c.src, isUnreadable), 0)
			return &source.Error{Span: c.spanAt(at), Message: message}
		case load.Stage == goyaml.ScannerStage && (at == len(c.src) || strings.Contains(load.ContextMsg, "simple key")):
			// The fault is the quote that is never closed, or the key without a colon.
			at = context
		}
		if load.Stage != goyaml.ScannerStage {
			context = at
		}
	}
	if c.holeNear(at) || c.holeNear(context) {
		return &source.Error{Span: c.spanAt(at), Message: "it is not valid YAML until its placeholders are filled in (" + message + ")", Limit: true}
	}
	limit := strings.Contains(message, "max depth") || acceptedByKubernetes(c.src)
	return &source.Error{Span: c.spanAt(at), Message: message, Limit: limit}
}

func acceptedByKubernetes(text string) bool {
	_, err := reference.YAMLToJSON([]byte(text))
	return err == nil || json.Valid([]byte(text))
}

func isUnreadable(r rune) bool {
	return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r)
}

// spanAt returns the word at an offset or, at the end of the text, the last character.
func (c *converter) spanAt(at int) source.Span {
	if content := strings.TrimRight(c.src, " \t\r\n"); at >= len(content) {
		_, width := utf8.DecodeLastRuneInString(content)
		at = len(content) - width
	}
	end := min(at+1, len(c.src))
	for end < len(c.src) && !isSpace(c.src[end]) {
		end++
	}
	return c.text.Slice(at, end).Span()
}

// holeNear reports whether the line at an offset, or the line of content
// before it, has a hole, or a gap lies beside them.
func (c *converter) holeNear(at int) bool {
	start := strings.LastIndexByte(c.src[:at], '\n') + 1
	for start > 0 {
		end := start - 1
		start = strings.LastIndexByte(c.src[:end], '\n') + 1
		if !isBlank(c.src[start:end]) {
			break
		}
	}
	end := lineEnd(c.src, at)
	return source.HasHole(c.src[start:end]) || c.gaps.within(start-1, skipBlank(c.src, end)) != nil
}
