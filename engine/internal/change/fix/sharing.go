package fix

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/present/wording"
)

// sharer is a command line that holds the edited text, or names its file.
type sharer struct {
	*reader
	inArgs bool
}

// findSharers lists the change's sharers in a fixed order. The component's own command line is among them.
func (p *planner) findSharers() []sharer {
	var found []sharer
	seen := map[sharer]bool{}
	for _, splice := range p.change.Splices {
		for _, layer := range p.survey.usedSpansOf(splice.Span.File) {
			for other := range layer.overlapping(splice.Span) {
				if !seen[other] {
					found, seen[other] = append(found, other), true
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b sharer) int { return compareReaders(a.reader, b.reader) })
	return found
}

// usedSpans are the parts of one file that command lines use, in order of their starts.
type usedSpans []usedSpan

type usedSpan struct {
	source.Span
	sharer
	// maxEnd is the furthest end of this span and those before it.
	maxEnd int
}

// usedSpansOf returns two lists for a file: the spans that are words of command lines, and those that are files named
// by command lines.
func (s *Survey) usedSpansOf(file *source.File) [2]usedSpans {
	return s.uses.Get(file, func() [2]usedSpans {
		var words, files usedSpans
		for _, r := range s.takers[file] {
			for _, arg := range r.Args {
				words.add(file, arg.Text, sharer{r, true})
			}
			for _, named := range r.named {
				files.add(file, named.Text, sharer{r, false})
			}
		}
		return [2]usedSpans{words.sorted(), files.sorted()}
	})
}

func (s *usedSpans) add(file *source.File, text source.Text, user sharer) {
	for span := range text.Sources {
		if span.File == file {
			*s = append(*s, usedSpan{Span: span, sharer: user})
		}
	}
}

func (s usedSpans) sorted() usedSpans {
	slices.SortFunc(s, func(a, b usedSpan) int { return a.Start - b.Start })
	maxEnd := 0
	for i := range s {
		maxEnd = max(maxEnd, s[i].End)
		s[i].maxEnd = maxEnd
	}
	return s
}

func (s usedSpans) overlapping(span source.Span) iter.Seq[sharer] {
	return func(yield func(sharer) bool) {
		for i := sort.Search(len(s), func(i int) bool { return s[i].maxEnd >= span.Start }); i < len(s) && s[i].Start <= span.End; i++ {
			if s[i].Overlaps(span) && !yield(s[i].sharer) {
				return
			}
		}
	}
}

func compareReaders(a, b *reader) int {
	return cmp.Or(cmp.Compare(a.From.Path, b.From.Path), cmp.Compare(a.Component, b.Component), a.Anchor.Start-b.Anchor.Start)
}

// sharingRisk returns an error unless each component that is given the edited text has the same fault.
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
		case other.doubt.Kind != model.NoDoubt:
			return fmt.Errorf("the %s of %s is given the same text, and %s", other.Component, other.From.Path, wording.Doubt(other.doubt))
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
		if other.inArgs {
			starts[start{other.Anchor, other.Component}] = true
		}
	}
	return max(1, len(starts))
}

// aliasRisk returns an error if YAML aliases repeat the edited text in more places than the components that share it
// account for.
func (p *planner) aliasRisk() error {
	for _, place := range p.places() {
		if aliases := p.survey.mentions.Aliases(place); len(aliases) >= p.startsSharing() {
			return fmt.Errorf("the alias at %s repeats the same text", at(aliases[len(aliases)-1]))
		}
	}
	return nil
}
