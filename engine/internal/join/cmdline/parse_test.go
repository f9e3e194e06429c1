package cmdline

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

func parse(component catalog.Component, words string) (Line, setting.Facts) {
	facts := setting.NewFacts()
	return Parse(component, min(34, component.Minors().To), model.Args(sourcetest.Text("args", words).Split(" ")), facts), facts
}

func TestValues(t *testing.T) {
	for _, test := range []struct {
		component   catalog.Component
		words, want string
		facts       []string
	}{
		{catalog.Kubelet, "--max_pods 5 --fail-swap-on -v2", `{"fail-swap-on":true,"max-pods":5,"v":2}`, nil},
		{catalog.Kubelet, "--max-pods=1 --max-pods=0x10", `{"max-pods":16}`, []string{"repeatedFlags"}},
		{catalog.Kubelet, "--cluster-dns=a,b --cluster-dns=c", `{"cluster-dns":["a","b","c"]}`, nil},
		{catalog.Kubelet, "--node-labels=a=1,b --node-labels=a=2", `{"node-labels":{"a":"2","b":""}}`, nil},
		{catalog.Kubelet, "--eviction-hard=memory.available<1Gi", `{"eviction-hard":{"memory.available":"1Gi"}}`, nil},
		{catalog.Kubelet, "--eviction-hard=memory.available=1Gi", `{"eviction-hard":{}}`, []string{"mistypedFlags"}},
		{catalog.Kubelet, "--feature-gates=A=true,B=«b»,«c»", `{"feature-gates":{"A":true}}`, nil},
		{catalog.Kubelet, "--max-pods=«n» --node-ip «ip»", `{}`, nil},
		{catalog.Kubelet, "--fail-swap-on false", `{}`, []string{"strayArgs"}},
		{catalog.Kubelet, "--root-dir --max-pods=5", `{"root-dir":"--max-pods=5"}`, []string{"swallowedFlags"}},
		{catalog.Kubelet, "--nonsense 1 --max-pods=5", `{"max-pods":5}`, []string{"unknownFlags"}},
		{catalog.Kubelet, "-- --max-pods=5", `{}`, []string{"strayArgs"}},
		{catalog.APIServer, "--service-account-issuer=a,b --service-account-issuer=c", `{"service-account-issuer":["a,b","c"]}`, nil},
		{catalog.APIServer, `--etcd-servers="a,b",c`, `{"etcd-servers":["a,b","c"]}`, nil},
		{catalog.APIServer, "--feature-gates=kube:A=false", `{"feature-gates":{"A":false}}`, nil},
		{catalog.APIServer, "--oidc-required-claim=a=b,c=d", `{"oidc-required-claim":{"a":"b,c=d"}}`, nil},
		{catalog.APIServer, "--oidc-required-claim=", `{"oidc-required-claim":{}}`, []string{"mistypedFlags"}},
		{catalog.Kubelet, "--manifest-url-header=a:1 --manifest-url-header=b:2", `{"manifest-url-header":"a:1,b:2"}`, nil},
		{catalog.Scheduler, "--vmodule=a=1 --vmodule=b=2", `{"vmodule":"a=1,b=2"}`, nil},
		{catalog.Kubelet, "--manifest-url-header=a=b", `{}`, []string{"mistypedFlags"}},
		{catalog.Kubelet, "--topology-manager-policy-options=a=1,b=2,", `{"topology-manager-policy-options":{"a":"1","b":"2"}}`, nil},
		{catalog.Kubelet, "--version=yes", `{}`, []string{"mistypedFlags"}},
		{catalog.Etcd, "-client-cert-auth --name 1", `{"client-cert-auth":true,"name":"1"}`, nil},
	} {
		line, facts := parse(test.component, test.words)
		got, _ := json.Marshal(line.Flags.Plain())
		if string(got) != test.want || !slices.Equal(facts.Keys(), test.facts) {
			t.Errorf("%s gives %s and %v, want %s and %v", test.words, got, facts.Keys(), test.want, test.facts)
		}
	}
}

func TestTopologyOptionsAreSplitFrom131(t *testing.T) {
	for minor, want := range map[catalog.Minor]string{30: "1,b=2", 31: "1"} {
		line := Parse(catalog.Kubelet, minor, model.Args(sourcetest.Text("args", "--topology-manager-policy-options=a=1,b=2").Split(" ")), setting.NewFacts())
		if got := line.Flags.Get("topology-manager-policy-options", "a").Text; got != want {
			t.Errorf("on %s the first option is %q, want %q", minor, got, want)
		}
	}
}

func TestAHoleMayStandForFlags(t *testing.T) {
	if line, _ := parse(catalog.Kubelet, "«more» --max-pods=5"); line.Hole == "" || line.Flags.Get("max-pods") == nil {
		t.Errorf("a word that is a hole gives %+v", line)
	}
	if line, facts := parse(catalog.Kubelet, "--max-«what»=5"); len(line.Patterns) != 1 || len(facts.Keys()) > 0 {
		t.Errorf("a name with a hole gives %+v and %v", line, facts.Keys())
	}
}

func TestEveryDefaultFitsItsFlag(t *testing.T) {
	for _, component := range []catalog.Component{catalog.Kubelet, catalog.KubeProxy, catalog.APIServer, catalog.ControllerManager, catalog.Scheduler} {
		for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
			for name, flag := range catalog.Flags(component, minor) {
				if flag.Default != "" && !Default(flag).Known() {
					t.Errorf("%s %s: the default %q of --%s is no %s", component, minor, flag.Default, name, flag.Type)
				}
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("--max-pods=5 -v 2 --feature-gates=A=true,«x» --cluster-dns=\"a,b --eviction-hard=a<1 -- x")
	f.Add("- -v --=  --node-labels=, –-max-pods")
	f.Fuzz(func(t *testing.T, words string) {
		for _, component := range []catalog.Component{catalog.Kubelet, catalog.APIServer, catalog.Etcd} {
			line, facts := parse(component, words)
			if len(line.Given) > strings.Count(words, " ")+1 {
				t.Errorf("%d flags come of fewer words", len(line.Given))
			}
			for _, root := range []*setting.Setting{line.Flags, facts.Setting} {
				for _, pattern := range []string{"*", "*.*"} {
					root.Each(pattern, func(_ []string, found *setting.Setting) { sourcetest.Inside(t, found.Place()) })
				}
			}
		}
	})
}
