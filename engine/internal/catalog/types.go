package catalog

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
)

// TypeKind says which JSON values a field takes.
type TypeKind string

// The kinds of type.
const (
	Object      TypeKind = "object"
	Map         TypeKind = "map"
	List        TypeKind = "list"
	String      TypeKind = "string"
	Bool        TypeKind = "bool"
	Int32       TypeKind = "int32"
	Int64       TypeKind = "int64"
	Uint32      TypeKind = "uint32"
	Uint64      TypeKind = "uint64"
	Float       TypeKind = "float"
	Duration    TypeKind = "duration" // a string such as "1m30s"
	Quantity    TypeKind = "quantity" // a number, or a string such as "100Mi"
	Bytes       TypeKind = "bytes"    // a string in base64
	Time        TypeKind = "time"     // a string in RFC 3339
	IntOrString TypeKind = "intOrString"
	Any         TypeKind = "any" // an embedded document, or a value with a decoder of its own
)

// Type describes the value of a field.
type Type struct {
	Kind TypeKind
	// Fields are those of an Object, by their names in the file.
	Fields map[string]*Type
	// Elem is the type of a List's items or a Map's values.
	Elem *Type
	// Pointer says that an explicit zero is kept, rather than replaced by the default.
	Pointer bool
}

// Field is one field of a kind on one minor, without what lies below it.
type Field struct {
	Kind    TypeKind
	Pointer bool
}

// FieldHistory gives the eras of the field at a dotted path, in which "[]" stands for any item of
// a list or value of a map: "providers[].env[].name".
func FieldHistory(apiVersion, kind, path string) History[Field] {
	return history(readTable(kindTable("fields", apiVersion, kind)), path, decodeField)
}

// FieldPaths lists the path of every field that one API version of a kind has had, sorted.
func FieldPaths(apiVersion, kind string) []string {
	return keysOf(kindTable("fields", apiVersion, kind))
}

func decodeField(r row) Field {
	kind, pointer := strings.CutPrefix(r.value, "*")
	return Field{Kind: TypeKind(kind), Pointer: pointer}
}

var rootTypes memo.Map[view, *Type]

// rootType builds the tree of a table of fields, whose order puts a parent before its children.
func rootType(v view) *Type {
	return rootTypes.Get(v, func() *Type {
		types := map[string]*Type{"": {Kind: Object, Fields: map[string]*Type{}}}
		for r := range readTable(v.table).at(v.minor) {
			addType(types, r.key, decodeField(r))
		}
		return types[""]
	})
}

func addType(types map[string]*Type, path string, field Field) {
	child := &Type{Kind: field.Kind, Pointer: field.Pointer}
	if child.Kind == Object {
		child.Fields = map[string]*Type{}
	}
	types[path] = child
	if container, ok := strings.CutSuffix(path, "[]"); ok {
		types[container].Elem = child
		return
	}
	dot := strings.LastIndexByte(path, '.')
	types[path[:max(dot, 0)]].Fields[path[dot+1:]] = child
}
