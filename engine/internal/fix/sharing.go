package fix

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/fragment"
	"github.com/kubevet/kubevet/engine/internal/mention"
	"github.com/kubevet/kubevet/engine/internal/source"
)

// findSharers lists the command lines, the component's own among them, that hold the edited text, or name its file.
func (p *planner) findSharers() []*reader {
	var found []*reader
	var last *source.File
	for _, splice := range p.change.Splices {
		if splice.Span.File == last {
			continue
		}
		last = splice.Span.File
		for _, other := range p.survey.takers[last] {
			if p.editsArgs(other) || slices.ContainsFunc(other.named, func(file *fragment.File) bool { return p.edits(file.Text) }) {
				found = append(found, other)
			}
		}
	}
	// Components are observed in no fixed order.
	slices.SortStableFunc(found, compareReaders)
	return found
}

func (p *planner) editsArgs(r *reader) bool {
	return slices.ContainsFunc(r.Args, func(arg fragment.Arg) bool { return p.edits(arg.Text) })
}

func compareReaders(a, b *reader) int {
	return cmp.Or(cmp.Compare(a.From.Path, b.From.Path), cmp.Compare(a.Component, b.Component), a.Anchor.Start-b.Anchor.Start)
}

// sharingRisk requires that each component that is given the edited text has the same fault.
func (p *planner) sharingRisk() error {
	if p.Name == catalog.Kubeadm {
		// It is meant to change what kubeadm gives to the others.
		return nil
	}
	for _, other := range p.sharers() {
		switch {
		case other.Dormant:
		case other.Component != p.Name && !slices.Contains(p.change.Finding.Fellows, other.Component):
			return fmt.Errorf("the %s of %s is given the same text", other.Component, other.From.Path)
		case other.doubt != "":
			return fmt.Errorf("the %s of %s is given the same text, and %s", other.Component, other.From.Path, other.doubt)
		}
	}
	return nil
}

// startsSharing counts the places that start a component with the edited text. It is at least one.
func (p *planner) startsSharing() int {
	type start struct {
		anchor    source.Span
		component catalog.Component
	}
	starts := map[start]bool{}
	for _, other := range p.sharers() {
		if p.editsArgs(other) {
			starts[start{other.Anchor, other.Component}] = true
		}
	}
	return max(1, len(starts))
}

// aliasRisk requires that no YAML alias takes the edited text to anything but those components.
func (p *planner) aliasRisk() error {
	for _, place := range p.places() {
		if aliases := mention.Aliases(place); len(aliases) >= p.startsSharing() {
			return fmt.Errorf("the alias at %s repeats the same text", at(aliases[len(aliases)-1]))
		}
	}
	return nil
}
