package goproc

import (
	"encoding/binary"
	"reflect"
	"slices"
	"sort"
)

// Offsets into a type descriptor.
const (
	typePointerBytes = 8
	typeFlags        = 20
	typeKind         = 23
	typeName         = 40
	typePointerTo    = 44
	typeDetails      = 48 // what follows depends on the kind
)

const (
	flagUncommon  = 1 << 0
	flagExtraStar = 1 << 1
	kindMask      = 1<<5 - 1

	nameExported = 1 << 0
	nameTagged   = 1 << 1
	nameEmbedded = 1 << 3
)

// Type is a type of the program. Equal types are the same pointer.
type Type struct {
	// Name is spelled as by reflect, such as "*pflag.FlagSet".
	Name string
	Kind reflect.Kind

	p             *Process
	address, size uint64
	flags         uint64
	fields        []Field
}

// Field is a field of a struct type.
type Field struct {
	Name               string
	Tag                reflect.StructTag
	Type               *Type
	Exported, Embedded bool
	offset             uint64
}

// Type finds a pointer, slice or map type by its Name.
func (p *Process) Type(name string) *Type {
	linked := func(i int) *Type { return p.TypeAt(p.typeBase + p.number(p.typeLinks+4*uint64(i), 4)) }
	t := linked(sort.Search(int(p.typeLinkCount)-1, func(i int) bool { return linked(i).Name >= name }))
	if t.Name != name {
		p.Failf("found no type %s", name)
	}
	return t
}

// TypeAt gives the type with a descriptor at address, which is the second word of a reflect.Type.
func (p *Process) TypeAt(address uint64) *Type {
	if t, ok := p.types[address]; ok {
		return t
	}
	t := &Type{
		Name:    p.nameAt(p.typeBase + p.number(address+typeName, 4)).text,
		Kind:    reflect.Kind(p.number(address+typeKind, 1) & kindMask),
		p:       p,
		address: address,
		size:    p.word(address),
		flags:   p.number(address+typeFlags, 1),
	}
	if t.flags&flagExtraStar != 0 && t.Name != "" {
		t.Name = t.Name[1:]
	}
	p.types[address] = t
	return t
}

func (t *Type) detail(i uint64) uint64 { return t.p.word(t.address + typeDetails + i*wordSize) }

// Elem gives the element type of a pointer, slice, array or map.
func (t *Type) Elem() *Type {
	if t.Kind == reflect.Map {
		return t.p.TypeAt(t.detail(1))
	}
	return t.p.TypeAt(t.detail(0))
}

// Fields gives the fields of a struct, and none for other kinds.
func (t *Type) Fields() []Field {
	if t.Kind != reflect.Struct || t.fields != nil {
		return t.fields
	}
	for words := range slices.Chunk(t.p.words(t.detail(1), 3*t.detail(2)), 3) {
		name := t.p.nameAt(words[0])
		field := Field{
			Name:     name.text,
			Tag:      reflect.StructTag(name.tag),
			Type:     t.p.TypeAt(words[1]),
			Exported: name.flags&nameExported != 0,
			Embedded: name.flags&nameEmbedded != 0,
			offset:   words[2],
		}
		if !t.p.since("go1.19") {
			field.Embedded, field.offset = field.offset&1 != 0, field.offset>>1
		}
		t.fields = append(t.fields, field)
	}
	return t.fields
}

// Package gives the import path of a named struct type.
func (t *Type) Package() string {
	if t.Kind != reflect.Struct || t.flags&flagUncommon == 0 {
		return ""
	}
	return t.p.nameAt(t.p.typeBase + t.p.number(t.address+typeDetails+4*wordSize, 4)).text
}

// pointerTo gives nil if the program never points to a t.
func (t *Type) pointerTo() *Type {
	offset := t.p.number(t.address+typePointerTo, 4)
	if offset == 0 {
		return nil
	}
	return t.p.TypeAt(t.p.typeBase + offset)
}

// HasMethod reports whether a pointer to t has the method.
func (t *Type) HasMethod(name string) bool {
	const methodSize = 16
	pointer := t.pointerTo()
	if pointer == nil || pointer.flags&flagUncommon == 0 {
		return false
	}
	uncommon := pointer.address + typeDetails + wordSize
	count, first := t.p.number(uncommon+4, 2), uncommon+t.p.number(uncommon+8, 4)
	return slices.Contains(t.p.methodNames(first, count, methodSize), name)
}

func (t *Type) interfaceMethods() []string {
	const methodSize = 8
	return t.p.methodNames(t.detail(1), t.detail(2), methodSize)
}

func (p *Process) methodNames(first, count, size uint64) []string {
	names := make([]string, count)
	for i := range count {
		names[i] = p.nameAt(p.typeBase + p.number(first+i*size, 4)).text
	}
	return names
}

type encodedName struct {
	flags     uint64
	text, tag string
}

func (p *Process) nameAt(address uint64) encodedName {
	name := encodedName{flags: p.number(address, 1)}
	name.text, address = p.countedText(address + 1)
	if name.flags&nameTagged != 0 {
		name.tag, _ = p.countedText(address)
	}
	return name
}

func (p *Process) countedText(address uint64) (text string, end uint64) {
	head := p.read(address, binary.MaxVarintLen16)
	length, skip := uint64(binary.BigEndian.Uint16(head)), 2
	if p.since("go1.17") {
		length, skip = binary.Uvarint(head)
	}
	address += uint64(skip)
	return p.Text(address, length), address + length
}
