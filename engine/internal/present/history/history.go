// Package history tells in words how a name of the catalog changed over the minors.
package history

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// History is the past of one name, for the owners that share it.
type History struct {
	Kind, Name string
	Owners     []string
	Eras       []Era
}

// Era is a run of minors with the same facts.
type Era struct {
	From, To catalog.Release
	Present  bool
	Facts    string
}

var nameSets = []catalog.NameSet{
	catalog.AdmissionPlugins, catalog.SchedulerPlugins, catalog.CipherSuites, catalog.TLSVersions,
	catalog.Controllers, catalog.APIGroupVersions, catalog.CloudProviders,
}

// Of finds everything that a name may stand for. It takes a flag with or
// without its dashes, and a field by its path or the end of it.
func Of(name string) []History {
	name, _, _ = strings.Cut(name, "=")
	var all histories
	flag := strings.ReplaceAll(strings.TrimLeft(strings.TrimPrefix(name, "flags."), "-"), "_", "-")
	for _, c := range catalog.WithRole(catalog.NodeDaemon, catalog.ControlPlaneDaemon, catalog.Tool) {
		if c != catalog.Etcd {
			all.add("flag", "--"+flag, string(c), eras(catalog.FlagHistory(c, flag), describeFlag))
		}
	}
	gate := name[strings.LastIndexByte(name, '.')+1:]
	for _, c := range catalog.WithRole(catalog.NodeDaemon, catalog.ControlPlaneDaemon, catalog.Tool) {
		if c != catalog.Etcd {
			all.add("feature gate", gate, string(c), eras(catalog.GateHistory(c, gate), describeGate))
		}
	}
	all.addEtcd(name, flag, gate)
	for _, apiVersion := range catalog.APIVersions(name) {
		all.add("kind", name, apiVersion, eras(catalog.KindHistory(apiVersion, name), describeKind))
	}
	for _, set := range nameSets {
		all.add(string(set), name, "", eras(catalog.NameHistory(set, name), describeName))
	}
	for _, f := range fieldsNamed(name) {
		all.add("field", f.path, f.kind+" "+f.apiVersion, eras(catalog.FieldHistory(f.apiVersion, f.kind, f.path), f.describe))
	}
	return all
}

// Names lists the flags, gates, kinds and fields of every minor, some more than once.
func Names() []string {
	names := catalog.KindNames()
	for _, c := range catalog.WithRole(catalog.NodeDaemon, catalog.ControlPlaneDaemon, catalog.Tool) {
		for _, flag := range catalog.FlagNames(c) {
			names = append(names, "--"+flag)
		}
		names = append(names, catalog.GateNames(c)...)
	}
	for _, f := range allFields() {
		names = append(names, f.path, f.path[strings.LastIndexByte(f.path, '.')+1:])
	}
	return names
}

type histories []History

func (all *histories) add(kind, name, owner string, eras []Era) {
	if eras == nil {
		return
	}
	at := slices.IndexFunc(*all, func(h History) bool { return h.Kind == kind && h.Name == name && slices.Equal(h.Eras, eras) })
	if at < 0 {
		at, *all = len(*all), append(*all, History{Kind: kind, Name: name, Eras: eras})
	}
	if owner != "" {
		(*all)[at].Owners = append((*all)[at].Owners, owner)
	}
}

// eras is erasOf for a name of Kubernetes.
func eras[T any](h catalog.History[T], describe func(T, catalog.Minor) description) []Era {
	return erasOf(catalog.Kubelet, h, describe)
}

// erasOf describes each minor of a component, and merges neighbours that have the same description. Minors before the oldest target are
// left out, except to say when a name was removed.
func erasOf[T any](c catalog.Component, h catalog.History[T], describe func(T, catalog.Minor) description) []Era {
	if len(h) == 0 {
		return nil
	}
	var all []Era
	for minor := max(h[0].From, c.Minors().From); minor <= c.Minors().To; minor++ {
		era := Era{From: c.Release(minor), To: c.Release(minor)}
		if fact, ok := h.At(minor); ok {
			era.Present, era.Facts = true, strings.Join(slices.DeleteFunc(describe(fact, minor), isEmpty), ", ")
		} else if removed, exact, _ := h.Removed(minor); exact {
			era.Facts = "removed in " + c.Release(removed).String()
		} else {
			era.Facts = "removed by " + c.Release(removed).String()
		}
		if last := len(all) - 1; last >= 0 && all[last].Facts == era.Facts {
			all[last].To = era.To
		} else {
			all = append(all, era)
		}
	}
	return all
}

func isEmpty(s string) bool { return s == "" }

type field struct{ apiVersion, kind, path string }

func allFields() []field {
	var fields []field
	for _, kind := range catalog.KindNames() {
		for _, apiVersion := range catalog.APIVersions(kind) {
			for _, path := range catalog.FieldPaths(apiVersion, kind) {
				if !strings.HasSuffix(path, "[]") {
					fields = append(fields, field{apiVersion, kind, path})
				}
			}
		}
	}
	return fields
}

// fieldsNamed finds the fields whose path, with its kind in front, ends in a name.
func fieldsNamed(name string) []field {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "config."), "documents.")
	ending := "." + strings.ReplaceAll(name, "[]", "")
	return slices.DeleteFunc(allFields(), func(f field) bool {
		return !strings.HasSuffix("."+f.kind+"."+strings.ReplaceAll(f.path, "[]", ""), ending)
	})
}
