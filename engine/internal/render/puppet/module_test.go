package puppet

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

func find(archive string) []template.Project {
	return Find(templatetest.Archive(archive), template.Vars{})
}

func expect(t *testing.T, target catalog.Minor, archive string, want ...string) {
	t.Helper()
	templatetest.Expect(t, templatetest.Render(t, find(archive), target), want...)
}

const flagsModule = `
-- manifests/init.pp --
class kube (String $version = '1.29.4', Optional[String] $zone = undef, Enum[crio, containerd] $runtime = crio) {
  $folder = '/etc/default'
}
-- manifests/kubelet.pp --
class kube::kubelet (Hash $arguments = {}) {
  if versioncmp($kube::version, '1.27') < 0 { $old = { container_runtime => remote } } else { $old = {} }
  $socket = $kube::runtime ? { crio => 'crio.sock', containerd => 'containerd.sock', default => 'impossible' }
  $flags = kube::flags({ node_ip => $facts['ip'], zone => $kube::zone, socket => $socket } + $old + $arguments)
  file { "${kube::folder}/kubelet": content => epp('kube/env.epp', { value => $flags.join(' ') }) }
}
-- templates/env.epp --
<%- | String $value, String $name = 'ARGS' | -%>
<%= $name %>="<%= $value %>"
-- lib/puppet/functions/kube/flags.rb --
Puppet::Functions.create_function(:'kube::flags') do
  dispatch :spell do
    param 'Hash', :settings
  end
  def spell(settings)
    settings.reject { |_, v| v.nil? }.map { |k, v| "--#{k.tr('_', '-')}=#{v}" }
  end
end
`

func TestFlagsReachAFileThroughAFunctionAndATemplate(t *testing.T) {
	expect(t, 29, flagsModule,
		`/etc/default/kubelet: ARGS="--node-ip=${facts.ip} --socket=crio.sock"`,
		`when kube::zone is defined: /etc/default/kubelet: ARGS="--node-ip=${facts.ip} --zone=${zone} --socket=crio.sock"`,
		`when kube::runtime != 'crio': /etc/default/kubelet: ARGS="--node-ip=${facts.ip} --socket=containerd.sock"`)
}

func TestTheTargetDecidesVersionTests(t *testing.T) {
	text := templatetest.Render(t, find(flagsModule), 26).Baseline[0].Text
	at := strings.Index(text.String(), "--container-runtime")
	if at < 0 {
		t.Fatalf("got %s", text)
	}
	if span := text.Slice(at, at+len("--container-runtime")).Span(); span.File.Path != "manifests/kubelet.pp" || span.String() != "container_runtime" {
		t.Errorf("the flag is mapped to %q in %s", span, span.File.Path)
	}
}

