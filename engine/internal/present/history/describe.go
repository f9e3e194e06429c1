package history

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// description is what holds on one minor, in phrases. Some of them may be empty.
type description []string

func describeFlag(f catalog.Flag, _ catalog.Minor) description {
	return description{
		f.Type,
		labelled("default ", strings.TrimSuffix(f.Default, "[]")),
		labelled("one of ", strings.Join(f.Allowed, "|")),
		labelled("config field ", f.Field),
		when(f.Deprecated, "deprecated"),
		labelled("replaced by --", f.Replacement),
		when(f.Hidden && !f.Deprecated, "hidden"),
	}
}

func describeGate(g catalog.Gate, _ catalog.Minor) description {
	return description{
		strings.Replace(g.Stage, "ga", "GA", 1),
		when(!g.Locked, "default "+strconv.FormatBool(g.Default)),
		when(g.Locked, "locked to "+strconv.FormatBool(g.Default)),
		labelled("needs ", strings.Join(g.Requires, " and ")),
	}
}

func describeKind(k catalog.Kind, _ catalog.Minor) description {
	return description{
		when(!k.Experimental, "accepted"), when(k.Experimental, "experimental"),
		when(k.Deprecated, "deprecated"),
	}
}

func describeName(catalog.Name, catalog.Minor) description {
	return description{"accepted"}
}

func (f field) describe(fact catalog.Field, minor catalog.Minor) description {
	return description{
		string(fact.Kind),
		labelled("default ", catalog.Defaults(f.apiVersion, f.kind, minor)[f.path]),
	}
}

func when(holds bool, phrase string) string {
	if holds {
		return phrase
	}
	return ""
}

func labelled(label, value string) string { return when(value != "", label+value) }
