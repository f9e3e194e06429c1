package fix

import (
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/present/wording"
	"github.com/kubevet/kubevet/rules"
)

// trial tries changes on a state, to find those that do harm.
type trial struct {
	base *State
	// anyMinor lets a change alter its setting on the minors where its finding does not hold.
	anyMinor bool
	// tolerates, if set, lets a new error pass.
	tolerates func(judge.Finding) bool
}

// verdict is the outcome of a trial. A change that is in neither list has to wait for another.
type verdict struct {
	kept    []*Change
	refused map[*Change]error
	// next is the state with the kept changes.
	next *State
	// tolerated are the kinds of new error that it has.
	tolerated []judge.Kind
}

// harm is something that the changes should not have done.
type harm struct {
	reason   error
	suspects []*Change
}

// run tries as many of the changes as can be made together. Where several may be
// to blame for a harm, it tries again with half of them.
func (t trial) run(changes []*Change) (verdict, error) {
	v := verdict{kept: together(changes), refused: map[*Change]error{}}
	for len(v.kept) > 0 {
		next, err := t.base.with(v.kept)
		if err != nil {
			return v, err
		}
		line := lineUp(v.kept)
		harms, tolerated := t.newErrors(next, line)
		if len(harms) == 0 {
			// A file that no longer parses loses all its values, and blames every change.
			harms = t.otherValues(next, line)
		}
		if len(harms) == 0 {
			v.next, v.tolerated = next, tolerated
			return v, nil
		}
		v.drop(harms)
	}
	v.next = t.base
	return v, nil
}

// together picks changes that do not touch. Those that may change anything go
// first and by themselves, since they would excuse the others.
func together(changes []*Change) []*Change {
	wide := slices.ContainsFunc(changes, func(c *Change) bool { return c.reach.everything })
	var batch edit.Batch
	return slices.DeleteFunc(slices.Clone(changes), func(c *Change) bool { return c.reach.everything != wide || !batch.Add(c.Splices) })
}

func (v *verdict) drop(harms []harm) {
	dropped := map[*Change]bool{}
	for _, h := range harms {
		if slices.ContainsFunc(h.suspects, func(c *Change) bool { return dropped[c] }) {
			continue
		}
		if len(h.suspects) == 1 {
			v.refused[h.suspects[0]] = h.reason
		}
		for _, change := range h.suspects[len(h.suspects)/2:] {
			dropped[change] = true
		}
	}
	v.kept = slices.DeleteFunc(v.kept, func(c *Change) bool { return dropped[c] })
}

// lineup finds the changes that bear on some files.
type lineup struct {
	all    []*Change
	byPath map[string][]*Change
}

func lineUp(changes []*Change) lineup {
	l := lineup{all: changes, byPath: map[string][]*Change{}}
	for _, change := range changes {
		paths := pathsOf(change.Finding.Subject)
		for _, splice := range change.Splices {
			paths = append(paths, splice.Span.File.Path)
		}
		slices.Sort(paths)
		for _, path := range slices.Compact(paths) {
			l.byPath[path] = append(l.byPath[path], change)
		}
	}
	return l
}

// near returns all the changes if none is known to bear on the files.
func (l lineup) near(paths ...string) []*Change {
	var found []*Change
	seen := map[*Change]bool{}
	for _, path := range paths {
		for _, change := range l.byPath[path] {
			if !seen[change] {
				found, seen[change] = append(found, change), true
			}
		}
	}
	if found == nil {
		return l.all
	}
	return found
}

// isGrave reports whether a finding is an error, or says that a file could not be read.
func isGrave(f judge.Finding) bool {
	return f.Level() == rules.Error || f.Rule == judge.SyntaxError || f.Rule == judge.UncheckedFile
}

// newErrors finds the errors that are left beyond those that no change was meant to mend.
func (t trial) newErrors(next *State, line lineup) (harms []harm, tolerated []judge.Kind) {
	type fault struct {
		judge.Kind
		span source.Span
	}
	mended := map[fault]bool{}
	for _, change := range line.all {
		mended[fault{change.Finding.Kind(), change.Finding.Span}] = true
	}
	room := map[judge.Kind]int{}
	for _, f := range t.base.Findings {
		if isGrave(f) && !mended[fault{f.Kind(), f.Span}] {
			room[f.Kind()]++
		}
	}
	for _, f := range next.Findings {
		kind := f.Kind()
		if !isGrave(f) {
			continue
		}
		switch room[kind]--; {
		case room[kind] >= 0:
		case t.tolerates != nil && t.tolerates(f):
			tolerated = append(tolerated, kind)
		case f.Rule == judge.SyntaxError || f.Rule == judge.UncheckedFile:
			harms = append(harms, harm{fmt.Errorf("%s would no longer parse", kind.Path), line.near(kind.Path)})
		default:
			harms = append(harms, harm{fmt.Errorf("it would bring an error of %s: %s", f.Rule, wording.Message(f)), line.near(kind.Path)})
		}
	}
	return harms, tolerated
}

// otherValues finds the differences that no change was meant to make.
func (t trial) otherValues(next *State, line lineup) []harm {
	var harms []harm
	nearby := map[launch][]*Change{}
	for _, d := range next.differences(t.base.Survey) {
		if nearby[d.launch] == nil {
			seen := next.launches[d.launch]
			if seen == nil {
				seen = t.base.launches[d.launch]
			}
			nearby[d.launch] = line.near(slices.Sorted(slices.Values(seen.paths))...)
		}
		suspects := nearby[d.launch]
		if slices.ContainsFunc(suspects, func(c *Change) bool { return c.explains(d, t.anyMinor) }) {
			continue
		}
		if about := slices.DeleteFunc(slices.Clone(suspects), func(c *Change) bool { return !covers(c.reach.names, d.name) }); len(about) > 0 {
			suspects = about
		}
		harms = append(harms, harm{fmt.Errorf("it would change %s for the %s of %s, on %s", d.name, d.Component, d.Path, d.minor), suspects})
	}
	return harms
}

// Harmless picks the changes that bring no error to a state, and alter no value
// on the minors where their findings do not hold. They need not fit together.
func (s *State) Harmless(changes []*Change) ([]*Change, error) {
	var harmless []*Change
	for changes = slices.Clone(changes); len(changes) > 0; {
		v, err := trial{base: s}.run(changes)
		if err != nil {
			return nil, err
		}
		harmless = append(harmless, v.kept...)
		judged := map[*Change]bool{}
		for _, change := range v.kept {
			judged[change] = true
		}
		changes = slices.DeleteFunc(changes, func(c *Change) bool { return judged[c] || v.refused[c] != nil })
	}
	return harmless, nil
}
