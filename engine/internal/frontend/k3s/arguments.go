package k3s

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// This file reads the options of a command line and of the environment.

// readEnvironment takes the options that nothing else gives from their variables.
func (s *settings) readEnvironment(env map[string]source.Text) {
	if len(env) == 0 {
		return
	}
	for _, o := range options() {
		given := env[strings.ToUpper(string(s.product))+"_"+o.variable]
		// This one variable beats its option.
		if o.variable != "" && given.Len() > 0 && (s.values[o.name] == nil || o.name == "config") {
			s.values[o.name] = []value{{Text: given}}
		}
	}
}

// readCommandLine takes the words after the role. They add to lists, and replace other values.
func (s *settings) readCommandLine(args []model.Arg) {
	var ignoredSince catalog.Minor
	var before *option
	afterUnknown := false
	for i := 0; i < len(args); i++ {
		word := args[i].Text
		key, given, hasValue := word.Cut("=")
		name := strings.TrimPrefix(strings.TrimPrefix(key.String(), "-"), "-")
		switch {
		case args[i].Explained || !key.Known():
			s.open, afterUnknown = true, true
			continue
		case word.Len() == 0 && afterUnknown, name == key.String() && afterUnknown:
			continue
		case name == key.String() || name == "":
			if ignoredSince == 0 {
				ignoredSince = s.noteWord(word, before, args[i+1:])
			}
			continue
		}
		o := s.option(name)
		s.uses = append(s.uses, use{key: key, name: name, option: o, foreign: ignoredSince != 0})
		before, afterUnknown = o, o == nil
		v := value{Text: given, item: model.Item{Words: []source.Text{word}, Prefix: key.String() + "="}, ignoredSince: ignoredSince}
		switch {
		case o == nil:
			continue
		case hasValue:
			before = nil
		case o.isBool:
			v.Text = source.Mapped("true", key.Span())
		case i+1 == len(args):
			s.remark("malformedItems", "valueless", key, o.name)
			continue
		default:
			i++
			v.Text, v.item.Words = args[i].Text, append(v.item.Words, args[i].Text)
		}
		if args[i].Item != nil && hasValue {
			v.item = *args[i].Item
		} else if args[i].Item != nil {
			v.item = model.Item{}
		}
		if !o.isList {
			s.values[o.name] = nil
		}
		s.values[o.name] = append(s.values[o.name], v)
	}
}

// noteWord remarks on a word that is neither an option nor a value, and returns the first minor on which parsing ends there.
func (s *settings) noteWord(word source.Text, before *option, rest []model.Arg) catalog.Minor {
	cause, name, since := "last", "", strictParserSince
	if slices.ContainsFunc(rest, func(arg model.Arg) bool { return strings.HasPrefix(arg.String(), "-") }) {
		cause = "before-options"
	}
	if before != nil && before.isBool {
		name, since = before.name, 1
	}
	s.remark("ignoredWords", cause, word, name)
	return since
}
