package history

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// addEtcd adds what a name stands for in etcd: a flag, which may be named by its variable, a gate or a key of its file.
func (all *histories) addEtcd(name, flag, gate string) {
	if ofVariable, ok := catalog.Etcd.FlagOf(name); ok {
		flag = ofVariable
	}
	owner := string(catalog.Etcd)
	all.add("flag", "--"+flag, owner, erasOf(catalog.Etcd, catalog.FlagHistory(catalog.Etcd, flag), describeEtcdFlag))
	all.add("feature gate", gate, owner, erasOf(catalog.Etcd, catalog.GateHistory(catalog.Etcd, gate), describeGate))
	if strings.Contains(name, ".") {
		all.add("field", name, owner, erasOf(catalog.Etcd, catalog.EtcdKeyHistory(name), func(key catalog.EtcdKey, _ catalog.Minor) description {
			return description{string(key.Kind), labelled("flag --", key.Flag)}
		}))
	}
}

func describeEtcdFlag(flag catalog.Flag, minor catalog.Minor) description {
	flag.Field = catalog.EtcdKeyOf(flag.Name, minor)
	patch := catalog.FirstEtcdPatch(flag.Name, minor)
	return append(describeFlag(flag, minor), labelled("replaced by the gate ", flag.Gate),
		when(patch > 0, "from "+catalog.Etcd.Release(minor).String()+"."+strconv.Itoa(patch)))
}
