package kubecel

import (
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// parseType reads a type of the tables: "string", "list(~T)" with a type parameter, "net.IP()" if it
// is opaque, and "kubernetes.URL{}" for an object.
func parseType(text string) *cel.Type {
	t, _ := cutType(text)
	return t
}

func cutType(text string) (t *cel.Type, rest string) {
	name := text
	if end := strings.IndexAny(text, "(),{"); end >= 0 {
		name, rest = text[:end], text[end:]
	}
	if rest, isObject := strings.CutPrefix(rest, "{}"); isObject {
		return cel.ObjectType(name), rest
	}
	rest, hasParameters := strings.CutPrefix(rest, "(")
	if !hasParameters {
		return simpleType(name), rest
	}
	var parameters []*cel.Type
	for rest[0] != ')' {
		t, rest = cutType(strings.TrimPrefix(rest, ","))
		parameters = append(parameters, t)
	}
	switch rest = rest[1:]; name {
	case "list":
		return cel.ListType(parameters[0]), rest
	case "map":
		return cel.MapType(parameters[0], parameters[1]), rest
	case "optional": // its name before 1.31
		return cel.OptionalType(parameters[0]), rest
	case "type":
		return types.NewTypeTypeWithParam(parameters[0]), rest
	}
	return cel.OpaqueType(name, parameters...), rest
}

func simpleType(name string) *cel.Type {
	for _, t := range []*cel.Type{
		cel.AnyType, cel.BoolType, cel.BytesType, cel.DoubleType, cel.DurationType, cel.DynType, cel.IntType,
		cel.NullType, cel.StringType, cel.TimestampType, cel.TypeType, cel.UintType,
	} {
		if t.TypeName() == name {
			return t
		}
	}
	return cel.TypeParamType(strings.TrimPrefix(name, "~"))
}

// provider tells the type checker about the types that Kubernetes adds.
type provider struct {
	*types.Registry
	// named are the types that an expression may name.
	named map[string]*cel.Type
	// fields holds those of each object type.
	fields map[string]map[string]*cel.Type
}

func (p provider) FindIdent(name string) (ref.Val, bool) {
	if t, ok := p.named[name]; ok {
		return t, true
	}
	return p.Registry.FindIdent(name)
}

func (p provider) FindStructType(name string) (*types.Type, bool) {
	if p.fields[name] != nil {
		return types.NewTypeTypeWithParam(cel.ObjectType(name)), true
	}
	return p.Registry.FindStructType(name)
}

func (p provider) FindStructFieldType(object, field string) (*types.FieldType, bool) {
	if fieldType, ok := p.fields[object][field]; ok {
		return &types.FieldType{Type: fieldType}, true
	}
	return p.Registry.FindStructFieldType(object, field)
}
