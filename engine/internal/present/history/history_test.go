package history

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

func TestOf(t *testing.T) {
	for name, want := range map[string]string{
		"--network-plugin":            "flag --network-plugin",
		"network_plugin=cni":          "flag --network-plugin",
		"gates.NodeSwap":              "feature gate NodeSwap",
		"config.maxPods":              "field maxPods",
		"anonymous.enabled":           "field authentication.anonymous.enabled",
		"KubeProxyConfiguration.mode": "field mode",
		"KubeletConfiguration":        "kind KubeletConfiguration",
		"PodSecurityPolicy":           "admission-plugins PodSecurityPolicy",
	} {
		if !slices.ContainsFunc(Of(name), func(h History) bool { return h.Kind+" "+h.Name == want }) {
			t.Errorf("%s: got %v, want the %s", name, Of(name), want)
		}
	}
	if got := Of("axPods"); got != nil {
		t.Errorf("a part of a name gave %v", got)
	}
}

func TestEras(t *testing.T) {
	eras := Of("--network-plugin")[0].Eras
	want := fmt.Sprintf("[{1.17 1.20 true string} {1.21 1.23 true string, deprecated} {1.24 %s false removed in 1.24}]", catalog.Newest())
	if got := fmt.Sprint(eras); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryNameHasAHistory(t *testing.T) {
	const stride = 97 // a sample, since each look-up reads every table
	names := Names()
	for i := 0; i < len(names); i += stride {
		if Of(names[i]) == nil {
			t.Errorf("%s is suggested, and has no history", names[i])
		}
	}
}
