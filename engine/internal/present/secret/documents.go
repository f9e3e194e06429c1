package secret

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// labelKeys give the name that the value beside them has, as in {name: PASSWORD, value: x}.
var labelKeys = []string{"name", "key", "path"}

// documents reads a text as YAML or JSON, and reports whether it is that.
func (f *finder) documents(text source.Text) bool {
	nodes, err := yaml.Parse(f.placeholders.Replace(text, placeholder.Data))
	nodes = slices.DeleteFunc(nodes, func(node *yaml.Node) bool { return !isDocument(node) })
	for _, node := range nodes {
		f.node(harmless, "", node)
	}
	return err == nil && len(nodes) > 0
}

// isDocument tells YAML from other text that parses as it by chance, as [Service] or a line with a colon does.
func isDocument(node *yaml.Node) bool {
	if node.Is(yaml.List) {
		return !node.Flow || len(node.Items) != 1 || !isScalar(node.Items[0])
	}
	return len(node.Entries) > 0 && !strings.ContainsAny(node.Entries[0].Key.String(), " =")
}

// node reads a value that stands under a name, its owner, of the given suspicion.
func (f *finder) node(level suspicion, owner string, node *yaml.Node) {
	switch {
	case node.Is(yaml.Map):
		f.members(harmless, owner, node)
	case node.Is(yaml.List):
		var words []source.Text
		for _, item := range node.Items {
			if isScalar(item) && !f.assign(level, item.Value) && !f.lacksColon(item.Value) {
				words = append(words, item.Value)
			} else if !isScalar(item) {
				f.node(level, owner, item)
			}
		}
		f.words(words, false)
	case isScalar(node) && !f.assign(level, node.Value):
		f.word(node.Value)
	}
}

func isScalar(node *yaml.Node) bool {
	return node != nil && node.Kind != yaml.Map && node.Kind != yaml.List && node.Kind != yaml.Null
}

// members reads a map, each of whose values is at least as suspect as the given level.
func (f *finder) members(least suspicion, owner string, node *yaml.Node) {
	f.objectData(node)
	label, labelled := f.labelOf(node)
	cut := false
	for _, entry := range node.Entries {
		key, value := entry.Key.String(), entry.Value
		level := max(least, f.suspect(key), suspectIn(owner, node, key))
		if isValueKey(key) && labelled != harmless {
			level = max(level, labelled)
			if len(entry.Shadowed) == 0 {
				f.markHandled(label)
			}
		}
		if cut && value.Is(yaml.Null) {
			f.hideContinuation(entry.Key) // the rest of a password with a comma in it
			continue
		}
		f.lacksColon(entry.Key)
		cut = node.Flow && isScalar(value) && level.hides(value.String())
		// A password that starts with # & or ! is taken for a comment, an anchor or a tag.
		if level != harmless && value != nil && !value.Is(yaml.Null) && !value.Tagged && value.Raw.Len() > 0 {
			f.markHandled(entry.Key)
		}
		switch {
		case value.Is(yaml.Map) && holdsPasswords(key):
			f.members(certain, key, value)
		case value.Is(yaml.Map) && strings.HasSuffix(key, "s"): // as in credentials: {prod: x}
			f.members(min(level, possible), key, value)
		case isUserFlag(key):
			f.words([]source.Text{entry.Key, value.Text()}, false)
		case key == "value": // as in a JSON patch
			f.node(level, lastPart(node.Get("path").String()), value)
		default:
			f.node(level, key, value)
		}
	}
}

// lacksColon hides the value in a key or an item such as "token abc", and reports whether it is one.
func (f *finder) lacksColon(text source.Text) bool {
	name, value, _ := text.Cut(" ")
	level := f.suspect(name.String())
	return level >= likely && isName(name.String()) && !strings.Contains(value.String(), " ") && f.assign(level, value)
}

// labelOf returns the most suspect name that a map gives to its value.
func (f *finder) labelOf(node *yaml.Node) (label source.Text, level suspicion) {
	for _, entry := range node.Entries {
		key, name, lacksColon := entry.Key.Cut(" ")
		if !slices.Contains(labelKeys, key.String()) {
			continue
		}
		if !lacksColon {
			name = f.placeholders.Restore(entry.Value.Text())
		}
		if own := max(f.suspect(lastPart(name.String())), suspectPath(name.String())); own > level && !strings.Contains(name.String(), " ") {
			label, level = name, own
		}
	}
	return label, level
}

func isValueKey(key string) bool { return resembles(strings.ToLower(key), "value") || key == "content" }
