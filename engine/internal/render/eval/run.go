package eval

import (
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// The limits on one run of a job.
const (
	// MaxSteps bounds the operations. Handling text costs a step for every few bytes.
	MaxSteps = 1_000_000
	// MaxDepth bounds the nesting of syntax, calls, includes and values.
	MaxDepth = 200
	// MaxOutput bounds the bytes of any one text.
	MaxOutput = source.MaxFileSize

	bytesPerStep      = 32
	bytesPerParseStep = 8
	// A chain such as a + b + c is flat in the source, but deep as a tree.
	maxFrames = 5000
)

// Language is what the evaluator needs to know about a language.
type Language struct {
	// EmptyIsFalse says that zero and empty values count as false, as in Python.
	// Otherwise only false and null do.
	EmptyIsFalse bool
	// Format prints null, a Boolean, a list or a map.
	Format func(r *Run, v Value) source.Text
	// Null, if set, is how a condition spells null.
	Null string
	// IsVersion, if set, reports whether an input is the Kubernetes version, and so is bound to the target.
	IsVersion func(name string, v Value) bool
}

// Jump is a pending break, continue or return.
type Jump uint8

// The jumps.
const (
	NoJump Jump = iota
	Continue
	Break
	Return
)

// Run is one evaluation of a job. It is not safe for concurrent use.
type Run struct {
	// Language may be changed while a file of another language is evaluated.
	Language *Language
	// Jump stops every [Block] until a loop or a call clears it.
	Jump Jump

	world *world
	out   *source.Builder
	steps int
	// depth counts the calls of Enter that are under way, and frames those of Eval.
	depth, frames int
	// pins counts the times that the version was read or a condition on inputs was decided.
	pins int
	// perhaps counts the operands under way that are evaluated only if an unknown one allows it.
	perhaps int
	// at is the latest place that was entered, for reporting a limit.
	at source.Span

	// baseline is the job's first run, in a variant. That run has kept its variables, and trace is that of the current one.
	baseline *Run
	kept     map[Slot]kept
	trace    Trace
	// variables counts those that are being computed.
	variables int

	consulted map[string]bool
	once      map[source.Span]Value
	reads     []string
	wasRead   map[string]bool
	outputs   []template.Output
	unchecked []unchecked
	hazards   []template.Hazard
	// doubts are the branches taken on a guess; within, what [Run.Supposing] says of the current step.
	doubts, within []template.Branch
	taken          map[arm]bool
	missed         []proposal
	offered        []*Alternatives
	// seeks reports whether a way to reach an arm is still of use.
	seeks     func(arm) bool
	abandoned bool
	// enclosing are the decisions that led to the current step.
	enclosing []decision
	// wants are the assumptions that would have kept the run from [Run.Refuse].
	wants   []binding
	refused bool
}

// stop unwinds a run. Passing an error up through every operation of four
// languages would bury them, and no caller could do anything about it.
type stop struct{ limit *source.Error }

// Abandon ends a run that the project itself refuses, as with Puppet's fail().
// The values that lead here are not explored further.
func (r *Run) Abandon() { panic(stop{}) }

func (r *Run) exceed(what string, limit int) {
	panic(stop{&source.Error{Span: r.at, Message: fmt.Sprintf("the template needs more than %d %s", limit, what), Limit: true}})
}

// Spend counts steps. An operation that takes more than constant time calls it first.
func (r *Run) Spend(steps int) {
	if steps < 0 || steps > MaxSteps-r.steps {
		r.exceed("steps", MaxSteps)
	}
	r.steps += steps
}

// Reserve accounts for a text of the given size that is about to be built.
func (r *Run) Reserve(bytes int) {
	if bytes < 0 || bytes > MaxOutput {
		r.exceed("bytes of output", MaxOutput)
	}
	r.Spend(1 + bytes/bytesPerStep)
}

// Enter counts one level of nesting, until the returned function is called.
func (r *Run) Enter(at source.Span) (leave func()) {
	r.at = at.Or(r.at)
	r.Spend(1)
	if r.depth++; r.depth > MaxDepth {
		r.exceed("levels of nesting", MaxDepth)
	}
	return r.leave
}

func (r *Run) leave() { r.depth-- }

// Eval evaluates a node. A nil node is null.
func (r *Run) Eval(n Node, s *Scope) Value {
	if n == nil {
		return Value{}
	}
	r.Spend(1)
	if r.frames++; r.frames > maxFrames {
		r.exceed("operations within each other", maxFrames)
	}
	v := n.Eval(r, s)
	r.frames--
	return v
}

// Format returns the text that a value prints as.
func (r *Run) Format(v Value) source.Text {
	if v.Kind == Null || v.Kind == Bool || v.Kind >= List {
		defer r.Enter(v.Span())()
		return r.Language.Format(r, v)
	}
	if v.Kind == Unknown && v.like == Int {
		return source.NumberHole(v.Text)
	}
	if v.Kind == String && v.Text.Len() == 0 {
		return r.blank(v)
	}
	return v.Text
}

// Append adds text to a builder, within the limits.
func (r *Run) Append(b *source.Builder, text source.Text) {
	if b.Len()+text.Len() > MaxOutput {
		r.exceed("bytes of output", MaxOutput)
	}
	r.Reserve(text.Len())
	r.Spend(text.Pieces())
	b.Write(text)
}

// Write adds to the text that is being captured.
func (r *Run) Write(text source.Text) { r.Append(r.out, text) }

// Written returns the length of the text that is being captured.
func (r *Run) Written() int { return r.out.Len() }

// Capture returns what render writes.
func (r *Run) Capture(render func()) source.Text {
	outer := r.out
	r.out = &source.Builder{}
	render()
	text := r.out.Text()
	r.out = outer
	return text
}

// Once computes the value of a stretch of a file, such as an imported module, once in a run.
func (r *Run) Once(at source.Span, compute func() Value) Value {
	v, done := r.once[at]
	if !done {
		v = compute()
		r.once[at] = v
	}
	return v
}

// Read records that the job uses a file's values or text.
func (r *Run) Read(path string) {
	if !r.wasRead[path] {
		r.reads, r.wasRead[path] = append(r.reads, path), true
	}
}

// ReadAt is Read for the file of a span, if it has one.
func (r *Run) ReadAt(at source.Span) {
	if !at.IsZero() {
		r.Read(at.File.Path)
	}
}

// Reads returns the files that the job has used so far.
func (r *Run) Reads() []string { return r.reads }

// Emit hands over a file that the job produces. It fills in Branches, Hazards and Reads.
func (r *Run) Emit(output template.Output) {
	r.Reserve(output.Text.Len())
	output.Branches = slices.Clone(r.within)
	for _, d := range r.enclosing {
		if doubt := r.doubt(d); len(doubt) > 0 {
			output.Branches = append(output.Branches, template.Branch{Condition: doubt})
		}
	}
	output.Branches = append(output.Branches, r.doubts...)
	output.Hazards, r.hazards = r.hazards, nil
	output.Reads = slices.Clone(r.reads)
	r.outputs = append(r.outputs, output)
}

// Warn notes a hazard in the file that is emitted next.
func (r *Run) Warn(hazard template.Hazard) { r.hazards = append(r.hazards, hazard) }
