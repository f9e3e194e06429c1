package effective

import (
	"encoding/json"
	"math"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/cmdline"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// defaults are the values that rules see where nothing is given. Components share them.
type defaults struct {
	flags, config map[string]any
	gates         gateValues
}

type gateValues struct {
	all map[string]any
	// locked holds the gates that no file can change.
	locked map[string]any
}

type defaultsKey struct {
	component  catalog.Component
	minor      catalog.Minor
	apiVersion string
	hasFile    bool
}

var (
	flagViews, configViews memo.Map[defaultsKey, map[string]any]
	gateViews              memo.Map[defaultsKey, gateValues]
)

func flagDefaults(component catalog.Component, minor catalog.Minor) map[string]any {
	return flagViews.Get(defaultsKey{component: component, minor: minor}, func() map[string]any {
		flags := catalog.Flags(component, minor)
		values := make(map[string]any, len(flags))
		for name, flag := range flags {
			if value := cmdline.Default(flag); value.Known() {
				values[name] = value.Plain()
			}
		}
		return values
	})
}

func gateDefaults(component catalog.Component, minor catalog.Minor) gateValues {
	return gateViews.Get(defaultsKey{component: component, minor: minor}, func() gateValues {
		gates := catalog.Gates(component, minor)
		values := gateValues{all: make(map[string]any, len(gates)), locked: map[string]any{}}
		for name, gate := range gates {
			if values.all[name] = gate.Default; gate.Locked {
				values.locked[name] = gate.Default
			}
		}
		return values
	})
}

// configDefaults returns a kind's zero values and defaults. Without a file, the
// flags' own defaults hold instead, which for the kubelet are less secure.
func configDefaults(component catalog.Component, kind catalog.Kind, minor catalog.Minor, hasFile bool) map[string]any {
	return configViews.Get(defaultsKey{component, minor, kind.APIVersion, hasFile}, func() map[string]any {
		values := zeros(kind.Root)
		for path, text := range catalog.Defaults(kind.APIVersion, kind.Name, minor) {
			var value any
			if json.Unmarshal([]byte(text), &value) == nil {
				put(values, path, wholeNumbers(value))
			}
		}
		values["apiVersion"], values["kind"] = kind.APIVersion, kind.Name
		// Later kubelets add the thresholds only as they load a file.
		if component == catalog.Kubelet && (hasFile || catalog.Flags(component, minor)["eviction-hard"].Default != "") {
			values["evictionHard"] = objectOf(setting.Origin{}, setting.Map, catalog.EvictionDefaults(minor)).Plain()
		}
		if hasFile {
			return values
		}
		for name, flag := range catalog.Flags(component, minor) {
			if flag.Field == "" || flag.Default == "" {
				continue
			}
			value := convert(name, cmdline.Default(flag), typeAt(kind.Root, strings.Split(flag.Field, ".")))
			if value.Kind == setting.Bool || value.Kind == setting.Int || value.Kind == setting.String {
				put(values, flag.Field, value.Plain())
			}
		}
		return values
	})
}

func zeros(object *catalog.Type) map[string]any {
	values := make(map[string]any, len(object.Fields))
	for key, field := range object.Fields {
		switch zero := schema.Zero(field); {
		case field.Pointer || zero.Kind == setting.Unknown:
		case field.Kind == catalog.Object:
			values[key] = zeros(field)
		default:
			values[key] = zero.Plain()
		}
	}
	return values
}

func put(values map[string]any, path string, value any) {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		values[key] = value
		return
	}
	inner, ok := values[key].(map[string]any)
	if !ok {
		inner = map[string]any{}
		values[key] = inner
	}
	put(inner, rest, value)
}

// wholeNumbers turns the floats that JSON gives for integers back into integers.
func wholeNumbers(value any) any {
	switch value := value.(type) {
	case float64:
		if value == math.Trunc(value) {
			return int64(value)
		}
	case []any:
		for i, item := range value {
			value[i] = wholeNumbers(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = wholeNumbers(item)
		}
	}
	return value
}
