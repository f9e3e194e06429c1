package fix

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// reach lists the values that a change is allowed to alter. A trial rejects the change if any other value differs.
type reach struct {
	// names may change in the component that the finding is about, on the minors where it holds.
	names []string
	// renamed may change on any minor, as each has its value under another name afterwards.
	renamed []string
	// kept are the names that the change is about, and that must not change.
	kept []string
	// adds lets that component gain other values too, as when the change makes it read a new file.
	adds bool
	// everything lets any value of any component change, as when the change repairs a line that was being ignored.
	everything bool
}

func (r *reach) allow(names ...string) { r.names = append(r.names, names...) }

func (r *reach) keep(name string) { r.kept = append(r.kept, name) }

// mayChange allows a change to the setting at an origin.
func (p *planner) mayChange(o setting.Origin) {
	gate := effective.GatesField + "." + o.Key.String()
	switch {
	case o.Words == nil:
		p.change.reach.allow(effective.ValueName(o.Name), gate)
	case use(o.Words).name() == gatesFlag && isPart(o):
		p.change.reach.allow(gate)
	default:
		p.mayChangeFlag(use(o.Words).name())
	}
}

func (p *planner) mayChangeFlag(name string) {
	p.change.reach.allow("--" + name)
	if name == gatesFlag {
		p.change.reach.allow(effective.GatesField)
	}
	for _, era := range p.FlagHistory(name) {
		if era.Fact.Field != "" && !slices.Contains(p.change.reach.names, era.Fact.Field) {
			p.change.reach.allow(era.Fact.Field)
		}
	}
}

// difference is a value that a component has only before, or only after, the changes of a trial.
type difference struct {
	launch
	name   string
	gained bool
}

// explains reports whether a difference is one that the change is meant to make. Unless anyMinor is set, that holds
// only on the minors where its finding does.
func (c *Change) explains(d difference, anyMinor bool) bool {
	own := d.Component == c.Finding.Component
	switch r := c.reach; {
	case own && covers(r.renamed, d.name):
		return true
	case !anyMinor && !slices.Contains(c.Finding.Minors, d.minor), covers(r.kept, d.name):
		return false
	default:
		return r.everything || own && (covers(r.names, d.name) || r.adds && d.gained)
	}
}

// covers reports whether a dotted name equals one of the names, or is a parent or a child of one.
func covers(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool {
		return strings.HasPrefix(name+".", other+".") || strings.HasPrefix(other, name+".")
	})
}
