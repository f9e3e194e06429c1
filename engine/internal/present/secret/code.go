package secret

import (
	"github.com/kubevet/kubevet/engine/internal/syntax/braces"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// code hides the strings under suspect keys, if the file is in Nix, CUE, Jsonnet or TOML. As the scanner may miss one,
// no name counts as handled.
func (f *finder) code() {
	if language := braces.Of(f.file.Path); language != nil && f.worthParsing(f.file.Content) {
		f.literals(harmless, "", language.Scan(f.file.Text()).Root)
	}
}

func (f *finder) literals(level suspicion, owner string, node *yaml.Node) {
	if node.Is(yaml.String) {
		f.assign(level, node.Value)
	}
	for _, entry := range node.Entries {
		key := entry.Key.String()
		f.literals(max(f.suspect(key), suspectIn(owner, node, key)), key, entry.Value)
	}
	for _, item := range node.Items {
		f.literals(level, owner, item)
	}
}
