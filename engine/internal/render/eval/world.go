package eval

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// shared is what all the runs of an exploration have in common.
type shared struct {
	target catalog.Minor
	// premises are the guesses without which the project refuses to run. They overrule its values.
	premises map[string]binding
	// inUse holds the inputs that the baseline consults, once it has run.
	inUse map[string]bool
	// usesTarget says that a run has asked for the version.
	usesTarget bool
	// inVariables holds the forks that lie in the definitions of variables.
	inVariables map[source.Span]bool
	parsed      map[parsing]parsed
}

// world holds the assumptions of the baseline or of one variant.
type world struct {
	*shared
	forced  map[string]binding
	guesses map[string]binding
	// inherited are the baseline's guesses.
	inherited map[string]binding
	// changed holds the keys that are forced or guessed.
	changed Trace
}

func newWorld(target catalog.Minor) *world {
	return &world{
		shared:  &shared{target: target, premises: map[string]binding{}, inUse: map[string]bool{}, parsed: map[parsing]parsed{}, inVariables: map[source.Span]bool{}},
		guesses: map[string]binding{},
	}
}

// with returns the world of a variant.
func (w *world) with(bindings []binding) *world {
	variant := &world{shared: w.shared, forced: map[string]binding{}, guesses: map[string]binding{}, inherited: w.guesses}
	for _, b := range bindings {
		variant.forced[b.key] = b
		variant.changed.add(b.key)
	}
	return variant
}

func (w *world) guess(key string) (binding, bool) {
	if _, forced := w.forced[key]; forced {
		return binding{}, false
	}
	b, ok := w.guesses[key]
	if !ok {
		b, ok = w.inherited[key]
	}
	return b, ok
}

func (w *world) assume(bindings []binding) {
	for _, b := range bindings {
		w.guesses[b.key] = b
		w.changed.add(b.key)
	}
}
