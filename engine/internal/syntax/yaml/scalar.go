package yaml

import (
	"encoding/json"
	"strconv"
	"strings"

	goyaml "go.yaml.in/yaml/v3"
	reference "sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

const (
	quotedStyles = goyaml.SingleQuotedStyle | goyaml.DoubleQuotedStyle
	blockStyles  = goyaml.LiteralStyle | goyaml.FoldedStyle
)

func (c *converter) scalar(from *goyaml.Node, start int) *Node {
	plain := from.Style&(quotedStyles|blockStyles) == 0
	if from.Style&goyaml.TaggedStyle == 0 && hasBareTag(c.src, start, from) {
		from.Style, from.Tag = from.Style|goyaml.TaggedStyle, "!!str"
		if from.Value == "<<" {
			from.Tag = "!!merge"
		}
	}
	tagged := from.Style&goyaml.TaggedStyle != 0
	if plain && from.Value == "" {
		if tagged || from.Anchor != "" {
			start, _ = skipProperties(c.src, start)
		}
		if !tagged {
			return c.empty(start)
		}
	} else {
		_, start = skipProperties(c.src, start)
	}
	node := &Node{Kind: String, Binary: tagged && from.Tag == "!!binary"}
	node.Value, c.end = c.align(from, start)
	node.Raw = c.text.Slice(start, c.end)
	if hole := c.gaps.within(start, c.end); hole != nil && from.Style&blockStyles == 0 {
		node.Value = source.Concat(node.Value, source.Plain(" "), hole.text)
	}
	switch {
	case tagged && !strings.HasPrefix(from.Tag, "!!"):
		node.Tagged = true
	case !node.Value.Known():
		if plain {
			node.Kind = Unknown
		}
	case tagged && from.Tag != "!!str":
		c.resolveAsKubernetes(node, withTag(from), start)
	case plain && !tagged:
		c.resolve(node, start)
	}
	return node
}

// hasBareTag finds the tag "!", which the library drops. It makes a scalar a string.
func hasBareTag(src string, start int, from *goyaml.Node) bool {
	if from.Anchor != "" && strings.HasPrefix(src[start:], "&") {
		start = skipBlank(src, start+len("&")+len(from.Anchor))
	}
	rest, ok := strings.CutPrefix(src[start:], "!")
	if !ok || from.Value != "" || from.Style != 0 {
		return ok
	}
	// The library may position an empty value at the start of the next key. If more text follows the "!", the tag is
	// that key's.
	rest = strings.TrimLeft(rest, " \t")
	return rest == "" || strings.IndexByte("\r\n#,]}&!", rest[0]) >= 0
}

// empty returns the value of a key that has none written: null, or Unknown if a line of holes follows and may supply
// it.
func (c *converter) empty(at int) *Node {
	c.end = at
	if hole := c.gapFrom(at); hole != nil {
		return &Node{Kind: Unknown, Value: hole.text, Raw: hole.text}
	}
	nothing := c.text.Slice(at, at)
	return &Node{Kind: Null, Value: nothing, Raw: nothing}
}

// resolve gives a plain scalar its type. The common spellings are handled here, and the rest by the library that
// Kubernetes uses.
func (c *converter) resolve(node *Node, start int) {
	switch s := node.Value.String(); s {
	case "true", "false":
		node.Kind = Bool
	case "~", "null", "Null", "NULL":
		node.Kind = Null
	default:
		if isDecimal(s) {
			node.Kind = Int
		} else if mayBeNumber(s) || mayBeBool(s) && (!c.fewBools || len(s) >= len("true")) {
			c.resolveAsKubernetes(node, s, start)
		}
	}
}

func (c *converter) resolveAsKubernetes(node *Node, scalar string, start int) {
	data, err := reference.YAMLToJSON([]byte(scalar))
	if err != nil {
		c.noteNotJSON(start, "the value cannot be converted to JSON, as Kubernetes must do")
		return
	}
	value := string(data)
	switch {
	case value == "null":
		node.Kind = Null
	case value == "true", value == "false":
		node.Kind = Bool
	case json.Unmarshal(data, &value) == nil:
		node.Kind = String
	case strings.ContainsAny(value, ".e"):
		node.Kind = Float
	default:
		node.Kind = Int
	}
	if value != node.Value.String() {
		node.Value = source.Mapped(value, node.Value.Span())
	}
}

// keyName returns the string that a key becomes in JSON. Kubernetes formats a number differently as a key than as a
// value, and refuses a null key.
func (c *converter) keyName(from *goyaml.Node, key *Node, start int) source.Text {
	if !c.kubernetes || key.Kind == String && from.Tag != "!!float" || key.Kind == Bool {
		return key.Value
	}
	spelling := from.Value
	if from.Style&goyaml.TaggedStyle != 0 {
		spelling = withTag(from)
	}
	var object map[string]int
	if reference.Unmarshal([]byte("? "+spelling), &object) != nil {
		c.noteNotJSON(start, keyTypes)
	}
	for name := range object {
		if name != key.String() {
			return source.Mapped(name, key.Value.Span())
		}
	}
	return key.Value
}

func withTag(from *goyaml.Node) string { return from.Tag + " " + strconv.Quote(from.Value) }

func isDecimal(s string) bool {
	const maxDigits = 18
	return s == "0" || len(s) <= maxDigits && s[0] != '0' && strings.Trim(s, "0123456789") == ""
}

func mayBeNumber(s string) bool {
	word := strings.TrimLeft(s, "+-")
	if word == "" || len(s)-len(word) > 1 || strings.Count(word, ".") > 1 || strings.Trim(word, "._") == "" {
		return false
	}
	if strings.EqualFold(word, ".inf") || strings.EqualFold(word, ".nan") {
		return true
	}
	return strings.IndexByte("0123456789._", word[0]) >= 0 && strings.Trim(word, "0123456789abcdefABCDEFxXoO._+-") == ""
}

func mayBeBool(s string) bool {
	for _, word := range [...]string{"y", "n", "yes", "no", "on", "off", "true", "false"} {
		if len(s) == len(word) && strings.EqualFold(s, word) {
			return true
		}
	}
	return false
}
