package fix

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

var (
	errShared       = errors.New("another component reads the same configuration file")
	errClusterWide  = errors.New("the launcher may give the configuration to other nodes than the flag")
	errUnknownValue = errors.New("its value is not known, or the field takes it in another form")
	errDropIns      = errors.New("a drop-in that is not in the tree may override the field")
	errTemplated    = errors.New("a template may write the flag and the file for different nodes")
)

// move deletes a setting, and gives its value to another.
func (p *planner) move(path []string, given *setting.Setting, to []string) error {
	if given.Words != nil && !isPart(given.Origin) && to[0] == effective.Config && len(to) > 1 {
		return p.moveFlag(given.Words, to[1:])
	}
	if path[0] == effective.Facts || !given.Known() || len(to) < 2 {
		return errUnknownValue
	}
	var err error
	if old := p.Root.Get(to...); old != nil && old.Written() && !old.Generated {
		err = p.set(old.Origin, given.Plain())
	} else {
		err = p.add(to, given.Plain())
	}
	if err != nil {
		return err
	}
	p.noteReceivers()
	return p.remove(path, given)
}

// moveFlag moves a flag's value into the configuration file.
func (p *planner) moveFlag(u use, field []string) error {
	if err := p.ownsConfig(u); err != nil {
		return err
	}
	name := u.name()
	value := p.AsField(name, field)
	if !value.Known() {
		return errUnknownValue
	}
	for _, each := range append(p.usesOf(name), u) {
		p.checkFixed(each, value)
	}
	// The file may take a zero for no value.
	p.change.unseen = strings.Trim(value.Text, "0.s") == "" && len(value.Items)+len(value.Fields) == 0
	p.idleIf(func(c *effective.Component) bool {
		return catalog.Flags(c.Name, c.OwnMinor())[name].Field == strings.Join(field, ".")
	})
	inForce := p.GivesField(name)
	if name == gatesFlag {
		for _, gate := range value.Keys() {
			if err := p.store(append(slices.Clip(field), gate), value.Fields[gate]); err != nil {
				return err
			}
		}
	} else if err := p.store(field, value); err != nil {
		return err
	}
	p.noteReceivers()
	var err error
	if len(p.usesOf(name)) > 0 {
		err = p.removeFlag(name)
	} else {
		err = p.removeUse(u)
	}
	if inForce {
		// The component has this value now, and must have it afterwards.
		p.change.reach.keep(strings.Join(field, "."))
	} else {
		p.change.reach.allow(strings.Join(field, "."))
	}
	return err
}

// ownsConfig says why a value in the configuration file might not reach just the component that has the flag.
func (p *planner) ownsConfig(u use) error {
	config := p.Section(effective.Config)
	switch {
	case p.Launch.Traits.OwnsConfigFile && len(p.Launch.Config) > 0:
		return errClusterWide
	case p.ConfigFile == nil || !config.Written():
		return errNoConfig
	case p.survey.shares(p.Component):
		return errShared
	case p.Root.Get(effective.Flags, "config-dir") != nil && !p.Closed():
		return errDropIns
	case p.isTemplated(config.Key.Span()) || p.isTemplated(u.key().Span()):
		return errTemplated
	}
	return nil
}

// isTemplated reports whether a place lies in a template, or in the values that one is rendered with.
func (p *planner) isTemplated(place source.Span) bool {
	return place.IsZero() || edit.HasTags(place.File.Content) ||
		!slices.ContainsFunc(p.Files, func(file *model.File) bool { return file.Text.Span().File == place.File })
}

// store writes a value where the files give the field last, or else into the main one.
func (p *planner) store(field []string, value *setting.Setting) error {
	config := p.Section(effective.Config)
	for _, layer := range slices.Backward(layers(config.Get(field...))) {
		switch {
		case layer.Parent == nil:
		case layer.Known() && layer.Equal(value):
			return nil
		default:
			return p.setEntry(layer.Key, fieldValue(value))
		}
	}
	return p.put(config.Parent, field, fieldValue(value))
}

// fieldValue returns a value to write, without the empty fields of the objects in a list.
func fieldValue(value *setting.Setting) any {
	plain := value.Plain()
	for i, item := range value.Items {
		if object, ok := plain.([]any)[i].(map[string]any); ok && item.Kind == setting.Object {
			maps.DeleteFunc(object, func(_ string, field any) bool { return field == "" })
		}
	}
	return plain
}

// noteReceivers records the files that the change has written to so far.
func (p *planner) noteReceivers() {
	for _, splice := range p.change.Splices {
		p.change.receivers = append(p.change.receivers, splice.Span.File.Path)
	}
	for _, a := range p.additions {
		if file := a.node.Span().File; file != nil {
			p.change.receivers = append(p.change.receivers, file.Path)
		}
	}
}
