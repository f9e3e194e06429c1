package unread

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
)

// sign is a key that shows what a file sets.
type sign struct {
	at source.Span
	// what is set, and in which form.
	what, form string
}

// lists bounds the launches of one file.
var lists = &frontend.Limit{Max: 1000, Reason: "it has more than %d lists of flags or gates"}

// isWanted reports whether no other front end can have read what lies at a place.
func (s *search) isWanted(p place) bool { return !s.onlyNamed || p.form != nil && p.form.name != "" }

// note keeps the first sign of a sort.
func (s *search) note(first *sign, key source.Text, p place, holds content) {
	if first.at.IsZero() && s.isWanted(p) {
		*first = sign{key.Span(), describe(p.component, holds), p.formName()}
	}
}

func describe(component catalog.Component, holds content) string {
	what := map[content]string{anything: "settings", flags: "flags", gates: "feature gates"}[holds]
	return what + " for " + cmp.Or(string(component), "a component")
}

func (p place) formName() string {
	switch {
	case p.form != nil && p.form.name != "" && p.language != nil && p.form.within != p.language.Name:
		return p.form.name + ", written in " + p.language.Name
	case p.form != nil && p.form.name != "":
		return p.form.name
	case p.language != nil:
		return p.language.Name
	case p.object.kind != "" && p.object.depth == 0:
		return "an object of the kind " + p.object.kind
	}
	return "another program's YAML"
}

// launch adds what a list says of a component.
func (s *search) launch(key source.Text, l list, p place) {
	if !s.isWanted(p) || !s.Spend(lists, 1, key.Span()) {
		return
	}
	s.launches++
	node := &model.Node{Version: p.version}
	launch := &model.Launch{
		Component: p.component, From: s.file, Files: []*model.File{s.file}, Anchor: key.Span(), Args: l.args, Config: l.config, Spelling: l.spelling, Version: p.version,
		Extent: model.Part, Why: "kubevet reads only the literal lists in " + p.formName(),
		Traits: model.Traits{AddsDashes: l.spelling != nil, ConfigPlace: "the configuration of " + string(p.component)},
		// A program that only has the component's short name may have been built from any release of it, unless its values
		// state one. Any other program's YAML may hold lists that it chooses among by the version.
		Conditional: p.conditional || p.byAlias && (!p.inValues || p.version.Len() == 0) || p.language == nil && p.form == nil && !p.inValues,
	}
	if !p.component.Descriptor().IsDaemon() {
		// The front end of the distribution plans its components.
		s.Set.Launches = append(s.Set.Launches, launch)
		return
	}
	launch.Node = node
	s.Set.Plans = append(s.Set.Plans, &model.Plan{
		// Another program's document most often describes another cluster than the one that it is applied to.
		Node: node, From: s.file, OwnVersion: p.language == nil || p.form != nil && p.form.name != "",
		Launches: func(catalog.Minor, model.Folders) []*model.Launch { return []*model.Launch{new(*launch)} },
	})
}

// finish gives the file of the tree its one warning, unless no machine runs from it, and reports whether any names are checked.
func (s *search) finish() bool {
	first := cmp.Or(s.list, s.setting)
	if !first.at.IsZero() && signs.SampleKind(s.file.Path) == "" && !slices.ContainsFunc(s.Set.Unevaluated, func(note source.Note) bool { return note.Span.File == first.at.File }) {
		reason := fmt.Sprintf("it has %s in %s, which kubevet does not read", first.what, first.form)
		if s.launches > 0 {
			reason += ". Only the flags and gates that it spells out were checked"
		}
		s.Unevaluated(first.at, reason)
	}
	return s.launches > 0
}
