package naming

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

func TestGuess(t *testing.T) {
	for words, want := range map[string]struct {
		component catalog.Component
		byAlias   bool
	}{
		"kubelet":            {catalog.Kubelet, false},
		"kube proxy":         {catalog.KubeProxy, false},
		"etcd":               {catalog.Etcd, false},
		"controller manager": {catalog.ControllerManager, true},
		"apiserver v1.30.2":  {catalog.APIServer, true},
		"kubeadm":            {},
		"http proxy":         {},
		"":                   {},
	} {
		if component, byAlias := Guess(strings.Fields(words)...); component != want.component || byAlias != want.byAlias {
			t.Errorf("%q gives %q, %t", words, component, byAlias)
		}
	}
}
