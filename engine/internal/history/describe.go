package history

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// Each function here gives the phrases for one minor, of which some may be empty.

const inferred = "inferred from other minors"

func describeFlag(f catalog.Flag, _ catalog.Minor) []string {
	return []string{
		f.Type,
		labelled("default ", strings.TrimSuffix(f.Default, "[]")),
		labelled("one of ", strings.Join(f.Allowed, "|")),
		labelled("config field ", f.Field),
		when(f.Deprecated, "deprecated"),
		labelled("replaced by --", f.Replacement),
		when(f.Hidden && !f.Deprecated, "hidden"),
		when(f.Inferred, inferred),
	}
}

func describeGate(g catalog.Gate, _ catalog.Minor) []string {
	return []string{
		strings.Replace(g.Stage, "ga", "GA", 1),
		when(!g.Locked, "default "+strconv.FormatBool(g.Default)),
		when(g.Locked, "locked to "+strconv.FormatBool(g.Default)),
		labelled("needs ", strings.Join(g.Requires, " and ")),
		when(g.Inferred, inferred),
	}
}

func describeKind(k catalog.Kind, _ catalog.Minor) []string {
	return []string{
		when(!k.Experimental, "accepted"), when(k.Experimental, "experimental"),
		when(k.Deprecated, "deprecated"), when(k.Inferred, inferred),
	}
}

func describeName(n catalog.Name, _ catalog.Minor) []string {
	return []string{"accepted", when(n.Inferred, inferred)}
}

func (f field) describe(fact catalog.Field, minor catalog.Minor) []string {
	return []string{
		string(fact.Kind),
		labelled("default ", catalog.Defaults(f.apiVersion, f.kind, minor)[f.path]),
		when(fact.Inferred, inferred),
	}
}

func when(holds bool, phrase string) string {
	if holds {
		return phrase
	}
	return ""
}

func labelled(label, value string) string { return when(value != "", label+value) }
