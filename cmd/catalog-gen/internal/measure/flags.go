package measure

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

func (m *measurement) addFlags(component string, report inspect.Report) {
	isTarget := m.minor >= tables.OldestTarget
	fieldOf := func(flag inspect.Flag) string { return flag.Field }
	if isTarget && (component == inspect.KubeProxy || component == inspect.Scheduler) {
		fieldOf = m.fieldFinder(component, report.Kinds)
	}
	for _, flag := range report.Flags {
		var allowed []string
		if isTarget {
			allowed = m.allowedValues(component, flag)
		}
		m.set("flags/"+component, flag.Name, string(tables.Attributes("").
			With("type", flag.Type).
			With("shorthand", flag.Shorthand).
			With("default", flag.Default).
			With("bare", flag.Bare).
			WithList("allowed", allowed).
			Mark("deprecated", flag.Deprecation != "").
			Mark("hidden", flag.Hidden).
			With("field", fieldOf(flag)).
			With("replacement", replacement(flag, report.Flags))))
	}
}

var flagMention = regexp.MustCompile(`(?i)(?:\b(?:use|see|favou?r of) (?:the )?['"]?-{0,2}|--)([a-z][a-z0-9-]*[a-z0-9])`)

// replacement gives the first other flag that a deprecation notice points to. A pointer to --config
// is about a field, not a flag.
func replacement(flag inspect.Flag, all []inspect.Flag) string {
	for _, mention := range flagMention.FindAllStringSubmatch(flag.Deprecation, -1) {
		name := strings.ToLower(mention[1])
		if name != flag.Name && name != "config" && slices.ContainsFunc(all, func(f inspect.Flag) bool { return f.Name == name }) {
			return name
		}
	}
	return ""
}