func TestTheUsersValuesWin(t *testing.T) {
	vars := template.Vars{Values: map[string]string{"kube::kubelet::arguments": "{v: 2}", "runtime": "containerd", "facts": "{ip: 10.0.0.1}"}}
	got := templatetest.Describe(templatetest.Render(t, Find(templatetest.Archive(flagsModule), vars), 29))[0]
	if want := `/etc/default/kubelet: ARGS="--node-ip=10.0.0.1 --socket=containerd.sock --v=2"`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestStatedVersion(t *testing.T) {
	for want, archive := range map[string]string{
		"1.29.4": flagsModule,
		"1.31.0": flagsModule + "-- data/common.yaml --\nkube::version: 1.31.0\n",
		"1.23":   "-- manifests/a.pp --\nclass k8s::proxy (K8s::Version $version) {}\n-- types/version.pp --\ntype K8s::Version = Enum['1.23', '1.9']\n",
		"v1.30":  "-- manifests/a.pp --\nclass site::params { $kubernetes_version = 'v1.30' }\n",
		"":       "-- manifests/a.pp --\nclass k8s::cni ($version = '1.2.0', $crio_version = '1.28') {}\n",
	} {
		if got := find(archive)[0].Clusters()[0].Version.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAVersionIsSpeltAsItsTypeAllows(t *testing.T) {
	expect(t, 23, `
-- a.pp --
class k8s (Enum['1.16', '1.23'] $version) {
  file { '/a': content => $version ? { '1.16' => old, '1.23' => new } }
}`, "/a: new")
}

func TestParameterTypes(t *testing.T) {
	expect(t, 34, `
-- a.pp --
class a (Variant[String, Array[String]] $cidr = '10.0.0.0/8', Boolean $strict, Integer $port) {
  file { '/a': content => to_json({ cidr => $cidr, port => $port, mode => $strict ? { true => 1, false => 0 } }).regsubst('\s', '', 'G') }
}`,
		`/a: {"cidr":"10.0.0.0/8","port":${port},"mode":0}`,
		`when a::strict == true: /a: {"cidr":"10.0.0.0/8","port":${port},"mode":1}`,
		`when a::cidr is a list: /a: {"cidr":[${a_cidr_0}],"port":${port},"mode":0}`)
}

func TestDeclarationsGiveParameters(t *testing.T) {
	expect(t, 34, `
-- modules/kube/manifests/init.pp --
class kube ($mode = 'default', $level = 1) { file { '/a': content => "$mode $level" } }
-- modules/kube/examples/manifests/site.pp --
class { 'kube': mode => 'example' }
-- modules/profile/manifests/unrelated.pp --
class profile::one ($mode = lookup('proxy.mode')) { class { 'kube': mode => $mode, level => undef } }
class profile::two { class { '::kube': * => { mode => 'two' } } }
-- hieradata/common.yaml --
proxy: {mode: ipvs}
kube::mode: overruled
kube::level: 3
`, "/a: ipvs 3", "when profile::two declares kube: /a: two 3")
}

func TestEachEnvironmentHasItsOwnModules(t *testing.T) {
	expect(t, 34, `
-- dev/modules/kube/manifests/init.pp --
class kube ($mode = 'default') { file { '/a': content => $mode } }
-- prod/modules/kube/manifests/init.pp --
class kube ($mode = 'default') { file { '/a': content => $mode } }
-- prod/manifests/site.pp --
node /^k8s/ { class { 'kube': mode => 'prod' } }
`, "/a: default", "/a: prod")
}

func TestAClassHasTheConditionOfItsInclude(t *testing.T) {
	expect(t, 34, `
-- manifests/init.pp --
class kube ($version = '1.20.0', $controller = false, $token = undef) {
  if versioncmp($version, '1.24') < 0 { include kube::docker }
  if $controller { contain kube::first, kube::second }
}
class kube::docker { file { '/docker': content => template('kube/docker.erb'); '/cni': source => 'puppet:///modules/kube/cni' } }
class kube::first { file { '/first': content => 'a' } }
class kube::second {
  unless $kube::token { fail('needs a token') }
  file { '/second': content => "$kube::token" }
}
-- files/cni --
ruled out
-- templates/docker.erb --
ruled out
`, "when kube::controller is true: /first: a",
		"when kube::controller is true: /first: a", "when kube::controller is true: /second: ${token}")
}

func TestHierarchy(t *testing.T) {
	expect(t, 34, `
-- hiera.yaml --
version: 5
defaults: {datadir: values}
hierarchy:
  - {name: nodes, path: "nodes/%{trusted.certname}.yaml"}
  - {name: all, paths: [first.yaml, last.yaml]}
-- values/nodes/n1.yaml --
kube::gates: {B: false}
-- values/first.yaml --
lookup_options:
  ^kube::g.*: {merge: {strategy: deep}}
kube::name: "%{facts.hostname}.%{lookup('domain')}%{literal('%')}"
kube::gates: "%{alias('gates')}"
-- values/last.yaml --
kube::name: overruled
domain: example
gates: {A: true}
-- values/unlisted.yaml --
kube::other: never
-- modules/kube/data/common.yaml --
kube::name: overruled
kube::other: module
-- modules/kube/manifests/init.pp --
class kube ($name, $gates, $other) {
  file { '/a': content => "$name $gates $other ${hiera('missing', 1)} ${lookup('absent', { default_value => 2 })}" }
}
`,
		"/a: ${facts.hostname}.example% {A => true} module 1 2",
		"n1:/a: ${facts.hostname}.example% {A => true, B => false} module 1 2")
}

func TestFlagsForAModuleThatIsNotInTheTree(t *testing.T) {
	projects := find(`
-- hieradata/common.yaml --
k8s::version: 1.30.1
k8s::node::kubelet::arguments: {max_pods: 5, node_ip: "%{facts.ip}"}
k8s::install::crio::arguments: {a: 1}
kubernetes::controllermanager_extra_arguments: ['profiling: "false"', --v=2]
other::proxy::arguments: {a: 1}
`)
	if got := projects[0].Clusters()[0].Version.String(); got != "1.30.1" {
		t.Errorf("the version is %q", got)
	}
	templatetest.Expect(t, templatetest.Render(t, projects, 30),
		"kubelet: --max-pods=5|--node-ip=${facts.ip}", `kube-controller-manager: --profiling="false"|--v=2`)
}

func TestInstallPaths(t *testing.T) {
	expect(t, 34, `
-- manifests/init.pp --
class kube {
  file { default: content => 'a'; ['/one', '/two']: ; 'three': path => '/three'; '/gone': ensure => absent }
  file { '/served': source => ['puppet:///modules/kube/absent', 'puppet:///modules/kube/policy.yaml'] }
  file { '/fetched': source => 'puppet:///private/a' }
  @@file { '/elsewhere': content => 'a' }
  systemd::unit_file { 'a.service': content => 'b' }
  systemd::dropin_file { '10.conf': unit => 'a.service', content => 'c' }
  systemd::manage_dropin { '20.conf': unit => 'a.service', service_entry => { 'ExecStart' => ['', '/bin/a'] } }
  systemd::service { 'b': override => true, content => 'd' }
  systemd::override { 'c': unit => 'b', content => 'e' }
  concat::fragment { 'z': target => '/parts', order => '01', content => 'f'; 'y': target => '/parts', content => 'g' }
  file_line { 'extra': path => '/etc/default/kubelet', line => 'KUBELET_EXTRA_ARGS=--v=2' }
  kubectl_apply { 'map': api_version => 'v1', kind => 'ConfigMap', content => { data => {} } }
  kube::config { 'proxy': port => 1 }
  create_resources('kube::config', { 'scheduler' => {} }, { port => 2 })
}
define kube::config ($port, $folder = '/etc') { file { "${folder}/${title}": content => "$port" } }
define kube::unused ($port) { file { "/${name}.conf": content => "$port" } }
-- files/policy.yaml --
kind: Policy
`, `map: apiVersion: "v1"|kind: "ConfigMap"|metadata:|  name: "map"|data: {}`, "/one: a", "/two: a", "/three: a", "/served: kind: Policy", "/fetched: ${source}",
		"/elsewhere: a", "/etc/systemd/system/a.service: b", "/etc/systemd/system/a.service.d/10.conf: c",
		"/etc/systemd/system/a.service.d/20.conf: [Service]|ExecStart=|ExecStart=/bin/a",
		"/etc/systemd/system/b.service.d/puppet-override.conf: d", "/etc/systemd/system/b.service.d/c.conf: e",
		"/etc/proxy: 1", "/etc/scheduler: 2", "/parts: fg|${fragments}", "/${title}.conf: ${port}", "/etc/default/kubelet: KUBELET_EXTRA_ARGS=--v=2")
}

func TestTemplatesThatNothingRendersAreCheckedAlone(t *testing.T) {
	expect(t, 30, `
-- a.erb --
<%= @name %><% if scope.function_versioncmp([@kubernetes_version, '1.24']) < 0 %> old<% end %>
-- b.epp --
<%- | Integer $port, $on = false | -%>
<%= $port %><% if $on { %> on<% } %>
-- broken.erb --
<% if %>
-- page.html.erb --
<% if %>
-- unrelated.erb --
<% if %>
`, "a: ${name}", "b: ${port}", "when on is true: b: ${port} on",
		"unchecked broken.erb: the template cannot be read as ERB: this syntax is wrong, or is not supported")
}

func TestATemplateWhoseNameIsPartlyUnknown(t *testing.T) {
	expect(t, 30, `
-- manifests/init.pp --
class kube { file { '/a': content => template("kube/${facts['os']}.erb") } }
-- templates/debian.erb --
d
`, "/a: ${template_kube_facts.os_.erb}", "when the template is templates/debian.erb: /a: d")
}

func TestFlagsWithoutTheirTemplate(t *testing.T) {
	expect(t, 30, `
-- controller_manager.pp --
class k8s::server::controller_manager {
  $args = k8s::format_arguments({ leader_elect => true })
  file { '/a': content => epp('k8s/absent.epp', { args => $args }) }
}`, "/a: ${epp_k8s_absent.epp}", "kube-controller-manager: --leader-elect=true")
}

func BenchmarkHundredClasses(b *testing.B) {
	var archive strings.Builder
	for i := range 100 {
		fmt.Fprintf(&archive, "-- manifests/c%d.pp --\nclass kube::c%[1]d ($on = false) { file { '/%[1]d': content => $on ? { true => $kube::folder, false => '' } } }\n", i)
	}
	for b.Loop() {
		find(flagsModule + archive.String())[0].Clusters()[0].Render(34)
	}
}

func TestAClientOfEtcdIsLeftAlone(t *testing.T) {
	if projects := find("-- manifests/init.pp --\nclass proxy { file { '/a': content => 'etcd=localhost' } }"); len(projects) > 0 {
		t.Errorf("got %d projects", len(projects))
	}
}
