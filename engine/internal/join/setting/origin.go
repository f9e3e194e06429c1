package setting

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Origin is how a value was given.
type Origin struct {
	// Name is the setting as a person would call it: --max-pods, or maxPods.
	Name string
	// Key and Value are as written. A list item has no key, and a collection in
	// a document has no value but its members.
	Key, Value source.Text
	// Words are the words of a command line that hold the flag and its value.
	Words []source.Text
	// Parent is the map or list of a document that holds the value.
	Parent *yaml.Node
	// Generated says that a tool gives the setting, though its value may come from a file.
	Generated bool
	// Related are other places that bear on a fact.
	Related []source.Note
}

// maxKeyGap is how far after its key a value may stand and be shown with it.
const maxKeyGap = 80

// Written reports whether a file holds the setting.
func (o *Origin) Written() bool { return !o.Key.Span().IsZero() || !o.Value.Span().IsZero() }

// Place returns the characters to change if the value is wrong: the key with
// its value, or the value alone if all of it is written somewhere else.
func (o *Origin) Place() source.Span {
	key, value := o.Key.Span(), o.Value.Span()
	switch {
	case key.IsZero():
		return value
	case value.File == key.File && value.Start >= key.Start && value.Start <= key.End+maxKeyGap:
		key.End = max(key.End, value.End)
	case o.Value.Len() > 0 && o.Value.Literal():
		return value
	}
	return key
}

// KeyOnly returns the origin of a finding about the name, whatever its value.
func (o Origin) KeyOnly() Origin {
	if !o.Key.Span().IsZero() {
		o.Value = source.Text{}
	}
	return o
}

// At returns the origin of something that has only a place.
func At(span source.Span) Origin { return Origin{Value: source.Mapped(span.String(), span)} }
