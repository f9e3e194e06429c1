package goproc

import (
	"reflect"
	"slices"
)

// Value is a variable in the program's memory.
type Value struct {
	Type    *Type
	p       *Process
	address uint64
}

// At gives the value of type t at address.
func (p *Process) At(t *Type, address uint64) Value { return Value{Type: t, p: p, address: address} }

// Address gives a pointer to v.
func (v Value) Address() uint64 { return v.address }

// AsAny gives the two words of an interface that holds a pointer to v.
func (v Value) AsAny() []uint64 {
	pointer := v.Type.pointerTo()
	if pointer == nil {
		pointer = v.p.Type("*" + v.Type.Name)
	}
	return []uint64{pointer.address, v.address}
}

// Words gives v as it is passed to a function.
func (v Value) Words() []uint64 { return v.p.words(v.address, v.Type.size/wordSize) }

// Uint reads an unsigned number.
func (v Value) Uint() uint64 { return v.p.number(v.address, v.Type.size) }

// Bool reads a bool.
func (v Value) Bool() bool { return v.Uint() != 0 }

// Text reads a string.
func (v Value) Text() string { return v.p.Text(v.p.word(v.address), v.p.word(v.address+wordSize)) }

// IsNil reports whether a pointer, map, slice or interface is nil.
func (v Value) IsNil() bool { return v.p.word(v.address) == 0 }

// Lookup gives a field of a struct, if it has one of that name.
func (v Value) Lookup(name string) (Value, bool) {
	i := slices.IndexFunc(v.Type.Fields(), func(f Field) bool { return f.Name == name })
	if i < 0 {
		return v, false
	}
	return v.field(i), true
}

// Field is Lookup for a field that must be there.
func (v Value) Field(name string) Value {
	field, ok := v.Lookup(name)
	if !ok {
		v.p.Failf("%s has no field %s", v.Type.Name, name)
	}
	return field
}

func (v Value) field(i int) Value {
	fields := v.Type.Fields()
	if i >= len(fields) {
		v.p.Failf("%s has only %d fields", v.Type.Name, len(fields))
		return v
	}
	return v.p.At(fields[i].Type, v.address+fields[i].offset)
}

// Elem gives what a pointer points to, or an interface holds.
func (v Value) Elem() Value {
	p := v.p
	if v.Type.Kind != reflect.Interface {
		return p.At(v.Type.Elem(), p.word(v.address))
	}
	descriptor := p.word(v.address)
	if len(v.Type.interfaceMethods()) > 0 {
		descriptor = p.word(descriptor + wordSize) // by way of the itab
	}
	t, data := p.TypeAt(descriptor), v.address+wordSize
	if isPointerShaped := t.size == wordSize && p.word(descriptor+typePointerBytes) != 0; !isPointerShaped {
		data = p.word(data)
	}
	return p.At(t, data)
}

// Load gives what an atomic.Value holds or an atomic.Pointer points to, unless it is empty.
func (v Value) Load() (Value, bool) {
	held := v.Field("v")
	if held.IsNil() {
		return held, false
	}
	if held.Type.Kind == reflect.UnsafePointer {
		held.Type = v.field(0).Type.Elem() // the first field is a [0]*T
	}
	return held.Elem(), true
}

// Items gives the items of a slice or an array.
func (v Value) Items() []Value {
	if v.Type.Kind == reflect.Array {
		return v.p.Slice(v.Type.Elem(), v.address, v.Type.detail(2))
	}
	return v.p.Slice(v.Type.Elem(), v.p.word(v.address), v.p.word(v.address+wordSize))
}

// Slice gives count values that lie one after another.
func (p *Process) Slice(t *Type, first, count uint64) []Value {
	if count > maxRead/max(t.size, 1) {
		p.Failf("a list of %s at %#x claims to have %d items", t.Name, first, count)
		return nil
	}
	values := make([]Value, count)
	for i := range count {
		values[i] = p.At(t, first+i*t.size)
	}
	return values
}
