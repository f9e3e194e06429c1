package distribution

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Option is one use of an option on a distribution's own command line.
type Option struct {
	Name, Value source.Text
	// Words are the one or two that hold it.
	Words []source.Text
}

// Options returns the uses of some options that take a value, after = or in the next word.
func Options(words []source.Text, names ...string) (uses []Option) {
	for i, word := range words {
		switch name, value, attached := word.Cut("="); {
		case !slices.Contains(names, name.String()):
		case attached:
			uses = append(uses, Option{name, value, words[i : i+1]})
		case i+1 < len(words):
			uses = append(uses, Option{name, words[i+1], words[i : i+2]})
		}
	}
	return uses
}

// LastOption returns the use that counts of an option that takes one value. It is empty if there is none.
func LastOption(words []source.Text, names ...string) Option {
	if uses := Options(words, names...); len(uses) > 0 {
		return uses[len(uses)-1]
	}
	return Option{}
}

// MayHaveMore reports whether a word that is not known may stand for options. One after an option that takes a value does not.
func MayHaveMore(words []source.Text, valued []string) bool {
	for i, word := range words {
		if source.StartsWithHole(word.String()) && (i == 0 || !slices.Contains(valued, words[i-1].String())) {
			return true
		}
	}
	return false
}

// OnlyLast is [LastOption], and remarks on the uses whose values are lost.
func (r *Remarks) OnlyLast(words []source.Text, name string) Option {
	last := LastOption(words, name)
	for _, use := range Options(words, name) {
		if use.Value.String() != last.Value.String() && use.Value.Len() > 0 {
			r.Lost(use.Name, last.Name)
		}
	}
	return last
}

// Lost remarks on a setting whose whole value another one replaces.
func (r *Remarks) Lost(key, by source.Text) {
	r.Add(model.Remark{Kind: "lostSettings", Span: key.Span(), Name: key.String(), Value: by.String(), Related: []source.Note{{Span: by.Span(), Message: "this one counts"}}})
}

// Malformed remarks on a text that is refused for not having some form.
func (r *Remarks) Malformed(text source.Text, form string) {
	r.Add(model.Remark{Kind: "malformedSettings", Span: text.Span(), Name: text.String(), Suggestion: form})
}

// LastOfEach returns the flags that are left once a distribution has put them into a map by name, and remarks on the others.
// Written gives a flag's name as the user writes it.
func (r *Remarks) LastOfEach(flags []model.Arg, written func(model.Arg) source.Text) (kept []model.Arg) {
	last := map[string]model.Arg{}
	for _, flag := range slices.Backward(flags) {
		name, _, _ := strings.Cut(flag.String(), "=")
		switch later, repeated := last[name]; {
		case !repeated || source.HasHole(name):
			last[name], kept = flag, append(kept, flag)
		case later.String() != flag.String() && !flag.Generated:
			r.Lost(written(flag), written(later))
		}
	}
	slices.Reverse(kept)
	return kept
}
