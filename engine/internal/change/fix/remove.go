package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// remove deletes a setting wherever it is given, so that nothing that it overrode
// comes back. A fact stands for the one place that it is about, unless that sets a gate.
func (p *planner) remove(path []string, given *setting.Setting) error {
	if path[0] == effective.Flags && len(path) == 2 {
		return p.removeFlag(path[1])
	}
	layers := p.layersOf(given)
	if gate, exists := catalog.Gates(p.Name, p.OwnMinor())[given.Key.String()]; exists && !gate.Locked {
		p.removedGates = map[string]bool{gate.Name: layers[len(layers)-1].Text == "true"}
	}
	for _, layer := range layers {
		if layer.Generated || !layer.Written() {
			continue
		}
		p.spreads = p.spreads || layer.Text != layers[len(layers)-1].Text
		p.mayChange(layer.Origin)
		if err := p.removeAt(layer.Origin); err != nil {
			return err
		}
	}
	return nil
}

// layersOf returns a setting and the values that it overrode, the latest last.
func (p *planner) layersOf(given *setting.Setting) []*setting.Setting {
	name := given.Key.String()
	for _, gate := range []*setting.Setting{p.Root.Get(effective.Config, effective.GatesField, name), p.Root.Get(effective.Flags, gatesFlag, name)} {
		if slices.ContainsFunc(layers(gate), func(layer *setting.Setting) bool { return layer.Key.Span() == given.Key.Span() }) {
			return layers(gate)
		}
	}
	return layers(given)
}

func layers(s *setting.Setting) []*setting.Setting {
	if s == nil {
		return nil
	}
	return append(slices.Clip(s.Overrode), s)
}

// removeFlag removes each use. Those that are neighbours go as one, since they share a separator.
func (p *planner) removeFlag(name string) error {
	p.mayChangeFlag(name)
	p.movedFlags = append(p.movedFlags, name)
	uses := p.usesOf(name)
	if len(uses) > 1 && p.itemOf(uses[0]) == nil && p.take(edit.RemoveWords(slices.Concat(uses...))) == nil {
		return nil
	}
	for _, u := range uses {
		if err := p.removeUse(u); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) removeAt(o setting.Origin) error {
	if o.Words == nil {
		name := effective.ValueName(strings.TrimSuffix(o.Name, ".name"))
		p.movedKeys = append(p.movedKeys, name[strings.LastIndexByte(name, '.')+1:])
	}
	switch {
	case o.Words != nil && isPart(o):
		return p.removePart(o)
	case o.Words != nil:
		p.checkChoice(o.Words)
		return p.removeUse(o.Words)
	case o.Parent.Is(yaml.List) && o.Key.Len() == 0:
		return p.take(edit.RemoveItem(o.Value.Span()))
	case o.Parent.Is(yaml.List):
		return p.onEntry(o.Key, edit.Entry.RemoveItem)
	case strings.HasSuffix(o.Name, "].name"):
		// An item is nothing without its name.
		p.change.reach.allow(effective.ValueName(strings.TrimSuffix(o.Name, ".name")))
		return p.onEntry(o.Key, edit.Entry.RemoveItem)
	default:
		return p.onEntry(o.Key, edit.Entry.Remove)
	}
}

// rename gives a flag, a gate or a key another name.
func (p *planner) rename(o setting.Origin, to string) error {
	p.mayChange(o)
	p.change.reach.adds = true
	if o.Words != nil && !isPart(o) {
		return p.renameFlag(o.Words, strings.TrimLeft(to, "-"))
	}
	if path := settingPath(to); p.Section(path[0]) != nil {
		to = path[len(path)-1]
	}
	old := o.Key
	if old.Len() == 0 {
		old = o.Value
	}
	if o.Parent.Get(to) != nil || o.Words != nil && p.Root.Get(effective.Flags, use(o.Words).name(), to) != nil {
		return alreadyGiven(to)
	}
	if o.Words == nil {
		p.movedKeys = append(p.movedKeys, old.String())
	}
	return p.take(edit.Replace(old.Span(), old.String(), to))
}

func (p *planner) renameFlag(u use, to string) error {
	if slices.ContainsFunc(p.usesOf(to), func(other use) bool { return other[0].Span() != u[0].Span() }) {
		return alreadyGiven("--" + to)
	}
	p.mayChangeFlag(to)
	// Where both names exist, they are one setting.
	p.change.reach.renamed = append(p.change.reach.renamed, "--"+u.name(), "--"+to)
	p.movedFlags = append(p.movedFlags, u.name(), to)
	name := to
	p.idleIf(func(c *effective.Component) bool {
		// Two names that both exist are one setting only if the one is known to have given way to the other.
		flags := c.KnownFlags()
		old, existed := flags[u.name()]
		_, exists := flags[name]
		return exists && existed && (old.Replacement == name || old.Name == "experimental-"+name)
	})
	written := u.written()
	if written.Len() == u.key().Len() {
		to = "--" + to
	}
	return p.take(edit.Replace(written.Span(), written.String(), to))
}

func alreadyGiven(name string) error { return fmt.Errorf("%s is given already", name) }
