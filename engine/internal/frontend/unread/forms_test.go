package unread

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/syntax/braces"
)

func TestFormsAreWellFormed(t *testing.T) {
	languages := slices.Collect(maps.Values(braces.ByExtension))
	for _, f := range forms() {
		if f.component != "" && f.component.Descriptor().Name == "" {
			t.Errorf("%v: no such component", f)
		}
		isLanguage := slices.ContainsFunc(languages, func(l *braces.Language) bool { return l.Name == f.within })
		if f.kind() == "" && (len(f.path) == 0 || f.within != "" && !isLanguage) {
			t.Errorf("%v: nothing leads to it", f)
		}
		for _, pattern := range f.settings {
			if _, err := path.Match(strings.TrimPrefix(pattern, "!"), ""); err != nil {
				t.Errorf("%v: %v", f, err)
			}
		}
	}
}

func TestMeaningOf(t *testing.T) {
	for key, want := range map[string]meaning{
		"extraArgs":              {holds: flags, inherits: true},
		"feature-gates":          {holds: gates, inherits: true},
		"extraConfig":            {inherits: true},
		"kubeletExtraArgs":       {holds: flags, component: catalog.Kubelet},
		"kube-proxy-arg":         {holds: flags, component: catalog.KubeProxy},
		"extraKubeletConfig":     {component: catalog.Kubelet},
		"kubeAPIServer":          {component: catalog.APIServer},
		"api_server_flags":       {holds: flags, component: catalog.APIServer, byAlias: true},
		"etcd":                   {component: catalog.Etcd, byAlias: true},
		"virtualKubelet":         {},
		"cloudControllerManager": {},
		"configureFlags":         {holds: flags},
		"*":                      {},
	} {
		if got := meaningOf(key); got != want {
			t.Errorf("%s: got %+v, want %+v", key, got, want)
		}
	}
}
