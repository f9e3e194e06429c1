package fix

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

var (
	errNoConfig   = errors.New("the tree has no configuration file that this component reads")
	errFixedKeys  = errors.New("the launcher takes the setting only under a key of its own")
	errOverridden = errors.New("a flag would override the new value")
)

// set gives a written setting another value.
func (p *planner) set(o setting.Origin, value any) error {
	p.mayChange(o)
	p.change.reach.adds = true
	text, isText := value.(string)
	old := o.Parent.Get(o.Key.String())
	switch {
	case o.Words != nil:
		return p.setFlag(o, value)
	case p.Name == catalog.Kubeadm && o.Key.String() == "apiVersion":
		return p.migrate(text)
	case o.Parent.Is(yaml.List) && isText && o.Key.Len() == 0:
		return p.take(edit.Replace(o.Value.Span(), o.Value.String(), strconv.Quote(text)))
	case old == nil:
		return edit.ErrLayout
	case isText && old.String() == text && isMisread(old):
		return p.onEntry(o.Key, func(e edit.Entry) ([]edit.Splice, error) { return e.Quote(old.Raw) })
	default:
		if isText && old.Is(yaml.Bool) && !strings.Contains(strings.ToLower(o.Name), "extraargs") {
			p.mayHarm(fmt.Errorf("%s may be meant as it is written, and not as %s", old.Raw, text))
		}
		return p.setEntry(o.Key, value)
	}
}

// isMisread reports whether YAML takes a scalar for a number or a boolean, and
// its own characters are the string that was meant. No flag takes yes or off.
func isMisread(scalar *yaml.Node) bool {
	_, err := strconv.ParseBool(scalar.Raw.String())
	return scalar.Is(yaml.Int) || scalar.Is(yaml.Float) || scalar.Is(yaml.Bool) && err == nil
}

func (p *planner) setEntry(key source.Text, value any) error {
	return p.onEntry(key, func(e edit.Entry) ([]edit.Splice, error) { return e.Set(value) })
}

// add writes a setting that no file gives.
func (p *planner) add(path []string, value any) error {
	p.change.reach.adds = true
	switch section := path[0]; {
	case p.Launch.Traits.FixedKeys && section != effective.Documents:
		return errFixedKeys
	case p.readsEtcdFile():
		return errBesideFile
	case section == effective.Flags && len(path) == 2:
		p.mayChangeFlag(path[1])
		return p.addFlag(path[1], value)
	case section == effective.Gates && p.Name == catalog.Kubeadm:
		return p.add([]string{effective.Documents, clusterKind, effective.GatesField, path[1]}, value)
	case section == effective.Gates && p.ConfigFile != nil && p.Name != catalog.Scheduler:
		return p.add([]string{effective.Config, effective.GatesField, path[1]}, value)
	case section == effective.Gates:
		p.change.reach.allow(effective.GatesField + "." + path[1])
		return p.addGate(path[1], value)
	case section == effective.Config:
		// Gates merge, but any other flag replaces its field as a whole.
		for i := 2; i < len(path) && path[1] != effective.GatesField; i++ {
			if above := p.Root.Get(path[:i]...); above != nil && above.Words != nil {
				return errOverridden
			}
		}
		return p.addField(p.Section(section), path[1:], value)
	case section == effective.Documents:
		return p.addField(p.Root.Get(path[:2]...), path[2:], value)
	default:
		return errNotWritten
	}
}

func (p *planner) addField(document *setting.Setting, path []string, value any) error {
	if document == nil || !document.Written() || document.Parent == nil {
		return errNoConfig
	}
	p.change.reach.allow(strings.Join(slices.DeleteFunc(slices.Clone(path), isIndex), "."))
	return p.put(document.Parent, path, value)
}

func isIndex(step string) bool { return strings.Trim(step, "0123456789") == "" }

// addition is the new entries of one map.
type addition struct {
	node *yaml.Node
	// key is that of the map, which counts if the map has no entry to add the others after.
	key    source.Text
	fields map[string]any
}

// put gives a value to a path below a document's root, and makes the maps on the way.
func (p *planner) put(node *yaml.Node, path []string, value any) error {
	var key source.Text
	for ; len(path) > 0; path = path[1:] {
		if entry, ok := node.Entry(path[0]); ok {
			key, node = entry.Key, entry.Value
		} else if i, err := strconv.Atoi(path[0]); err == nil && 0 <= i && i < len(node.Items) {
			key, node = source.Text{}, node.Items[i]
		} else {
			break
		}
	}
	switch {
	case len(path) == 0:
		return p.setEntry(key, value)
	case node.Open || !node.Is(yaml.Map) && !node.Is(yaml.Null):
		return edit.ErrNotLiteral
	}
	at := slices.IndexFunc(p.additions, func(a *addition) bool { return a.node == node })
	if at < 0 {
		at, p.additions = len(p.additions), append(p.additions, &addition{node: node, key: key, fields: map[string]any{}})
	}
	fields := p.additions[at].fields
	for _, step := range path[:len(path)-1] {
		inner, ok := fields[step].(map[string]any)
		if !ok {
			inner = map[string]any{}
			fields[step] = inner
		}
		fields = inner
	}
	fields[path[len(path)-1]] = value
	return nil
}

// flush makes the additions.
func (p *planner) flush() error {
	for _, a := range p.additions {
		if len(a.node.Entries) == 0 {
			if err := p.setEntry(a.key, a.fields); err != nil {
				return err
			}
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(a.fields)) {
			add := func(e edit.Entry) ([]edit.Splice, error) { return e.AddSibling(name, a.fields[name]) }
			if err := p.onEntry(lastKey(a.node), add); err != nil {
				return err
			}
		}
	}
	return nil
}

// lastKey returns the key that a map has last in its file. Merged keys come from further up.
func lastKey(node *yaml.Node) source.Text {
	return slices.MaxFunc(node.Entries, func(a, b yaml.Entry) int { return a.Key.Span().Start - b.Key.Span().Start }).Key
}
