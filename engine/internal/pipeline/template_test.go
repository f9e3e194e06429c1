package pipeline_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
)

const (
	envTemplate = "roles/node/templates/kubelet.env.j2"
	defaults    = "roles/node/defaults/main.yml"
)

// role returns an Ansible role that installs the kubelet's extra arguments.
func role(values, args string) string {
	return "-- roles/node/tasks/main.yml --\n- template: {src: kubelet.env.j2, dest: /etc/default/kubelet}\n" +
		"-- " + defaults + " --\n" + values + "\n-- " + envTemplate + " --\nKUBELET_EXTRA_ARGS=\"" + args + "\"\n"
}

func TestTheLevelOfAFindingInATemplate(t *testing.T) {
	for name, c := range map[string]struct {
		values, args string
		want         []string
	}{
		"with the defaults": {"a: true", "{% if a %}--nonsense{% endif %}", []string{envTemplate + " error unknown-flag…"}},
		"on every path":     {"", "--nonsense {% if a %}--v=1{% endif %}", []string{envTemplate + " error unknown-flag…"}},
		"in a forced branch": {
			"a: x", "{% if a == 'y' %}--nonsense{% endif %}", []string{envTemplate + " warning unknown-flag…This holds when a == 'y'."},
		},
		"in a guessed branch": {
			"", "{% if a %}--v=1{% else %}--nonsense{% endif %}", []string{envTemplate + " warning unknown-flag…This holds when a is not set."},
		},
		"in a guessed branch of a forced one": {
			"a: x", "{% if a == 'x' %}{% elif a == 'y' %}--nonsense{% endif %}", []string{envTemplate + " warning unknown-flag…This holds when a == 'y'."},
		},
		"under a value that reads like a condition": {
			"", "{% if a == 'a and b and b and c' %}--v=1{% else %}--nonsense{% endif %}",
			[]string{envTemplate + " warning unknown-flag…This holds when a != 'a and b and b and c'."},
		},
		"in a blank":  {"port: ''", "--v={{ port }}", []string{envTemplate + " warning invalid-flag-value…This holds when port is left empty."}},
		"in a value":  {"a: {nonsense: 1}", "{% for k, v in a.items() %}--{{ k }}={{ v }}{% endfor %}", []string{defaults + " error unknown-flag…"}},
		"ruled out":   {"kube_version: 1.20.0", "{% if kube_version is version('1.24', '<') %}--network-plugin=cni{% endif %}", nil},
		"in two arms": {"a: true", "{% if a %}--v=1{% else %}--v=2{% endif %}", nil},
		"in two branches": {
			"a: false\nb: false", "\\\n{% if a %}--v=1 {% endif %}\\\n{% if b %}--v=2{% endif %}",
			[]string{envTemplate + " warning repeated-flag…This holds when a is true and b is true."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, checktest.Run(t, checktest.Options(t, "1.34", role(c.values, c.args))), c.want...)
		})
	}
}

func TestOptionalSettingsThatNeedEachOther(t *testing.T) {
	const unit = "-- kube-apiserver.service.j2 --\n[Service]\nExecStart=/bin/kube-apiserver --etcd-servers=http://a:2379 --service-account-issuer=https://a \\\n" +
		"--service-account-key-file=/a --service-account-signing-key-file=/a {% if id is defined %}--oidc-client-id={{ id }}{% endif %} "
	expect(t, checktest.Run(t, checktest.Options(t, "1.34", unit+"{% if url is defined %}--oidc-issuer-url={{ url }}{% endif %}\n")))
	expect(t, checktest.Run(t, checktest.Options(t, "1.34", unit+"\n")), "kube-apiserver.service.j2 warning invalid-oidc-flags…")
}

func TestATemplateIsRenderedForEachMinor(t *testing.T) {
	archive := role("kube_version: 1.23.1", "{% if kube_version is version('1.25', '<') %}--network-plugin=cni{% endif %}")
	expect(t, checktest.Run(t, checktest.Options(t, "1.23-1.26", archive)), envTemplate+" error removed-flag…This holds on 1.24.")
	stated := strings.Replace(archive, "1.23.1", "1.24.1", 1)
	expect(t, checktest.Run(t, checktest.Options(t, "", stated)), envTemplate+" error removed-flag…")
}

