package eval

import (
	"hash/fnv"

	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// A variant changes one or two inputs, so most of a job's variables come out as in the baseline. They are not computed again.

// Trace is the inputs and questions that a computation has consulted, as a Bloom filter. It may hold others too.
type Trace struct {
	bits [16]uint64
	// local says that it also rests on something that its slot does not tell, such as the turn of a loop.
	local bool
}

func (t *Trace) add(key string) {
	sum := fnv.New32a()
	sum.Write([]byte(key))
	bit := sum.Sum32() % uint32(64*len(t.bits))
	t.bits[bit/64] |= 1 << (bit % 64)
}

func (t *Trace) include(other *Trace) {
	t.local = t.local || other.local
	for i := range t.bits {
		t.bits[i] |= other.bits[i]
	}
}

func (t *Trace) meets(other *Trace) bool {
	for i := range t.bits {
		if t.bits[i]&other.bits[i] != 0 {
			return true
		}
	}
	return false
}

// consult notes that the run's result depends on an input or a question.
func (r *Run) consult(key string) {
	r.consulted[key] = true
	r.trace.add(key)
}

// Traced runs do, and returns what it has consulted. Whoever uses its result again must pass that to [Run.DependOn].
func (r *Run) Traced(do func()) *Trace {
	outer := r.trace
	r.trace = Trace{}
	do()
	own := r.trace
	r.trace.include(&outer)
	return &own
}

// TracedWhole is Traced for a computation that has all the loops within it on whose turns it depends.
func (r *Run) TracedWhole(do func()) *Trace {
	local := r.trace.local
	trace := r.Traced(do)
	trace.local, r.trace.local = false, local
	return trace
}

// DependOn notes that the current computation uses the result of an earlier one. With nil, it holds only here and now.
func (r *Run) DependOn(trace *Trace) {
	if trace == nil {
		r.trace.local = true
	} else {
		r.trace.include(trace)
	}
}

// Slot is a variable at one place of a job. It is the same in each of the job's runs.
type Slot struct {
	Place int
	Name  string
}

// kept is a value that the baseline has computed, with what it did to the run.
type kept struct {
	value  Value
	trace  *Trace
	pins   int
	doubts []template.Branch
}

// Reuse computes a variable, or takes the baseline's value if this variant changes nothing that it rests on.
func (r *Run) Reuse(slot Slot, compute func() Value) (v Value, trace *Trace) {
	if r.baseline != nil {
		if k, found := r.baseline.kept[slot]; found && !k.trace.meets(&r.world.changed) {
			r.trace.include(k.trace)
			r.pins += k.pins
			for _, doubt := range k.doubts {
				r.noteDoubt(doubt)
			}
			return r.Copy(k.value), k.trace
		}
	}
	pins, doubts, forks, reads := r.pins, len(r.doubts), len(r.missed)+len(r.offered), len(r.reads)
	r.variables++
	trace = r.Traced(func() { v = compute() })
	r.variables--
	shelf := r.kept
	if r.baseline != nil && !trace.meets(&r.world.changed) && len(r.missed)+len(r.offered) == forks && len(r.reads) == reads {
		// The baseline would have had the same, had it come this far.
		shelf = r.baseline.kept
	}
	if shelf != nil && !trace.local && v.Kind != Function && (v.Kind != Map || v.Map.supply == nil) {
		// A list or a map may be changed by the template that gets it.
		shelf[slot] = kept{r.Copy(v), trace, r.pins - pins, r.doubts[doubts:len(r.doubts):len(r.doubts)]}
	}
	return v, trace
}
