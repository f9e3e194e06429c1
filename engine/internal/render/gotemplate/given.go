package gotemplate

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Given returns the user's values as a map. A name with dots is a path of keys, as for Helm's --set.
func Given(r *eval.Run, vars template.Vars, numbers Numbers, convert func(source.Text) eval.Value) eval.Value {
	given, nodes := eval.NewMap(source.Span{}), vars.Nodes()
	for _, name := range slices.Sorted(maps.Keys(nodes)) {
		r.ReadAt(nodes[name].Span())
		given = r.Merge(given, Data(r, yaml.Nest(nodes[name], strings.Split(name, ".")...), numbers, convert), true)
	}
	return given
}

// Partial returns a dot of which only some members are known. Each member is an input, named as a template writes it.
func Partial(known eval.Value) eval.Value {
	return eval.NewSupplied("", source.Span{}, func(r *eval.Run, key string, _ source.Span) (eval.Value, bool) {
		if v, found := known.Map.Get(key); found {
			return r.Input("."+key, v), true
		}
		return eval.Value{}, false
	})
}
