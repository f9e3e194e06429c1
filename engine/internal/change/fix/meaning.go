package fix

import (
	"fmt"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/rules/suggest"
)

// checkSpelling refuses to put a suggestion in the place of a name that may have meant something else.
func checkSpelling(fact *setting.Setting, to string) error {
	written, meant := fact.Get("name").String(), fact.Get("suggestion").String()
	if meant == "" || strings.TrimLeft(to, "-") != meant || suggest.IsSlip(written, meant, func(word string) bool { return realWords()[word] }) {
		return nil
	}
	return fmt.Errorf("%s differs from %s by more than a slip of the keys, and may mean something else", written, meant)
}

// realWords holds the words that the components' flags and gates are made of.
var realWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for _, component := range catalog.WithRole(catalog.ControlPlaneDaemon, catalog.NodeDaemon) {
		for _, names := range [][]string{catalog.FlagNames(component), catalog.GateNames(component)} {
			for _, word := range suggest.Words(strings.Join(names, " ")) {
				words[word] = true
			}
		}
	}
	return words
})

// choices lists the removed flags that selected a behaviour, so that deleting one may silently change what the
// component does or allows. Each maps to the value, if any, that matches what the component does without the flag. The
// catalog's other removed flags were renamed, have a field, or tuned a feature that was removed with them, such as
// dockershim or log files.
var choices = map[catalog.Component]map[string]string{
	catalog.APIServer: {
		"audit-dynamic-configuration": "false", "authorization-rbac-super-user": "", "basic-auth-file": "", "cloud-provider": "external",
		"experimental-keystone-ca-file": "", "experimental-keystone-url": "", "kubelet-https": "true", "public-address-override": "",
		"ssh-keyfile": "", "ssh-user": "", "storage-version": "", "storage-versions": "",
	},
	catalog.ControllerManager: {
		"concurrent-rc-syncs": "", "enable-taint-manager": "true", "insecure-experimental-approve-all-kubelet-csrs-for-group": "",
	},
	catalog.Scheduler: {
		"algorithm-provider": "DefaultProvider", "hard-pod-affinity-symmetric-weight": "1", "lock-object-name": "kube-scheduler",
		"lock-object-namespace": "kube-system", "policy-config-file": "", "policy-configmap": "", "scheduler-name": "default-scheduler",
	},
	catalog.Etcd: {
		"ca-file": "", "discovery": "", "enable-v2": "false", "experimental-enable-v2v3": "", "log-output": "default", "peer-ca-file": "", "proxy": "off",
	},
	catalog.KubeProxy: {"cleanup-iptables": "false", "conntrack-max": ""},
	catalog.Kubelet: {
		"allow-privileged": "true", "azure-container-registry-config": "", "container-runtime": "remote", "experimental-qos-reserved": "",
		"host-ipc-sources": "*", "host-network-sources": "*", "host-pid-sources": "*", "init-config-dir": "",
		"keep-terminated-pod-volumes": "false", "register-schedulable": "true", "seccomp-profile-root": "/var/lib/kubelet/seccomp",
	},
}

// checkChoice notes a risk if a component that refuses a flag would, without it, start and do something else than was asked.
func (p *planner) checkChoice(u use) {
	usual, isChoice := choices[p.Name][u.name()]
	if _, exists := catalog.Flags(p.Name, p.OwnMinor())[u.name()]; exists || !isChoice {
		return
	}
	given := "true"
	if value, found := u.value(); found {
		given = value.String()
	}
	if given != usual {
		p.mayHarm(fmt.Errorf("the %s would start, but not do what --%s asks for", p.Name, u.name()))
	}
}
