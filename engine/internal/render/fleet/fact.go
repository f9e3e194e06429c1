package fleet

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Kind is what a fact tells of a host. Of the kinds that can name a cluster, the earlier one is preferred.
type Kind uint8

// The kinds of fact.
const (
	OfCluster Kind = iota
	OfEnvironment
	OfPlace
	// OfGroup is a role, or any fact that is of no other kind.
	OfGroup
	OfHost
	// OfPlatform is a fact such as the operating system. Data for it does not show that any host has it.
	OfPlatform
)

// NamesCluster reports whether hosts that differ in a fact of this kind are in different clusters.
func (k Kind) NamesCluster() bool { return k <= OfPlace }

var kinds = map[string]Kind{
	"cluster":     OfCluster,
	"environment": OfEnvironment, "env": OfEnvironment, "stage": OfEnvironment, "saltenv": OfEnvironment, "pillarenv": OfEnvironment,
	"datacenter": OfPlace, "datacentre": OfPlace, "dc": OfPlace, "site": OfPlace, "region": OfPlace, "location": OfPlace,
	HostName: OfHost, "hostname": OfHost, "certname": OfHost, "clientcert": OfHost, "fqdn": OfHost, "nodename": OfHost,
}

// platformFacts are the starts of Facter's facts and Salt's grains about the system and the hardware, and of Hiera's own variables.
var platformFacts = []string{
	"os.", "os_", "osfamily", "osrelease", "osmajor", "oscodename", "osfinger", "osarch", "operatingsystem", "lsb", "kernel", "architecture",
	"cpuarch", "hardware", "virtual", "is_virtual", "module_name", "calling_",
}

// KindOf goes by the last word of a fact's name, as in k8s_cluster, cluster_name and trusted.extensions.pp_environment.
func KindOf(fact string) Kind {
	fact = strings.ToLower(fact)
	if fact == "os" || slices.ContainsFunc(platformFacts, func(start string) bool { return strings.HasPrefix(fact, start) }) {
		return OfPlatform
	}
	fact = strings.TrimSuffix(strings.TrimSuffix(fact, "_name"), "_id")
	if kind, found := kinds[fact[strings.LastIndexAny(fact, "_.-:")+1:]]; found {
		return kind
	}
	return OfGroup
}

// Facts returns the facts below a name that the hosts are known to have, as a map that may hold any others. Dots
// in their names lead into maps. It returns false if there are none.
func (h Hosts) Facts(r *eval.Run, below string, at source.Span) (facts eval.Value, found bool) {
	open := func() eval.Value {
		v := eval.NewMap(at)
		v.Map.Open = true
		return v
	}
	facts = open()
	for _, t := range h {
		name, isBelow := strings.CutPrefix(t.Fact, below)
		if !isBelow || !t.GivesValue() {
			continue
		}
		r.Spend(len(name))
		into, keys := facts, strings.Split(name, ".")
		for _, key := range keys[:len(keys)-1] {
			if inner, _ := into.Map.Get(key); inner.Kind != eval.Map {
				into.Map.Set(eval.Plain(key), open())
			}
			into, _ = into.Map.Get(key)
		}
		into.Map.Set(eval.Plain(keys[len(keys)-1]), eval.Plain(t.Pattern.text))
		found = true
	}
	return facts, found
}
