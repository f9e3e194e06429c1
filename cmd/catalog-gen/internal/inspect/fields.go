package inspect

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/goproc"
)

// Fields holds the type of each field of a document, as the catalog spells it, by dotted path.
type Fields map[string]string

const objectKind = "object"

// knownDecoders are the types with a decoder of their own whose syntax the catalog has a name for.
var knownDecoders = map[string]string{
	"v1.Duration":            "duration",
	"v1.Time":                "time",
	"v1.MicroTime":           "time",
	"resource.Quantity":      "quantity",
	"resource.QuantityValue": "quantity",
	"intstr.IntOrString":     "intOrString",
}

var plainKinds = map[reflect.Kind]string{
	reflect.Struct: objectKind, reflect.Map: "map", reflect.Slice: "list", reflect.Array: "list",
	reflect.String: "string", reflect.Bool: "bool", reflect.Float32: "float", reflect.Float64: "float",
	reflect.Int8: "int32", reflect.Int16: "int32", reflect.Int32: "int32",
	reflect.Int: "int64", reflect.Int64: "int64",
	reflect.Uint8: "uint32", reflect.Uint16: "uint32", reflect.Uint32: "uint32",
	reflect.Uint: "uint64", reflect.Uint64: "uint64",
}

// fieldsOf walks a struct type by the rules of encoding/json.
func fieldsOf(root *goproc.Type) Fields {
	// Some kinds have no field for these two; the decoder reads them before it knows the type.
	fields := Fields{"apiVersion": "string", "kind": "string"}
	fields.addStruct("", root, nil)
	return fields
}

func (f Fields) addStruct(prefix string, t *goproc.Type, outer []*goproc.Type) {
	outer = append(outer, t)
	for _, field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch target := pointee(field.Type); {
		case name == "" && field.Embedded && target.Kind == reflect.Struct:
			f.addStruct(prefix, target, outer)
		case name != "-" && field.Exported:
			f.add(prefix+cmp.Or(name, field.Name), field.Type, outer)
		}
	}
}

func (f Fields) add(path string, declared *goproc.Type, outer []*goproc.Type) {
	t := pointee(declared)
	kind := kindOf(t)
	if slices.Contains(outer, t) {
		kind = "any" // a type that holds itself has no finite list of paths
	}
	f[path] = kind
	if t != declared {
		f[path] = "*" + kind
	}
	switch kind {
	case objectKind:
		f.addStruct(path+".", t, outer)
	case "list", "map":
		f.add(path+"[]", t.Elem(), outer)
	}
}

func pointee(t *goproc.Type) *goproc.Type {
	if t.Kind == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func kindOf(t *goproc.Type) string {
	switch {
	case t.HasMethod("UnmarshalJSON") || t.HasMethod("UnmarshalText"):
		return cmp.Or(knownDecoders[t.Name], "any")
	case t.Kind == reflect.Slice && t.Elem().Kind == reflect.Uint8:
		return "bytes"
	default:
		return cmp.Or(plainKinds[t.Kind], "any")
	}
}
