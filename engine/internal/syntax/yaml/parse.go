package yaml

import (
	"fmt"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/kubevet/kubevet/engine/internal/base/source"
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

// Parse is [Reader.Parse] for a text that Kubernetes does not read.
func Parse(text source.Text) ([]*Node, *source.Error) { return Libyaml.Parse(text) }

// ParseDocument is [Reader.ParseDocument] for a text that Kubernetes does not read.
func ParseDocument(text source.Text) (*Node, *source.Error) { return Libyaml.ParseDocument(text) }

// Split is [Reader.Split] for a text whose reader is not known yet. It cuts wherever any of the readers would.
func Split(text source.Text) []source.Text { return Kubectl.Split(text) }

// Parse reads every document of a text, and leaves out the empty ones. If some
// do not parse, it returns the others with the first error.
func (r Reader) Parse(text source.Text) ([]*Node, *source.Error) {
	var all []*Node
	var first *source.Error
	for _, part := range r.Split(text) {
		node, err := r.ParseDocument(part)
		if node != nil {
			all = append(all, node)
		}
		if first == nil {
			first = err
		}
	}
	return all, first
}

// ParseDocument reads the first document of a text. An empty document is nil.
func (r Reader) ParseDocument(text source.Text) (*Node, *source.Error) {
	if text.Len() > MaxMarks && countMarks(text.String()) > MaxMarks {
		message := fmt.Sprintf("the document has more than %d lines and separators", MaxMarks)
		return nil, &source.Error{Span: text.Slice(0, 1).Span(), Message: message, Limit: true}
	}
	if r.json == jsonNever || !startsWithBrace(text.String()) {
		return r.parseYAML(text)
	}
	node, err := parseJSON(text)
	switch {
	case err != nil && r.json != jsonIfValid:
		return nil, err
	case node == nil:
		return r.parseYAML(text)
	case r.json == jsonAndYAML:
		if _, err := r.parseYAML(text); err != nil {
			return nil, err
		}
	}
	return node, nil
}

func (r Reader) parseYAML(text source.Text) (*Node, *source.Error) {
	if at := strings.Index(text.String(), "\r---"); at >= 0 && isSeparator(text.String()[at+1:]) {
		message := "its lines end in a carriage return alone, so Kubernetes ignores every document after the first"
		return nil, &source.Error{Span: text.Slice(at+1, at+len("\r---")).Span(), Message: message, Limit: true}
	}
	text = withoutMark(text)
	node, err := newConverter(r, text).parse()
	if err != nil && err.Unevaluated {
		if mended, again := newConverter(r, withTrailingHolesApart(text)).parse(); again == nil {
			return mended, nil
		}
	}
	return node, err
}

func (c *converter) parse() (*Node, *source.Error) {
	document, fault := compose(c.src)
	if fault != nil && !c.kubernetes {
		document, fault = composeAsLibyaml(c.src)
	}
	if fault != nil {
		return nil, c.explain(fault)
	}
	root := c.document(document)
	if c.err == nil && c.notJSON != nil && c.kubernetes && !convertsToJSON(c.src) {
		c.err = c.notJSON
	}
	if c.err == nil && root != nil {
		c.checkTrailingText(root)
	}
	if c.err != nil {
		return nil, c.err
	}
	return root, nil
}

// checkTrailingText checks what follows a document. A program that reads past the first document accepts only another
// document there. For one that stops early, the text is recorded in [Node.Ignored].
func (c *converter) checkTrailingText(root *Node) {
	at := skipBlank(c.src, c.end)
	for strings.HasPrefix(c.src[at:], "...") {
		at = skipBlank(c.src, at+len("..."))
	}
	switch rest := c.src[at:]; {
	case rest == "" || breakWidth(rest) > 0 || isSeparator(rest) || isDirective(rest):
	case c.stopsEarly():
		root.Ignored = new(c.spanAt(at))
	default:
		c.fail(at, "the document has ended above this line, at ... or because its first line is indented further", false)
	}
}

// compose parses the first document of a text with yaml/v3, which gives
// positions. Kubernetes has yaml/v2, whose scanner is the same but for two
// things: v3 lets tabs stand among comments, and it looks further past the
// document's end. So v2 is asked only about a text that has a tab or that v3
// refuses, and most texts are parsed once.
func compose(src string) (*goyaml.Node, *syntaxFault) {
	var document goyaml.Node
	err := goyaml.Unmarshal([]byte(src), &document)
	if err == nil && !strings.Contains(src, "\t") {
		return &document, nil
	}
	read, fault := checkWithV2(src)
	if fault == nil && err != nil {
		if err = goyaml.Unmarshal([]byte(src[:read]), &document); err != nil {
			fault = &syntaxFault{problem: err.Error(), limit: true}
		}
	}
	return &document, fault
}

func countMarks(s string) int {
	count := 0
	for _, mark := range "\n\r,:-[{?" {
		count += strings.Count(s, string(mark))
	}
	return count
}
