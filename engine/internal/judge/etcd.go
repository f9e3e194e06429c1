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

// confirmOnEtcd holds an etcd's findings to the other minors that it may be on. If its version is a guess, the warnings
// that depend on it are dropped, and so are the errors if not even Kubernetes' version is there to guess from.
func (j *Judge) confirmOnEtcd(findings []Finding, c *effective.Component, version model.Version) []Finding {
	isGuess, earliest := c.Etcd.Origin == model.EtcdAssumed, version.Earliest()
	var older []catalog.Minor
	if isGuess && earliest <= lastWithOldEtcd || c.Etcd.Origin == model.EtcdShipped && earliest != 0 && earliest < catalog.Oldest() {
		older = []catalog.Minor{catalog.EtcdMinors().From - 1}
	}
	doubt := model.Doubt{Kind: model.NeedsEtcdMinor, Detail: "etcd " + c.Release().String() + " is only assumed"}
	if !isGuess {
		doubt.Detail = "it may be etcd " + eitherEtcd(slices.Concat(older, []catalog.Minor{c.Etcd.Minor}, c.Etcd.Others))
	}
	atStake := func(f *Finding) bool {
		return !slices.Contains(f.Doubts, doubt) && (f.isRuleError() || j.isBuiltInWarning(f))
	}
	j.confirm(findings, c.OnEtcd, c.Etcd.Others, atStake, doubt)
	findings = slices.DeleteFunc(findings, func(f Finding) bool {
		return isGuess && slices.Contains(f.Doubts, doubt) && (f.Severity < rules.Error || version.IsZero())
	})
	j.confirm(findings, c.OnEtcd, older, atStake, doubt)
	return findings
}

func eitherEtcd(minors []catalog.Minor) string {
	var names []string
	for _, minor := range slices.Sorted(slices.Values(minors)) {
		names = append(names, catalog.Etcd.Release(minor).String())
	}
	return strings.Join(names, " or ")
}
