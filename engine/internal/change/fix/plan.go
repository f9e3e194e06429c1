// Package fix turns the edits that rules ask for into changes to files, and
// keeps only those that a second check shows to do no harm.
package fix

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// The errors of this package complete "not fixed, because ...".
var (
	errNotWritten = errors.New("no file in the tree holds the setting")
	errOutside    = errors.New("it is written in a file outside the tree")
	errCode       = errors.New("kubevet does not know the file's language well enough to edit it")
	errNoChange   = errors.New("the edit would change nothing")
)

// Change is the splices that mend one finding.
type Change struct {
	Finding judge.Finding
	// Splices are in order of path and position.
	Splices []edit.Splice
	// receivers are the files that a value moves to.
	receivers []string
	reach     reach
	risk      func() error
	// unseen says that the component gets a value that no check has seen.
	unseen bool
}

// NeedsTrial reports whether only a trial can tell if the change does harm: it gives the component
// a new value, or takes one of the errors along to another file.
func (c *Change) NeedsTrial(errorsIn map[*source.File][]source.Span) bool {
	return c.unseen || len(c.receivers) > 0 && slices.ContainsFunc(c.Splices, func(splice edit.Splice) bool {
		return slices.ContainsFunc(errorsIn[splice.Span.File], splice.Span.Overlaps)
	})
}

// Plan works out the change that a finding's fix asks for. It does not try it.
func (s *Survey) Plan(finding judge.Finding) (*Change, error) {
	p := &planner{Component: finding.Subject, survey: s, change: &Change{Finding: finding}}
	for _, e := range finding.Fix.Edits {
		if from := p.Launch.From; from.Format == model.Code && from.Path == finding.Span.File.Path && e.Op != rules.OpRename {
			return nil, errCode
		}
		if err := p.edit(e); err != nil {
			return nil, err
		}
	}
	if err := p.flush(); err != nil {
		return nil, err
	}
	splices, err := edit.Tidy(p.change.Splices)
	switch {
	case err != nil:
		return nil, err
	case len(splices) == 0:
		return nil, errNoChange
	case slices.ContainsFunc(splices, func(splice edit.Splice) bool { return !s.holds(splice.Span.File) }):
		return nil, errOutside
	}
	p.change.Splices = splices
	if p.touchesSteps() {
		return nil, errSteps
	}
	if slices.ContainsFunc(splices, breaksEscapes) {
		return nil, errEscapes
	}
	if err := p.keepComments(); err != nil {
		return nil, err
	}
	p.sharers, p.change.risk = sync.OnceValue(p.findSharers), sync.OnceValue(p.assess)
	p.change.unseen = p.change.unseen || p.change.reach.adds || p.change.reach.everything && p.Name != catalog.Kubeadm
	return p.change, nil
}

// planner works out one change, on the settings of one component.
type planner struct {
	*effective.Component
	survey *Survey
	change *Change
	// additions are made last, so that two below one new key share it.
	additions []*addition
	effects
	sharers func() []sharer
}

// effects is what the edits do beside changing text, for [planner.assess].
type effects struct {
	// risk is the first that showed while the edits were worked out.
	risk error
	// idle holds a test for each edit that can be shown to alter nothing on a minor.
	idle []func(*effective.Component) bool
	// moves says that a value goes to another place, and spreads that the change is right only if all its places reach the same nodes.
	moves, spreads bool
	// movedFlags are added, removed or renamed. movedKeys are the keys of documents that go, and those of lists that lose an item.
	movedFlags, movedKeys []string
	addsFlag, migrates    bool
	// removedGates holds the value of each that the component could be given the opposite of.
	removedGates map[string]bool
}

func (p *planner) edit(e rules.Edit) error {
	path := e.Setting.Path
	if len(path) < 2 || path[0] == effective.Documents && len(path) < 3 {
		return errNotWritten
	}
	given := p.Root.Get(path...)
	if given != nil && (given.Generated || !given.Written()) {
		given = nil
	}
	// What a tool such as kubeadm is told decides what it gives to the others.
	p.change.reach.everything = p.change.reach.everything || p.Name.Descriptor().Role == catalog.Tool
	switch {
	case given == nil && e.Op == rules.OpSet:
		return p.add(path, e.Value)
	case given == nil:
		return errNotWritten
	case p.isVariable(given.Origin):
		return p.editVariable(given.Origin, e)
	case path[0] == effective.Facts && given.Key.Len() == 0 && given.Words == nil && given.Parent == nil:
		return p.editText(given, e)
	}
	switch e.Op {
	case rules.OpRemove:
		known := len(p.change.reach.names)
		err := p.remove(path, given)
		if names := p.change.reach.names; len(names) > known {
			p.idleIf(func(c *effective.Component) bool { return hasAnyway(c, names) })
		}
		return err
	case rules.OpRename:
		if err := checkSpelling(given, e.To); err != nil {
			return err
		}
		return p.rename(given.Origin, e.To)
	case rules.OpMove:
		p.moves, p.spreads = true, true
		return p.move(path, given, settingPath(e.To))
	default:
		return p.set(given.Origin, e.Value)
	}
}

// editText edits the characters that a fact is about, such as a line that systemd drops.
func (p *planner) editText(fact *setting.Setting, e rules.Edit) error {
	p.change.reach.everything = true
	text, isText := e.Value.(string)
	if e.Op != rules.OpRemove && !isText {
		return edit.ErrLayout
	}
	return p.take(edit.Replace(fact.Value.Span(), fact.Get("value").String(), text))
}

func (p *planner) take(splices []edit.Splice, err error) error {
	p.change.Splices = append(p.change.Splices, splices...)
	return err
}

// onEntry edits the YAML entry that has a key.
func (p *planner) onEntry(key source.Text, do func(edit.Entry) ([]edit.Splice, error)) error {
	entry, ok := edit.EntryOf(key)
	if !ok {
		return edit.ErrNotLiteral
	}
	return p.take(do(entry))
}

func settingPath(name string) []string {
	if flag, ok := strings.CutPrefix(name, "--"); ok {
		return []string{effective.Flags, flag}
	}
	return strings.Split(name, ".")
}
