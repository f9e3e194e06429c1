package yaml

import (
	"errors"
	"fmt"
	"io"
	"strings"

	goyaml "go.yaml.in/yaml/v4"

	"github.com/kubevet/kubevet/engine/internal/source"
)

// The limits on one document.
const (
	// MaxDepth is how deeply maps and lists may nest.
	MaxDepth = 100
	// MaxMarks bounds memory before anything is parsed. It counts the
	// characters that can start a value: line ends and , : - [ { ?
	MaxMarks = 300_000
	// MaxAliasValues is how many values aliases may repeat. A small document
	// gets aliasValuesPerByte for each of its bytes, which keeps a file of many
	// small documents linear.
	MaxAliasValues     = 100_000
	aliasValuesPerByte = 4
)

// Parse reads every document of a text, and leaves out the empty ones. If some
// do not parse, it returns the others with the first error.
func Parse(text source.Text) ([]*Node, *source.Error) {
	var all []*Node
	var first *source.Error
	for _, part := range Split(text) {
		node, err := ParseDocument(part)
		if node != nil {
			all = append(all, node)
		}
		if first == nil {
			first = err
		}
	}
	return all, first
}

// Split cuts a text before each line of three dashes. Like Kubernetes, it does
// so without parsing, so a fault in one document does not hide the next.
func Split(text source.Text) []source.Text {
	text = text.From(text.Len() - len(strings.TrimPrefix(text.String(), string(source.UTF8))))
	var parts []source.Text
	start, at, directive := 0, 0, false
	for line := range strings.Lines(text.String()) {
		switch {
		case strings.HasPrefix(line, "%YAML"), strings.HasPrefix(line, "%TAG"):
			directive = true
		case isSeparator(line):
			if at > start && !directive {
				parts = append(parts, text.Slice(start, at))
				start = at
			}
			directive = false
		}
		at += len(line)
	}
	return append(parts, text.From(start))
}

func isSeparator(line string) bool {
	rest, ok := strings.CutPrefix(line, "---")
	return ok && (rest == "" || isSpace(rest[0]) || rest[0] == '#')
}

// ParseDocument reads one of the parts that [Split] gives. An empty document is nil.
func ParseDocument(text source.Text) (*Node, *source.Error) {
	if text.Len() > MaxMarks && countMarks(text.String()) > MaxMarks {
		message := fmt.Sprintf("the document has more than %d lines and separators", MaxMarks)
		return nil, &source.Error{Span: text.Slice(0, 1).Span(), Message: message, Limit: true}
	}
	if at := strings.Index(text.String(), "\r---"); at >= 0 && isSeparator(text.String()[at+1:]) {
		message := "its lines end in a carriage return alone, so Kubernetes ignores every document after the first"
		return nil, &source.Error{Span: text.Slice(at+1, at+len("\r---")).Span(), Message: message, Limit: true}
	}
	text = withoutBareSeparator(text)
	node, err := newConverter(text).parse()
	if err != nil && err.Limit && !text.Known() {
		if mended, again := newConverter(withTrailingHolesApart(text)).parse(); again == nil {
			return mended, nil
		}
	}
	return node, err
}

func (c *converter) parse() (*Node, *source.Error) {
	loader, err := goyaml.NewLoader(strings.NewReader(c.src))
	if err != nil {
		return nil, c.explain(err)
	}
	var document goyaml.Node
	if err := loader.Load(&document); err != nil && !errors.Is(err, io.EOF) {
		return nil, c.explain(err)
	}
	// Whatever follows the first document is ignored, as it is by Kubernetes.
	root := c.document(&document)
	if c.err != nil {
		return nil, c.err
	}
	return root, nil
}

// withoutBareSeparator drops a leading separator that holds no content, since
// Kubernetes accepts "---#comment" and YAML does not.
func withoutBareSeparator(text source.Text) source.Text {
	line, rest, _ := text.Cut("\n")
	if after, ok := strings.CutPrefix(line.String(), "---"); ok && isBlank(after) {
		return rest
	}
	return text
}

func countMarks(s string) int {
	count := 0
	for _, mark := range "\n\r,:-[{?" {
		count += strings.Count(s, string(mark))
	}
	return count
}
