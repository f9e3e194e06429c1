package judge

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// lastWithOldEtcd is the last minor of Kubernetes beside which an etcd from before the catalog is
// likely, if nothing states one. Linux distributions went on packaging etcd 3.2 and 3.3 that long.
const lastWithOldEtcd catalog.Minor = 21

// confirmOnEtcd holds an etcd's findings to the other minors that it may be on. If its version is only a
// guess, it drops the warnings that depend on it.
func (j *Judge) confirmOnEtcd(findings []Finding, c *effective.Component, version model.Version) []Finding {
	others, earliest := c.Etcd.Others, version.Earliest()
	if c.Etcd.Origin == model.EtcdAssumed && earliest <= lastWithOldEtcd || c.Etcd.Origin == model.EtcdShipped && earliest != 0 && earliest < catalog.Oldest() {
		others = append([]catalog.Minor{catalog.EtcdMinors().From - 1}, others...)
	}
	doubt := model.Doubt{Kind: model.NeedsEtcdMinor, Detail: "etcd " + c.Etcd.Release().String() + " is only assumed"}
	if c.Etcd.Origin != model.EtcdAssumed {
		doubt.Detail = "this may be etcd " + eitherEtcd(append([]catalog.Minor{c.Etcd.Minor}, others...))
	}
	j.confirm(findings, c.OnEtcd, others, func(f *Finding) bool {
		return !slices.Contains(f.Doubts, doubt) && (f.isRuleError() || j.isBuiltInWarning(f))
	}, doubt)
	return slices.DeleteFunc(findings, func(f Finding) bool {
		return c.Etcd.Origin == model.EtcdAssumed && f.Severity == rules.Warning && slices.Contains(f.Doubts, doubt)
	})
}

func eitherEtcd(minors []catalog.Minor) string {
	var names []string
	for _, minor := range slices.Sorted(slices.Values(minors)) {
		names = append(names, catalog.Etcd.Release(minor).String())
	}
	return strings.Join(names, " or ")
}
