package eval

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// origin says what a value that could have been different comes from.
type origin struct {
	// key names an input or an unknown value, as a condition would spell it.
	key string
	// computed says that the value is not that input, but depends on it.
	computed bool
	// guessed says that the value was unknown until a condition needed an answer.
	guessed bool
	// example is what to try when an undefined input has to be defined.
	example *Value
	// counts, on a length or a rearranged collection, holds if the original is not empty.
	counts *formula
}

// Input declares v to be the repository's value for something that its users
// may set: a role default, a class parameter, a pillar key. It returns v, or
// what the current variant puts in its place. The name is shown in conditions.
func (r *Run) Input(name string, v Value) Value {
	if r.Language.IsVersion != nil && r.Language.IsVersion(name, v) {
		return r.Version(v.Text)
	}
	r.consult(name)
	if b, ok := r.world.forced[name]; ok {
		return r.bound(b, v.Span(), false)
	}
	if b, ok := r.world.premises[name]; ok {
		return r.bound(b, v.Span(), true)
	}
	v.from, v.test = &origin{key: name}, nil
	return r.settle(v)
}

// Optional is an input that the repository leaves undefined, with a value of
// the kind that users give it.
func (r *Run) Optional(name string, absent, example Value) Value {
	v := r.Input(name, absent)
	if v.Kind == absent.Kind && v.from != nil {
		v.from.example = &example
	}
	return v
}

// Tentative returns an input as a guess: what holds only with this value is conditional.
func (v Value) Tentative() Value {
	if v.from != nil {
		from := *v.from
		from.guessed, v.from = true, &from
	}
	return v
}

// Setting is like Input for a value that is given by an expression. If that
// rests on the version, on a condition or on one other input, the setting is no
// input of its own: it changes when they do.
func (r *Run) Setting(name string, compute func() Value) Value {
	v := r.Computed(compute)
	if v.Fixed() && !v.pinned {
		return r.Input(name, v)
	}
	return v
}

// Computed returns a value that never becomes an input if it rests on the version or on a condition.
func (r *Run) Computed(compute func() Value) Value {
	before := r.pins
	v := compute()
	v.pinned = v.pinned || r.pins != before
	return v
}

// Pinned reports whether [Run.Computed] found the value to rest on the version or on a condition.
func (v Value) Pinned() bool { return v.pinned }

// Fixed reports whether no input bears on the value directly.
func (v Value) Fixed() bool { return v.from == nil && v.test == nil }

// Inputs makes each member of a map an input, at any depth, so that it stays one when maps are merged.
func (r *Run) Inputs(prefix string, v Value) Value {
	defer r.Enter(v.Span())()
	inputs := NewMap(v.Span())
	inputs.Map.Open = v.Open()
	for _, entry := range v.Map.Entries() {
		name, member := shorten(prefix+entry.Key.String()), entry.Value
		if member.Kind == Map {
			member = r.Inputs(name+".", member)
		}
		if member.Fixed() && !member.pinned {
			member = r.Input(name, member)
		}
		inputs.Map.Set(entry.Key, member)
	}
	return inputs
}

// SameSize records that a result is empty exactly when the original is.
func (r *Run) SameSize(result, original Value) Value {
	if result = r.Derive(result, original); result.from != nil {
		from := *result.from
		counts := *r.filled(original)
		counts.likely = true
		from.counts = &counts
		result.from = &from
	}
	return result
}

// Unknown returns the unknown value of a name. Equal names are equal values.
func (r *Run) Unknown(name string, at source.Span) Value {
	return r.Input(name, Value{Kind: Unknown, Text: source.Hole(name, at)})
}

// Opaque returns the unknown result of an operation: one that is not
// supported, or whose operands are not known.
func (r *Run) Opaque(operation string, at source.Span, operands ...Value) Value {
	names := make([]string, len(operands))
	for i, operand := range operands {
		names[i] = operand.describe(0)
	}
	return r.present(operation+"("+strings.Join(names, ", ")+")", at)
}

// present returns an unknown value that is at least defined.
func (r *Run) present(name string, at source.Span) Value {
	v := r.Unknown(shorten(name), at)
	v.present = true
	return v
}

// Derive records that a result was computed from the operands, so that a
// condition on it can be forced. Front ends pass the results of built-in
// functions through it.
func (r *Run) Derive(result Value, operands ...Value) Value {
	if !result.Fixed() {
		return result
	}
	for _, operand := range operands {
		if operand.from != nil {
			result.from = &origin{key: operand.from.key, computed: true, guessed: operand.from.guessed}
			break
		}
	}
	return result
}

