package effective

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Blame is what is known of a setting that a finding rests on.
type Blame struct {
	// Setting is nil if nothing gives it.
	Setting *setting.Setting
	// Spelling is what to call it in a message.
	Spelling string
	// Span is where it is written, and Near where it would be.
	Span, Near source.Span
	Related    []source.Note
	// Certainty is how sure it is that the rule saw its real value.
	Certainty setting.Certainty
	// Why completes "open because ..." when the certainty is not Certain.
	Why string
	// Doubt is what else may be wrong with the setting of another component.
	Doubt model.Doubt
	// Afar says that this component is of the cluster, and no peer.
	Afar bool
}

// Blame looks up a path of the rule input.
func (c *Component) Blame(path []string) Blame {
	blame := c.blame(path)
	if c.Launch.Traits.FixedKeys && len(path) > 0 && path[0] != Documents && path[0] != Kubeconfigs {
		// The name is then the same, whether a release makes a flag or a field of the key.
		blame.Spelling = cmp.Or(c.KeyFor(blame.Spelling), blame.Spelling)
	}
	return blame
}

func (c *Component) blame(path []string) Blame {
	switch {
	case len(path) > 2 && path[0] == "peers":
		if peer := c.Peers[catalog.Component(path[1])]; peer != nil {
			return peer.Blame(path[2:])
		}
		return Blame{Certainty: setting.Uncertain}
	case len(path) > 3 && path[0] == "cluster":
		return c.blameFellow(path[1:])
	case len(path) > 1 && path[0] == "written":
		return c.blamePresence(strings.Join(path[1:], "."))
	}
	blame := c.follow(path)
	if blame.Setting != nil && !blame.Setting.Known() {
		blame.Certainty = setting.Uncertain
	}
	return blame
}

// blamePresence blames that a setting is given, whatever its value.
func (c *Component) blamePresence(name string) Blame {
	path := strings.Split(name, ".")
	if flag, ok := strings.CutPrefix(name, "--"); ok {
		path = []string{Flags, flag}
	}
	blame := c.follow(path)
	switch given := blame.Setting; {
	case given == nil:
	case given.Name == "" && given.Kind == setting.Unknown:
		blame.Certainty = setting.Uncertain
	case source.HasHole(given.Text) && strings.Join(source.Literals(given.Text), "") == "":
		// An empty value is often as good as none.
		blame.Certainty, blame.Why = setting.Probable, source.Display(given.Text)+" may be empty"
	}
	return blame
}

// follow walks a path as far as settings are given.
func (c *Component) follow(path []string) Blame {
	blame := Blame{Spelling: spell(path), Why: c.Why}
	at, certainty := c.Root, setting.Certain
	for _, step := range path {
		next := at.Get(step)
		if next == nil {
			if at.Open || at.Kind == setting.Unknown {
				certainty = setting.Uncertain
			}
			blame.Certainty = c.absentCertainty(path, certainty)
			return blame
		}
		if at.Kind == setting.List && next.Written() {
			// No file merges into an item of a list, so what the item lacks is missing for sure.
			certainty = setting.Certain
		}
		at, certainty = next, max(certainty, next.Certainty)
		if at.Written() {
			blame.Near = at.Place()
			blame.Related = at.Related
		}
	}
	blame.Setting = at
	if at.Name != "" {
		blame.Spelling = source.Display(at.Name)
	}
	switch {
	case at.Written():
		if blame.Span = at.Place(); path[0] == Facts {
			blame.Certainty = at.Certainty
		}
		if key := at.Key.Span(); !key.IsZero() && key.File != blame.Span.File {
			blame.Related = append(slices.Clip(blame.Related), source.Note{Span: key, Message: "the value is used here"})
		}
	case path[0] == Facts:
		blame.Span = blame.Near
	default:
		blame.Span, blame.Certainty = firstWritten(at), certainty
		if !blame.Span.IsZero() {
			blame.Certainty = setting.Certain
		}
	}
	return blame
}

// firstWritten finds a place for an object that only flags have put fields in.
func firstWritten(s *setting.Setting) source.Span {
	for _, key := range s.Keys() {
		if field := s.Fields[key]; field.AnyWritten() {
			return field.Place().Or(firstWritten(field))
		}
	}
	return source.Span{}
}

// absentCertainty allows for gates whose value no file can change.
func (c *Component) absentCertainty(path []string, certainty setting.Certainty) setting.Certainty {
	if len(path) == 2 && path[0] == Gates && c.defaults.gates.locked[path[1]] != nil {
		return setting.Certain
	}
	return certainty
}

// spell names a setting that nobody wrote.
func spell(path []string) string {
	switch {
	case len(path) > 1 && path[0] == Flags:
		return "--" + path[1]
	case len(path) > 2 && (path[0] == Documents || path[0] == Kubeconfigs):
		path = path[2:]
	case len(path) > 1:
		path = path[1:]
	}
	var name strings.Builder
	for i, step := range path {
		switch {
		case strings.Trim(step, "0123456789") == "":
			name.WriteString("[" + step + "]")
		case i > 0:
			name.WriteString("." + step)
		default:
			name.WriteString(step)
		}
	}
	return name.String()
}
