package fix

import (
	"errors"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// This file edits flags that are items of a launcher's list, as those of k3s's kubelet-arg are.

var errOnlyItem = errors.New("it is the only item that is sure to be in its list, which may be neither empty nor null if more are added")

// itemOf returns how a use of a flag is written, if it is such an item.
func (p *planner) itemOf(u use) *model.Item {
	for _, arg := range p.Launch.Args {
		if arg.Item != nil && arg.String() == u[0].String() && arg.Span() == u[0].Span() {
			return arg.Item
		}
	}
	return nil
}

func (p *planner) removeItem(item *model.Item) error {
	switch {
	case item.InMap:
		return p.onEntry(item.Key, edit.Entry.RemoveItem)
	case len(item.Words) == 0 || item.Words[0].Span().IsZero():
		return edit.ErrLayout
	case item.Only && (item.Open || edit.HasStatements(item.Words[0].Span().File.Content)):
		return errOnlyItem
	case item.Key.Len() > 0:
		return p.onEntry(item.Key, edit.Entry.Remove)
	}
	return p.take(edit.RemoveWords(item.Words))
}

// addItem writes a flag into the launcher's map, or before the last item that can have a neighbour.
func (p *planner) addItem(name, value string) error {
	if flags := p.Launch.Spelling.Map; flags != nil {
		return p.put(flags, []string{name}, value)
	}
	for _, arg := range slices.Backward(p.Launch.Args) {
		if arg.Item == nil || arg.Item.Key.Len() > 0 || len(arg.Item.Words) == 0 || !arg.Item.Words[0].Literal() {
			continue
		}
		first := arg.Item.Words[0]
		if span := first.Span(); !edit.HasStatements(span.File.Content[:span.Start]) && p.take(edit.InsertWord(arg.Item.Prefix+name+"="+value, first)) == nil {
			return nil
		}
	}
	return errNoFlags
}
