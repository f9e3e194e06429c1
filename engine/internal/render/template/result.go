// Package template holds what the renderers give to the pipeline: projects, and their baselines and variants.
// It also has the helpers with which they read their files.
package template

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/model/step"
)

// Tree is the checked tree. It is safe for concurrent use.
type Tree interface {
	// Paths lists every file, in order.
	Paths() []string
	// Read returns a file, and the same one each time.
	Read(path string) (*source.File, error)
	// Relevant reports whether a file's start suggests that it is about a Kubernetes component.
	Relevant(path string) bool
	// Signs returns the filter of the front ends that will read what is rendered.
	Signs() *signs.Filter
}

// Vars are the user's values, which win over the repository's.
type Vars struct {
	// Files are YAML maps of names to values; later ones win.
	Files []*source.File
	// Values win over Files.
	Values map[string]string
}

// Project is a set of templates that share their values: an Ansible
// repository, a Salt tree, some Puppet modules, or one stray template.
type Project interface {
	// Dir is the project's folder.
	Dir() string
	// Owns reports whether a file is the project's to evaluate, so that it must
	// not be read as plain configuration.
	Owns(path string) bool
	// Clusters returns the sets of values that the templates are used with. They are rendered in this order, one at a time.
	Clusters() []Cluster
}

// Sharer is a project that evaluates only some stretches of files that it does not own. The rest of such a file is read as plain configuration.
type Sharer interface {
	Evaluates(path string) []source.Span
}

// Evaluated returns the stretches of a file that some projects evaluate without owning the file.
func Evaluated(path string, projects ...Project) (spans []source.Span) {
	for _, project := range projects {
		if sharer, shares := project.(Sharer); shares {
			spans = append(spans, sharer.Evaluates(path)...)
		}
	}
	return spans
}

// Tracer is a project that knows where its values go.
type Tracer interface {
	// OtherUse returns what takes the value at a place for something besides a component, or nowhere.
	OtherUse(place source.Span) source.Span
}

// ExtraFlags is the Name of an output that lists some of a component's flags, one a line.
const ExtraFlags = "extra-flags"

// Output is a file that a template produces.
type Output struct {
	// ID is the same for the same file in the baseline and in every variant.
	ID string
	// Template is the path of the file that produces it.
	Template string
	// Name is the base name once installed, as far as is known.
	Name string
	// Machine and Install give the install path, if a task, resource or state
	// says it. Outputs of one machine are joined.
	Machine, Install string
	// Component is the program that the text is for, if only its context says so.
	Component catalog.Component
	Text      source.Text
	// Embedded says that the text is only a part of what Template holds.
	Embedded bool
	// Added says that Text is only what a step adds to the file at Install, which is not in view.
	Added bool
	// Turn places it among the steps of its host.
	Turn Turn
	// Steps are the changes that it makes to other files, as a script does. OnlySteps says that it is no file itself,
	// and that Text only tells its steps from others. See [Rendering.AfterSteps].
	Steps     []step.Step
	OnlySteps bool
	// Branches are those that the text rests on, and that the values neither choose nor rule out.
	Branches []Branch
	// Hazards are places where the text is sound as rendered, but not for every value of a hole.
	Hazards []Hazard
	// Reads lists the other files whose values or text were used.
	Reads []string
}

// Hazard is a place where a template breaks its own syntax under a condition.
type Hazard struct {
	source.Note
	Condition model.Condition
}

// Branch is a stretch of a template that holds under a condition.
type Branch struct {
	Condition model.Condition
	// Span is the stretch, or nowhere if the whole output depends on the condition.
	Span source.Span
}

// Variant is what a project produces when one more branch is taken.
type Variant struct {
	Condition model.Condition
	// Outputs replace the baseline's outputs of the same ID, or add to them.
	Outputs []Output
	// Removed lists the IDs of the baseline's outputs that are not produced.
	Removed []string
	// Undecided says that the repository's values allow this variant as much as
	// the baseline, which had to guess. What holds in the baseline but not here
	// holds only if the Guess is right.
	Undecided bool
	Guess     model.Condition
	// OnlyTestsGuess says that the variant takes no branch with text of its own. It
	// shows which findings rest on the guess, and has none to add.
	OnlyTestsGuess bool
	// SetsOptional says that the variant only gives a value to an optional setting. Its
	// companions are optional too, and are given by variants of their own.
	SetsOptional bool
	// SureIn is a file of values that some host surely gets. A fault that lies wholly in it needs no condition.
	SureIn string
}

// Rendering is all that a project can produce for one target.
type Rendering struct {
	Baseline []Output
	Variants []Variant
	// Unchecked lists the relevant files that their own tool refuses, that are
	// past a limit, or that kubevet cannot evaluate.
	Unchecked []source.Error
	// UsesTarget says that a template asked for the Kubernetes version, and got the target.
	UsesTarget bool
}

// Add appends another rendering, of other templates.
func (r *Rendering) Add(other Rendering) {
	r.Baseline = append(r.Baseline, other.Baseline...)
	r.Variants = append(r.Variants, other.Variants...)
	r.Unchecked = append(r.Unchecked, other.Unchecked...)
	r.UsesTarget = r.UsesTarget || other.UsesTarget
}

// NoteChanges adds how some outputs differ from those of the baseline.
func (v *Variant) NoteChanges(baseline, outputs []Output) {
	old := make(map[string]Output, len(baseline))
	for _, output := range baseline {
		old[output.ID] = output
	}
	for _, output := range outputs {
		before, found := old[output.ID]
		delete(old, output.ID)
		if !found || before.Install != output.Install || before.Text.String() != output.Text.String() {
			v.Outputs = append(v.Outputs, output)
		}
	}
	for _, output := range baseline {
		if _, gone := old[output.ID]; gone {
			v.Removed = append(v.Removed, output.ID)
		}
	}
}
