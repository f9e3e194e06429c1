package effective

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// asKeywords reads the value of a setting that takes keywords. A bare name there, which elsewhere would be
// guessed to be a placeholder, is literal text, unless it is named after the setting or the tree substitutes it.
func (j *joiner) asKeywords(value source.Text, setting string) source.Text {
	return source.WithoutGuesses(value, func(name string) bool {
		return !placeholder.NamesSetting(name, setting) && !j.index.Substitutes(name)
	})
}

// argsWithKeywords applies asKeywords to the values of flags.
func (j *joiner) argsWithKeywords(args []model.Arg) []model.Arg {
	if !slices.ContainsFunc(args, func(arg model.Arg) bool { return source.HasGuess(arg.String()) }) {
		return args
	}
	settled := slices.Clone(args)
	for i, arg := range args {
		key, value, joined := arg.Cut("=")
		switch name, isFlag := strings.CutPrefix(key.String(), "--"); {
		case !isFlag:
		case joined:
			settled[i].Text = source.Concat(arg.Slice(0, key.Len()+len("=")), j.flagKeywords(name, value))
		case i+1 < len(args) && !strings.HasPrefix(args[i+1].String(), "-"):
			settled[i+1].Text = j.flagKeywords(name, args[i+1].Text)
		}
	}
	return settled
}

func (j *joiner) flagKeywords(name string, value source.Text) source.Text {
	switch flag := catalog.Flags(j.Name, j.OwnMinor())[name]; {
	case name == "register-with-taints":
		// Only the effect, after the colon, is a choice.
		var taints source.Builder
		for i, taint := range value.Split(",") {
			if i > 0 {
				taints.WritePlain(",")
			}
			effect := strings.IndexByte(taint.String(), ':') + 1
			if effect == 0 {
				effect = taint.Len()
			}
			taints.Write(taint.Slice(0, effect))
			taints.Write(j.asKeywords(taint.From(effect), "taint-effect"))
		}
		return taints.Text()
	case flag.Allowed != nil || catalog.TakesKeyword("--"+name) || catalog.TakesKeyword(flag.Field):
		return j.asKeywords(value, name)
	}
	return value
}

// fieldsWithKeywords applies asKeywords to the fields below a node, which it copies where it changes it.
func (j *joiner) fieldsWithKeywords(node *yaml.Node, path string) *yaml.Node {
	if node == nil {
		return nil
	}
	if source.HasGuess(node.String()) && catalog.TakesKeyword(path) {
		changed := *node
		if changed.Value, changed.Raw = j.asKeywords(node.Value, path), j.asKeywords(node.Raw, path); changed.Value.Known() {
			changed.Kind = yaml.String
		}
		return &changed
	}
	result := node
	change := func() {
		if result == node {
			changed := *node
			changed.Entries, changed.Items, result = slices.Clone(node.Entries), slices.Clone(node.Items), &changed
		}
	}
	for i, entry := range node.Entries {
		if value := j.fieldsWithKeywords(entry.Value, path+"."+entry.Key.String()); value != entry.Value {
			change()
			result.Entries[i].Value = value
		}
	}
	for i, item := range node.Items {
		if value := j.fieldsWithKeywords(item, path); value != item {
			change()
			result.Items[i] = value
		}
	}
	return result
}