func TestAVersionThatComesFromTheTargetIsNotStated(t *testing.T) {
	result := checktest.Run(t, checktest.Options(t, "", `
-- kubeadm.yaml.j2 --
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: {{ kube_version }}
apiServer:
  extraArgs: [{name: insecure-port, value: "0"}]
`))
	expect(t, result, "kubeadm.yaml.j2 warning removed-flag…is only assumed.")
}

// joined is a role whose unit, env file and configuration make one kubelet.
const joined = `
-- roles/node/tasks/main.yml --
- template: {src: unit.j2, dest: /etc/systemd/system/kubelet.service}
- template: {src: config.j2, dest: "{{ dir }}/kubelet.yaml"}
-- roles/node/templates/unit.j2 --
[Service]
ExecStart=/usr/bin/kubelet --config={{ dir }}/kubelet.yaml --kubeconfig={{ dir }}/kubelet.conf
-- roles/node/templates/config.j2 --
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
{% if eager %}
imageGCHighThresholdPercent: {{ high }}
{% endif %}
address: {{ address }}
-- roles/node/defaults/main.yml --
dir: /etc/kubernetes
eager: false
high: 50
`

func TestAVariantOfOneFileIsJoinedWithTheOthers(t *testing.T) {
	result := checktest.Run(t, checktest.Options(t, "1.34", joined+"address: 0.0.0.0\n"))
	expect(t, result, defaults+" warning image-gc-thresholds…This holds when eager is true.")
	if result.Components != 1 {
		t.Errorf("there are %d components", result.Components)
	}
}

func TestAValueThatBreaksYAMLIsReportedWhereItIsPasted(t *testing.T) {
	result := checktest.Run(t, checktest.Options(t, "1.34", joined+"address: '[::]:1'\n"))
	expect(t, result, "roles/node/templates/config.j2 error syntax-error…from roles/node/defaults/main.yml:4 is pasted into this line.")
	if got := result.Findings[0].Span.String(); got != "address: {{ address }}" {
		t.Errorf("the finding lies at %q", got)
	}
}

func TestBrokenIndentationBesideAnUnknownValue(t *testing.T) {
	const head = "-- kubelet.yaml.j2 --\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
	expect(t, checktest.Run(t, checktest.Options(t, "1.34", head+"port: {{ a }}\naddress: b:\n")), "kubelet.yaml.j2 error syntax-error…")
	expect(t, checktest.Run(t, checktest.Options(t, "1.34", head+"featureGates: {{ a }}{b: true}\n")),
		"kubelet.yaml.j2 warning syntax-error…This holds when the unknown values near it are scalars.")
}

func TestATemplateThatItsRoleDoesNotInstall(t *testing.T) {
	const old = "roles/node/templates/kubelet.old.j2"
	result := checktest.Run(t, checktest.Options(t, "1.34", role("", "--v=1")+"-- "+old+" --\nKUBELET_EXTRA_ARGS=--nonsense\n"))
	expect(t, result, old+" warning unknown-flag…This holds when a task installs kubelet.old.j2.")
}

func TestNamingAVarsFileChecksTheTemplatesThatReadIt(t *testing.T) {
	options := checktest.Options(t, "1.34", role("a: 1", "--nonsense={{ a }}")+"-- roles/other/defaults/main.yml --\nb: 1\n")
	options.Selected = func(path string) bool { return path == defaults }
	expect(t, checktest.Run(t, options), envTemplate+" error unknown-flag…")
	options.Selected = func(path string) bool { return path == "roles/other/defaults/main.yml" }
	expect(t, checktest.Run(t, options))
}

func TestATemplatePastALimitIsNamed(t *testing.T) {
	result := checktest.Run(t, checktest.Options(t, "1.34", role("", "{{ range(99999999) | join }}")))
	expect(t, result, envTemplate+" error unchecked-file…steps.")
}