// Fallback returns the value that is used in place of an absent input. Conditions on it are forced by setting that input.
func (r *Run) Fallback(absent, fallback Value) Value {
	if fallback.Fixed() && !fallback.pinned {
		fallback.from = absent.from
	}
	return fallback
}

// Version returns the target as the repository would spell it. stated is the
// version that the repository gives, if any. It is kept if it is of the target
// minor, and otherwise lends its "v" and its number of parts.
func (r *Run) Version(stated source.Text) Value {
	r.pins++
	r.world.usesTarget = true
	v := NewString(spellVersion(stated, r.world.target))
	v.pinned = true
	return v
}

// Member returns the member of a map, or the item of a list at an integer. It
// is undefined if absent, and unknown if the container or the key is.
func (r *Run) Member(container, key Value, at source.Span) Value {
	member, found := container.Map.Get(key.String())
	if items := container.Items(); key.Kind == Int && !container.Open() {
		i := key.Int()
		if i < 0 {
			i += int64(len(items))
		}
		if found = 0 <= i && i < int64(len(items)); found {
			member = items[i]
		}
	}
	if found {
		return r.part(container, key, member)
	}
	if container.Kind == Map && container.Map.supply != nil && key.Known() {
		if member, found = container.Map.supply(r, key.String(), at); found {
			return member
		}
	}
	name := memberName(container.describe(0), key)
	if container.Kind == Unknown || container.Open() || !key.Known() {
		return r.Unknown(name, at)
	}
	return r.part(container, key, NewUndefined(name, at))
}

// part makes a member of an input an input too.
func (r *Run) part(container, key, member Value) Value {
	if member.pinned {
		r.pins++
	}
	if !member.Fixed() || member.pinned || container.from == nil {
		return member
	}
	if container.from.computed {
		return r.Derive(member, container)
	}
	return r.Input(memberName(container.from.key, key), member)
}

func memberName(container string, key Value) string {
	if key.Kind == String && key.Known() {
		return shorten(container + "." + key.String())
	}
	return shorten(container + "[" + key.describe(0) + "]")
}

// settle replaces an unknown value by what has been assumed about it since it was read.
func (r *Run) settle(v Value) Value {
	if v.Kind != Unknown || v.from == nil {
		return v
	}
	if b, ok := r.world.guess(v.from.key); ok {
		return r.bound(b, v.Span(), true)
	}
	return v
}

func (r *Run) bound(b binding, at source.Span, guessed bool) Value {
	v := r.Copy(b.value)
	if v.Missing() {
		v.Text = source.Hole(b.key, at)
	} else if v.Kind == String {
		// The condition that the value was taken from is not where it is set.
		v.Text = source.Plain(v.String())
	}
	v.from, v.test = &origin{key: b.key, guessed: guessed}, nil
	return v
}

// Name returns the name of the input that the value is, or "".
func (v Value) Name() string {
	if v.from == nil || v.from.computed {
		return ""
	}
	return v.from.key
}

// describe spells a value for a condition or for the name of a hole.
func (v Value) describe(depth int) string {
	if name := v.Name(); name != "" {
		return name
	}
	if v.Kind == Map && v.Map.supply != nil {
		return v.Map.name
	}
	return v.spell(depth)
}

func (v Value) spell(depth int) string {
	const maxDepth, maxMembers = 2, 8
	var members []string
	switch {
	case v.Kind == Null:
		return "none"
	case v.Kind == String:
		return shorten("'" + source.Display(v.String()) + "'")
	case v.Kind != List && v.Kind != Map:
		return source.Display(v.String())
	case depth == maxDepth:
		return "..."
	case v.Kind == List:
		for _, item := range v.Items()[:min(len(v.Items()), maxMembers)] {
			members = append(members, item.describe(depth+1))
		}
		return "[" + strings.Join(members, ", ") + "]"
	}
	for _, entry := range v.Map.entries[:min(len(v.Map.entries), maxMembers)] {
		members = append(members, entry.Key.spell(maxDepth)+": "+entry.Value.describe(depth+1))
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// shorten keeps names from growing with each operation, and keeps them distinct.
func shorten(name string) string {
	const maxName = 100
	if len(name) <= maxName {
		return name
	}
	return fmt.Sprintf("%s...%x", strings.ToValidUTF8(name[:maxName-12], ""), crc32.ChecksumIEEE([]byte(name)))
}
