package terraform

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// taken is what the outputs of a block are made from, and what stands more than once in one of them.
type taken struct{ once, twice marks }

// noteTaken records an output of the block that has a symbol.
func (p *project) noteTaken(own string, text source.Text) {
	if p.taken[own].once == nil {
		p.taken[own] = taken{marks{}, marks{}}
	}
	earlier := marks{}
	for span := range text.Sources {
		if !isHCL(span.File.Path) {
			continue
		}
		if earlier.hasSomeOf(span) {
			p.taken[own].twice.addSpan(span)
		}
		earlier.addSpan(span)
		p.taken[own].once.addSpan(span)
	}
}

// OtherUse implements [template.Tracer]. It follows the references to the expression that a place lies in, up to the blocks that
// take it. Each must have the place in a component's text, once.
func (p *project) OtherUse(place source.Span) source.Span {
	var queue []string
	for _, d := range p.definitions[place.File] {
		if d.at.Overlaps(place) {
			queue = append(queue, d.symbol)
		}
	}
	for seen := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		own := queue[0]
		name, takes := p.takers[own]
		switch t := p.taken[own]; {
		case seen[own]:
		case !takes:
			seen[own], queue = true, append(queue, p.users[own]...)
		case !t.once.hasSomeOf(place) || t.twice.hasSomeOf(place):
			return name
		}
	}
	return source.Span{}
}
