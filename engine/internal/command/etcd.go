package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/source"
)

// EtcdFlags returns the flags that etcd takes from its environment:
// ETCD_CERT_FILE=x is --cert-file=x. An empty variable sets nothing.
func EtcdFlags(env map[string]source.Text) []source.Text {
	var flags []source.Text
	for _, variable := range slices.Sorted(maps.Keys(env)) {
		value := env[variable]
		name, ok := strings.CutPrefix(variable, "ETCD_")
		if !ok || value.Len() == 0 || strings.HasPrefix(value.String(), "-") || source.HasHole(name) {
			continue
		}
		flag := "--" + strings.ToLower(strings.ReplaceAll(name, "_", "-")) + "="
		flags = append(flags, source.Concat(source.Mapped(flag, value.Span()), value))
	}
	return flags
}
