package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file tells the secrets whose own names say too little, by what they belong to.

// owners lists, for such a name, the ends of the keys under which it is a secret's.
var owners = map[string][]string{
	"key":  {"ca", "serviceaccount", "clientidentity", "ssh"},
	"id":   {"cluster"}, // with which Talos's nodes find each other
	"auth": {"auth"},
}

// suspectUnder judges a name by the key of its map.
func suspectUnder(owner, name string) suspicion {
	endsIn := func(end string) bool {
		return len(owner) >= len(end) && strings.EqualFold(owner[len(owner)-len(end):], end)
	}
	if slices.ContainsFunc(owners[name], endsIn) {
		return likely
	}
	return harmless
}

// suspectIn judges a name by its map, and that map's key.
func suspectIn(owner string, node *yaml.Node, name string) suspicion {
	if name == "key" && node.Get("crt") != nil {
		return likely
	}
	return suspectUnder(owner, name)
}

// mayBeOwned reports whether a part of a text has such a name, and the whole a word that could own it. The content of
// a file that could be a secret counts too.
func mayBeOwned(part, whole string) bool {
	for name := range owners {
		if strings.Contains(part, name) && hasWord(part, func(word string) bool { return word == name }) &&
			hasWord(whole, func(word string) bool { return name == "key" && word == "crt" || suspectUnder(word, name) != harmless }) {
			return true
		}
	}
	return strings.Contains(part, "content") && signs.ContainsAny(part, []string{".key", ".csv", ".txt"})
}

func hasWord(text string, test func(string) bool) (has bool) {
	runs(text, inName, func(word byteRange) { has = has || test(word.of(text)) })
	return has
}

// suspectPath judges the path of a file or of a JSON patch by more than its last word.
func suspectPath(name string) suspicion {
	folder, base := path.Split(name)
	switch extension := path.Ext(base); {
	case folder == "":
		return harmless
	case extension == ".key", (extension == ".csv" || extension == ".txt") && suspect(strings.TrimSuffix(base, extension)) != harmless:
		return certain
	}
	return suspectUnder(path.Base(folder), base)
}

// objectData hides the values of a Secret object. One that has settings is a file, whose own secrets are looked for.
func (f *finder) objectData(node *yaml.Node) {
	if node.Get("kind").String() != "Secret" {
		return
	}
	for _, entry := range slices.Concat(node.Get("data").Members(), node.Get("stringData").Members()) {
		value := f.placeholders.Restore(entry.Value.Text())
		text := strings.TrimSpace(value.String())
		hasSettings := strings.Contains(text, "--") || strings.Contains(text, ": ") || strings.Contains(text, `":`) || strings.Contains(text, "\n") && strings.Contains(strings.ReplaceAll(text+"\n", "=\n", ""), "=")
		if !hasSettings && certain.hides(text) {
			f.hide(value)
		}
	}
}
