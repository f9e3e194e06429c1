package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

const gatesFlag = "feature-gates"

var (
	errFlagValue = errors.New("a flag takes only a scalar or a list of scalars from a fix")
	errOperand   = errors.New("it is the value of a patch's operation, which would go on to set an empty argument")
	errNoFlags   = errors.New("the tree has no flag of this component to put the new one beside")
)

// use is one use of a flag: a word, or a word and its value.
type use []source.Text

func (u use) key() source.Text {
	key, _, _ := u[0].Cut("=")
	return key
}

// value is not found for a flag that stands alone.
func (u use) value() (value source.Text, found bool) {
	if len(u) > 1 {
		return u[1], true
	}
	_, value, found = u[0].Cut("=")
	return value, found
}

func (u use) name() string {
	return strings.ReplaceAll(strings.TrimLeft(u.key().String(), "-"), "_", "-")
}

// written returns the name as a person wrote it, without the dashes that kubeadm or a template adds.
func (u use) written() source.Text {
	key := u.key()
	if key.Literal() || !strings.HasPrefix(key.String(), "--") {
		return key
	}
	return key.From(len("--"))
}

// isPart reports whether an origin is one member of a flag's value.
func isPart(o setting.Origin) bool {
	u := use(o.Words)
	if o.Key.Len() > 0 {
		return !strings.HasPrefix(u[0].String(), o.Key.String())
	}
	return o.Value.Span() != u[0].Span() || o.Value.Len() != u[0].Len()
}

// usesOf lists the written uses of a flag that the component knows.
func (p *planner) usesOf(name string) []use {
	var uses []use
	for _, arg := range p.Root.Get(effective.Facts, "args").Elements() {
		if arg.Get("name").String() == name && !arg.Generated {
			uses = append(uses, arg.Words)
		}
	}
	return uses
}

func (p *planner) removeUse(u use) error {
	p.movedFlags = append(p.movedFlags, u.name())
	if item := p.itemOf(u); item != nil {
		return p.removeItem(item)
	}
	if entry, ok := edit.EntryOf(u.written()); ok {
		return p.take(entry.Remove())
	}
	if entry, ok := edit.EntryFor("name", u.written()); ok {
		return p.take(entry.RemoveItem())
	}
	if _, isOperand := edit.EntryFor("value", u[0]); isOperand && (p.Launch.From.Patch || len(p.Launch.Patches) > 0) {
		return errOperand
	}
	splices, err := edit.RemoveWords(u)
	if name := u.written(); err == nil && name.Len() > 0 && !slices.ContainsFunc(splices, func(s edit.Splice) bool { return name.From(name.Len() - 1).Uses(s.Span) }) {
		// The name is put in from elsewhere, so this may be the body of a loop that writes other flags too.
		return edit.ErrNotLiteral
	}
	return p.take(splices, err)
}

// removePart removes a member of a flag's value, and the flag with its last member.
func (p *planner) removePart(o setting.Origin) error {
	// kind, and many a template, make the value from a map.
	if entry, ok := edit.EntryOf(o.Key); ok {
		return p.take(entry.Remove())
	}
	value, _ := use(o.Words).value()
	parts := slices.DeleteFunc(value.Split(","), func(part source.Text) bool { return part.TrimSpace().Len() == 0 })
	place := o.Key.Span().Or(o.Value.Span())
	at := slices.IndexFunc(parts, func(part source.Text) bool {
		span := part.Span()
		return span.File == place.File && span.Start <= place.Start && place.Start < span.End
	})
	switch {
	case at < 0:
		return edit.ErrNotLiteral
	case len(parts) == 1 && p.removeUse(o.Words) == nil:
		return nil
	}
	return p.take(edit.RemovePart(parts[at]))
}

func (p *planner) setFlag(o setting.Origin, value any) error {
	text, err := flagText(value)
	if err != nil {
		return err
	}
	if isPart(o) {
		if entry, ok := edit.EntryOf(o.Key); ok {
			if p.Launch.Traits.FixedKeys {
				// Its maps hold strings, though its other keys have the types of their flags.
				value = text
			}
			return p.take(entry.Set(value))
		}
		return p.take(edit.ReplaceValue(o.Value, text))
	}
	u := use(o.Words)
	if item := p.itemOf(u); item != nil && p.Launch.Traits.FixedKeys {
		return p.setEntry(item.Key, value)
	}
	if entry, ok := edit.EntryOf(u.written()); ok {
		return p.take(entry.Set(text))
	}
	old, hasValue := u.value()
	switch {
	case len(u) > 1 && p.KnownFlags()[u.name()].Bare != "":
		// The flag does not take the next word, which was meant as its value.
		return errors.Join(p.take(edit.AttachValue(u.key(), text)), p.take(edit.RemoveWords(u[1:])))
	case hasValue:
		return p.take(edit.ReplaceValue(old, text))
	default:
		return p.take(edit.AttachValue(u.key(), text))
	}
}

func (p *planner) addFlag(name string, value any) error {
	text, err := flagText(value)
	if err != nil {
		return err
	}
	p.movedFlags, p.addsFlag = append(p.movedFlags, name), true
	if p.Launch.Launcher == model.ByKubeadm {
		return p.addExtraArg(name, text)
	}
	if p.Launch.Spelling != nil {
		return p.addItem(name, text)
	}
	// Before a flag, a new one cannot be taken for another's value.
	for _, arg := range slices.Backward(p.Root.Get(effective.Facts, "args").Elements()) {
		span := arg.Key.Span()
		if arg.Key.Literal() && !edit.HasStatements(span.File.Content[:span.Start]) && p.take(edit.InsertWord("--"+name+"="+text, arg.Words[0])) == nil {
			return nil
		}
	}
	return errNoFlags
}

// addGate extends the last --feature-gates, or adds the flag.
func (p *planner) addGate(name string, value any) error {
	pair := fmt.Sprintf("%s=%v", name, value)
	uses := p.usesOf(gatesFlag)
	if len(uses) == 0 {
		return p.addFlag(gatesFlag, pair)
	}
	old, _ := uses[len(uses)-1].value()
	return p.take(edit.ReplaceValue(old, strings.TrimPrefix(old.String()+","+pair, ",")))
}

// flagText writes a value as a flag takes it.
func flagText(value any) (string, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		switch item.(type) {
		case map[string]any, []any, nil:
			return "", errFlagValue
		}
		texts[i] = fmt.Sprint(item)
	}
	return strings.Join(texts, ","), nil
}
