package puppet

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// node is an environment with a module that writes the kubelet's flags.
const node = `
-- hiera.yaml --
version: 5
hierarchy: [{name: a, path: 'nodes/%{fqdn}.yaml'}, {name: b, path: common.yaml}]
-- modules/node/manifests/init.pp --
class node ($v = $node::unrelated::v) { file { '/etc/default/kubelet': content => template('node/kubelet.erb') } }
-- modules/node/templates/kubelet.erb --
KUBELET_EXTRA_ARGS=--v=<%= @v %>
`

func TestBrokenFiles(t *testing.T) {
	const conflict = "<<<<<<< HEAD\n=======\n>>>>>>> topic\n"
	for _, c := range []struct{ name, content, want string }{
		{"data/common.yaml", "a: 1\nb: c: d\n", "refused data/common.yaml:2"},
		{"data/common.yaml", "a: %{fqdn}\n", "refused data/common.yaml:1"},
		{"data/common.yaml", conflict, "refused data/common.yaml:1"},
		{"data/common.yaml", templatetest.Huge, "limit data/common.yaml:1"},
		{"data/common.yaml", "# c\n---\na: !tag 1\na: 2\n---\n[\n", ""},
		{"data/common.yaml", "a: {{ b }}\n", "unevaluated data/common.yaml:1"},
		{"data/common.yaml", "  a: 1\nb: 2\n", "unevaluated data/common.yaml:2"},
		{"data/nodes/a.yaml", "node::other: 1\nb: c: d\n", "refused data/nodes/a.yaml:2"},
		{"data/nodes/web.yaml", "nginx::port: 1\nb: c: d\n", ""},
		{"data/common.yaml.sample", "b: c: d\n", ""},
		{"hiera.yaml", "version: 5\nb: c: d\n", "refused hiera.yaml:2"},
		{"modules/node/manifests/init.pp", "class node {\n  file { '/a':\n    mode => '0644'\n    content => 'a',\n  }\n}\n", "refused modules/node/manifests/init.pp:4"},
		{"modules/node/manifests/init.pp", "# c\nclass node {\n  if $a {\n}\n", "refused modules/node/manifests/init.pp:2"},
		{"modules/node/manifests/init.pp", "class node { $a += [1] }\n", "unevaluated modules/node/manifests/init.pp:1"},
		{"modules/node/manifests/unrelated.pp", "class node::unrelated { $v = 'a }\n", "refused modules/node/manifests/unrelated.pp:1"},
		{"modules/node/manifests/also_unrelated.pp", "class node::also_unrelated {\n", ""},
		{"manifests/unrelated.pp", "include node\n" + conflict, "refused manifests/unrelated.pp:2"},
		{"modules/web/manifests/init.pp", "class web {\n", "unevaluated modules/web/manifests/init.pp:1"},
		{"modules/node/examples/init.pp", "class {\n", ""},
		{"modules/node/templates/kubelet.erb", "A=1\n<% if @v %>\n", "refused modules/node/templates/kubelet.erb:2"},
		{"modules/node/templates/kubelet.erb", conflict, "refused modules/node/templates/kubelet.erb:1"},
		{"modules/node/templates/kubelet.old.erb", "<% if @v %>\n", "unevaluated modules/node/templates/kubelet.old.erb:1"},
		{"loose/kubelet.epp", "A=1\nB=<%= $b\n", "refused loose/kubelet.epp:2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			templatetest.ExpectUnchecked(t, templatetest.Render(t, find(node+"-- "+c.name+" --\n"+c.content), 34), c.want)
		})
	}
}

func TestBrokenDataForAModuleOutsideTheTree(t *testing.T) {
	const data = "-- hieradata/common.yaml --\nk8s::node::kubelet::arguments: {v: 2}\nb: c: d\n"
	templatetest.ExpectUnchecked(t, templatetest.Render(t, find(data), 34), "refused hieradata/common.yaml:2")
}

