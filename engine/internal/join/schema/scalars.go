package schema

import (
	"encoding/base64"
	"math"
	"strconv"
	"time"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/literal"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// fits reports whether a node can be decoded into a type. A string with a hole gets the benefit of the doubt.
func fits(node *yaml.Node, kind catalog.TypeKind) bool {
	text := node.String()
	isString := func(valid bool) bool { return node.Kind == yaml.String && (valid || !node.Value.Known()) }
	number := node.Kind == yaml.Int || node.Kind == yaml.Float
	switch kind {
	case catalog.Object, catalog.Map:
		return node.Kind == yaml.Map
	case catalog.List:
		return node.Kind == yaml.List
	case catalog.Bool:
		return node.Kind == yaml.Bool
	case catalog.Int32, catalog.Int64, catalog.Uint32, catalog.Uint64:
		return node.Kind == yaml.Int && inRange(text, kind)
	case catalog.Float:
		return number
	case catalog.Duration:
		return isString(literal.Duration(text))
	case catalog.Quantity:
		return number || isString(literal.Quantity(text))
	case catalog.Bytes:
		_, err := base64.StdEncoding.DecodeString(text)
		return isString(err == nil) || node.Kind == yaml.List
	case catalog.Time:
		_, err := time.Parse(time.RFC3339, text)
		return isString(err == nil)
	case catalog.IntOrString:
		return isString(true) || node.Kind == yaml.Int && inRange(text, catalog.Int32)
	default:
		return isString(true)
	}
}

// refusesNull reports a duration that is not optional, whose decoder takes null for an empty string.
func refusesNull(t *catalog.Type) bool { return t != nil && t.Kind == catalog.Duration && !t.Pointer }

func inRange(text string, kind catalog.TypeKind) bool {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return false
	}
	switch kind {
	case catalog.Int32:
		return math.MinInt32 <= n && n <= math.MaxInt32
	case catalog.Uint32:
		return 0 <= n && n <= math.MaxUint32
	case catalog.Int64:
		return math.MinInt64 <= n && n <= math.MaxInt64
	default:
		return 0 <= n && n <= math.MaxUint64
	}
}

func scalar(node *yaml.Node, t *catalog.Type, origin setting.Origin) *setting.Setting {
	kind, text := setting.String, node.String()
	switch {
	case t != nil && t.Kind == catalog.Quantity:
	case node.Kind == yaml.Bool:
		kind = setting.Bool
	case node.Kind == yaml.Int:
		kind = setting.Int
	case node.Kind == yaml.Float:
		kind = setting.Float
		if n, err := strconv.ParseFloat(text, 64); err != nil || math.IsInf(n, 0) || math.IsNaN(n) {
			kind = setting.Unknown
		} else if n == math.Trunc(n) {
			kind, text = setting.Int, strconv.FormatFloat(n, 'f', -1, 64)
		}
	}
	return setting.Scalar(kind, text, origin)
}

// Zero returns the value that a field of the type has when nothing sets it.
func Zero(t *catalog.Type) *setting.Setting { return zero(t, setting.Origin{}) }

func zero(t *catalog.Type, origin setting.Origin) *setting.Setting {
	value := &setting.Setting{Origin: origin}
	if t == nil {
		return value
	}
	switch t.Kind {
	case catalog.Object:
		value.Kind, value.Fields = setting.Object, map[string]*setting.Setting{}
	case catalog.Map:
		value.Kind, value.Fields = setting.Map, map[string]*setting.Setting{}
	case catalog.List:
		value.Kind = setting.List
	case catalog.Bool:
		value.Kind, value.Text = setting.Bool, "false"
	case catalog.Int32, catalog.Int64, catalog.Uint32, catalog.Uint64, catalog.Float, catalog.IntOrString:
		value.Kind, value.Text = setting.Int, "0"
	case catalog.Duration:
		value.Kind, value.Text = setting.String, "0s"
	case catalog.Quantity:
		value.Kind, value.Text = setting.String, "0"
	case catalog.String, catalog.Bytes:
		value.Kind = setting.String
	}
	return value
}
