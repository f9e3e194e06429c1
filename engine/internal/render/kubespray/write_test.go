package kubespray_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/kubespray"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
)

var everyGroup = []string{"kube_control_plane", "kube_node"}

func render(t *testing.T, minor catalog.Minor, pinned kubespray.Release, groups []string, variables string) template.Rendering {
	t.Helper()
	root, fault := yaml.ParseDocument(source.NewFile("all.yml", []byte(variables)).Text())
	if fault != nil {
		t.Fatal(fault)
	}
	return eval.Explore(minor, []eval.Job{{Span: template.Whole("hosts"), Language: jinja.Language(), Do: func(r *eval.Run) {
		kubespray.Write(r, kubespray.Host{
			Machine: "host", Path: "hosts", Release: pinned, Version: root.Get(kubespray.VersionVariable).Text(),
			In: func(group string) bool { return slices.Contains(groups, group) },
			Variable: func(name string) eval.Value {
				if root.Get(name) == nil {
					return eval.Value{Kind: eval.Undefined}
				}
				return r.FromYAML(root.Get(name), nil)
			},
		})
	}}})
}

func textOf(outputs []template.Output) source.Text {
	var texts []source.Text
	for _, output := range outputs {
		texts = append(texts, source.Plain("-- node"+output.Install+" --\n"), output.Text)
	}
	return source.Concat(texts...)
}

func TestWhatKubesprayWritesHasNoFindings(t *testing.T) {
	const switches = `
kubernetes_audit: true
kubernetes_audit_webhook: true
kube_encrypt_secret_data: true
kube_webhook_token_auth: true
kube_apiserver_admission_control_config_file: true
kubelet_rotate_server_certificates: true
kube_reserved: true
enable_dual_stack_networks: true
system_reserved: true
kube_network_plugin: flannel
etcd_deployment_type: kubeadm
`
	// As a plain file, each of kubespray's own settings is judged as if a person had written it.
	for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
		for _, variables := range []string{"", switches} {
			rendering := render(t, minor, 0, everyGroup, "kube_version: v"+minor.String()+".1\n"+variables)
			all := [][]template.Output{rendering.Baseline}
			if count := len(rendering.Variants); count > 0 {
				// The last is that of the oldest release.
				all = append(all, rendering.Variants[count-1].Outputs)
			}
			for _, outputs := range all {
				for _, finding := range checktest.Run(t, checktest.Options(t, minor.String(), textOf(outputs).String())).Findings {
					if finding.Level().String() == "error" {
						t.Errorf("%s: %s", minor, finding.Message)
					}
				}
			}
		}
	}
}

func TestOnlyTheInventorysTextHasAPlace(t *testing.T) {
	text := textOf(render(t, 34, 0, everyGroup, "kube_version: 1.34.1\nkubernetes_audit: yes\nkube_proxy_mode: nftables\n").Baseline)
	for word, want := range map[string]string{"nftables": "nftables", "audit-log-maxage": "yes", "maxPods": "", "10.233.0.0/18": ""} {
		at := strings.Index(text.String(), word)
		if got := text.Slice(at, at+len(word)).Span().String(); got != want {
			t.Errorf("%s is at %q, want %q", word, got, want)
		}
	}
}

func TestTheReleasesThatMayRunAnInventory(t *testing.T) {
	const stale = "kubelet_node_custom_flags: [--old]\n"
	for name, test := range map[string]struct {
		minor     catalog.Minor
		pinned    kubespray.Release
		variables string
		// want names each rendering that has the flag.
		want []string
	}{
		"all of them read it":         {27, 0, "kube_version: v1.27.1\n" + stale, []string{"baseline"}},
		"none does":                   {34, 0, "kube_version: 1.34.1\n" + stale, nil},
		"an older one does":           {30, 0, "kube_version: v1.30.1\n" + stale, []string{"kubespray == '2.26'"}},
		"it is pinned":                {30, 26, "kube_version: v1.30.1\n" + stale, []string{"baseline"}},
		"the pin cannot install it":   {34, 26, "kube_version: 1.34.1\n" + stale, nil},
		"the version has no v":        {30, 0, "kube_version: 1.30.1\n" + stale, nil},
		"a variable is a newer one's": {30, 0, "kube_version: v1.30.1\nkubeadm_patches_dir: /p\n" + stale, nil},
	} {
		t.Run(name, func(t *testing.T) {
			rendering := render(t, test.minor, test.pinned, everyGroup, test.variables)
			var got []string
			if strings.Contains(textOf(rendering.Baseline).String(), "--old") {
				got = []string{"baseline"}
			} else {
				for _, variant := range rendering.Variants {
					if strings.Contains(textOf(variant.Outputs).String(), "--old") {
						got = append(got, variant.Condition.String())
					}
				}
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestEachGroupGetsItsFiles(t *testing.T) {
	kubelet := []string{"kubelet-config.yaml", "kubelet.env", "kubelet.service"}
	controlPlane := append([]string{"kubeadm-config.yaml", "kubescheduler-config.yaml"}, kubelet...)
	for group, want := range map[string][]string{"etcd": nil, "kube_node": kubelet, "calico_rr": kubelet, "kube_control_plane": controlPlane, "kube-master": controlPlane} {
		var got []string
		for _, output := range render(t, 34, 0, []string{group}, "kube_version: 1.34.1").Baseline {
			got = append(got, output.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gets %q, want %q", group, got, want)
		}
	}
}