func TestDataOutsideTheFolderOfItsHierarchy(t *testing.T) {
	expect(t, 34, node+"-- config/hiera.yaml --\ndefaults: {datadir: ../values}\nhierarchy: [{path: common.yaml}]\n-- values/common.yaml --\nnode::v: 3\n",
		"/etc/default/kubelet: KUBELET_EXTRA_ARGS=--v=3")
}

func TestDefaultsAndOverrides(t *testing.T) {
	class := func(body string) string { return "-- manifests/init.pp --\nclass a {\n" + body + "\n}\n" }
	expect(t, 34, class("file { '/a': content => 'b' } File { ensure => absent }"))
	expect(t, 34, class("File { content => 'b' } file { '/a': }"), "/a: b")
	expect(t, 34, class("Systemd::Dropin_file { unit => 'a.service' } systemd::dropin_file { 'b.conf': content => 'c' }"), "/etc/systemd/system/a.service.d/b.conf: c")
	for _, override := range []string{"File['/a']", "File <| title == '/a' |>"} {
		outputs := templatetest.Render(t, find(class("file { ['/a']: content => 'old' } file { '/b': content => 'b' }\n"+override+" { content => 'new' }")), 34).Baseline
		if len(outputs) != 3 || outputs[2].Text.String() != "new" || len(outputs[1].Branches)+len(outputs[2].Branches) > 0 ||
			len(outputs[0].Branches) != 1 || outputs[0].Branches[0].Condition.String() != "manifests/init.pp:3 does not override it" {
			t.Errorf("%s gives %+v", override, outputs)
		}
	}
	templatetest.ExpectUnchecked(t, templatetest.Render(t, find(class("File <| tag == b |> { content => 'c' }")), 34), "unevaluated manifests/init.pp:2")
}

func TestAConditionFurtherUpCounts(t *testing.T) {
	const classes = "class a::server { include a::config }\nclass a::config { file { '/a': content => 'b' } }\n"
	const optional = "-- a/manifests/init.pp --\nclass a ($server = false) { if $server { include a::server } }\n" + classes
	// The users of a module that stands alone may include any of its classes.
	expect(t, 34, optional, "/a: b")
	expect(t, 34, optional+"-- manifests/site.pp --\nnode default { include a }\n", "when a::server is true: /a: b")
	const old = "-- a/manifests/init.pp --\nclass a ($kube_version = '1.20.0') { if versioncmp($kube_version, '1.24') < 0 { include a::server } }\n" + classes
	expect(t, 23, old, "/a: b")
	expect(t, 34, old)
}

func TestManifestsAreRefusedAsByPuppet(t *testing.T) {
	texts := templatetest.Mutations(`class a::b (Optional[String[1]] $c = undef, Hash $d = { 'e' => [1, 2.5] }) inherits a {
  include a::c, a::d
  $f = $c ? { /x/ => "f ${d['e'][0]} $c g", default => 'g' }
  if $c and !$d { fail('h') } elsif $c in ['i'] { } else { notice 'j' }
  case $c { 'k', 'l': { $m = -1 } default: { } }
  $d.each |String $k, $v| { @file { $k: ensure => file, * => $v; default: mode => '0644' } }
  File { owner => root } File <| tag == 'n' |> { mode +> '0600' };
  package { 'o': } -> class { 'p': q => lookup('r', { merge => deep }) } ~> Service['s']
  $t = @("END"/L)
    text ${c}
    | END
}
type A::T = Variant[Integer[1, default], Enum['u']] /* note */
function a::f(*$v) >> String { unless $v { 'w' } }
node 'x', /y/ { }
`)
	verdicts := templatetest.ByRuby(t, `require 'puppet'; require 'json'
puts JSON.generate(JSON.parse(STDIN.read).map { |text|
  begin Puppet::Pops::Parser::EvaluatingParser.new.parse_string(text).body ? '' : 'refused'; rescue StandardError; 'refused' end
})`, texts)
	templatetest.CompareRefusals(t, texts, verdicts, 0.5, func(text source.Text) *source.Error {
		_, fault := parseManifest(text)
		return fault
	})
}
