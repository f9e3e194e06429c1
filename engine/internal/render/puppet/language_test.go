package puppet

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// An example is code that sets $x, and the text of "${x}".
type example struct{ code, want string }

// examples are also held against Puppet itself.
var examples = []example{
	{`$a = 'v' $h = {k => [1, 2]} $x = "$a ${a}b ${h['k'][1]} ${$a.upcase} \$a \"\t\\ \q"`, "v vb 2 V $a \"\t\\ \\q"},
	{`$x = 'a\'b\\c\n$a'`, `a'b\c\n$a`},
	{"/* a\ncomment */ $x = [a-b, c::d, undef, 1.5, 0x10, 010, {a => true}] # another", "[a-b, c::d, , 1.5, 16, 8, {a => true}]"},
	{`$x = [1 + 2 * 3, 7 / 2, -7 % 3, 1 < 2 and !(2 <= 1), 'a' and 'b', undef or false]`, "[7, 3, 2, true, true, false]"},
	{`$x = ['A' == 'a', 'a' != 'b', 'B' in ['a', 'b'], 'UB' in 'kube', 'k' in {k => 1}, /^k/ in ['a', 'k8s'], 1 == '1']`, "[true, true, true, true, true, true, false]"},
	{`$x = [[1] + [2] + 3, [1] << [2], [1, 2, 1] - 1, {a => 1, b => 2} + {a => 3}, {a => 1, b => 2} - [a]]`, "[[1, 2, 3], [1, [2]], [2], {a => 3, b => 2}, {b => 2}]"},
	{`$a = [1, 2, 3, 4] $x = [$a[-1], $a[1, 2], $a[1, -1], $a[9], 'kubelet'[0, 4], {a => 1}[b], [*$a, 5].size]`, "[4, [2, 3], [2, 3, 4], , kube, , 5]"},
	{`[$a, $b] = [1, 2] [$c] = {c => 3} $x = "$a$b$c"`, "123"},
	{`$x = '1.12.3' ? { /^1\.1(0|1)/ => 'old', default => 'new', /^1\.12/ => 'mid', }`, "mid"},
	{`$x = 1 + 1 == 2 ? { true => 'yes', false => 'no' }`, "yes"},
	{`$x = 1 ? { 1 => [b, a] }.sort + [c]`, "[a, b, c]"},
	{`case 'RedHat' { 'debian', 'ubuntu': { $x = 1 } 'redhat': { $x = 2 } default: { $x = 3 } }`, "2"},
	{`$x = case [1] { String: { 's' } Array[Integer]: { 'a' } }`, "a"},
	{`if '' { $a = 1 } else { $a = 2 } unless 0 { $b = 1 } else { $b = 2 } $c = if false { 1 } elsif undef { 2 } $x = "$a$b[$c]"`, "12[]"},
	{`type Mode = Enum[a, b] $x = ['a' =~ Mode, 'c' =~ Optional[Mode], undef =~ Optional[Mode], [1] =~ Array[Data, 2], 5 =~ Integer[1, 4], '' =~ String[1], 1 =~ NotUndef, 'ab' =~ Pattern[/^a/], 'a' !~ '^b']`,
		"[true, false, true, false, false, false, true, true, true]"},
	{`$x = {a => 1, b => undef}.filter |$k, $v| { $v =~ NotUndef }.map |String $k, $v| { "--${k}=${v}" }.join(' ')`, "--a=1"},
	{`$x = [a, b].map |$i, $v| { "$i$v" } + {k => 1}.map |$pair| { $pair[0] }`, "[0a, 1b, k]"},
	{`$x = {a => 1, b => 2}.reduce('') |$memo, $pair| { "${memo}${pair[0]}${pair[1]}" }`, "a1b2"},
	{`$x = [1, 2, 3, 4].map |$n| { if $n == 2 { next(0) } if $n == 4 { break() } $n }`, "[1, 0, 3]"},
	{`$x = [with(1, 2) |$a, $b| { $a + $b }, undef.then |$v| { 1 }, undef.lest || { 2 }, [1].any |$n| { $n > 0 }, [1].all |$n| { $n > 1 }]`, "[3, , 2, true, false]"},
	{`function twice(String $s, $with = '-') >> String { if $s == '' { return('none') } "$s$with$s" } $x = [twice('a'), twice('')]`, "[a-a, none]"},
	{`$x = [versioncmp('1.9', '1.20'), versioncmp('1.20.1', '1.20'), versioncmp('1.20', '1.20')]`, "[-1, 1, 0]"},
	{`$x = [regsubst('a-b-c', '-', '_'), regsubst('a-B', '[a-z]', '<\0>', 'GI'), regsubst(['a"'], '"', '\"', 'G'), 'a.b'.split('[.]'), sprintf('%s=%d', a, 1)]`, `[a_b-c, <a>-<B>, [a\"], [a, b], a=1]`},
	{`$x = [flatten('a', [[b]]), [b, a, b].unique.sort, empty(''), empty(undef), empty(0), {a => {b => [7]}}.get('a.b.0'), {}.get('a', 1), {a => 1}.dig(b)]`, "[[a, b], [a, b], true, true, false, 7, 1, ]"},
	{`$x = [Sensitive('s').unwrap, String(1), Integer('12') + 1, Array('a', true), Hash([[a, 1]]), assert_type(String, 'a'), Boolean('yes')]`, "[s, 1, 13, [a], {a => 1}, a, true]"},
	{"$a = 1 $x = [@(A), @(\"B\"/L)].join('+')\n  $a \\n\n  | A\n    one \\\n    ${a}\n      \\$a\n    |- B\n", "$a \\n\n+one 1\n  \\1"},
	{"$x = @(\"END\":text/$t)\n  \\$a\\t\\n\n  END\n", "  $a\t\\n\n"},
	{"$x = inline_epp('<%- | $a, $b = 2 | -%>\n  <%- [$a, $b].each |$n| { -%>\n- <%= $n %> <%# note %><%% %%>\n<% } -%>\n', {a => 1})", "- 1 <% %>\n- 2 <% %>\n"},
	{`$a = [b, a] $x = inline_template('<%= @a.sort.join(",") %> <%= scope["a"][0] %> <%= scope.call_function("versioncmp", ["2", "1"]) %>')`, "a,b b 1"},
	{`class p { $v = 1 } class c ($w = $p::v + 1) inherits p { $u = "$v$w$title" } include c $x = $c::u`, "12c"},
	{`File { mode => '0644' } notify { [a, b]: ; default: message => m } -> Notify <| title == 'c' |> { message +> n } @notify { v: } $x = 1`, "1"},
}

// libraryExamples use puppetlabs-stdlib.
var libraryExamples = []example{
	{`$x = [pick(undef, '', 'a'), pick_default(undef, ''), concat([1], [2], 3), merge({a => 1}, {b => 2}), deep_merge({a => {b => 1}}, {a => {c => 2}})]`, "[a, , [1, 2, 3], {a => 1, b => 2}, {a => {b => 1, c => 2}}]"},
	{`$x = [prefix([a], '--'), suffix([a], '=1'), join_keys_to_values({a => [1, 2], b => 3}, '='), delete([a, b], a), delete({a => 1}, a), delete_undef_values({a => undef})]`, "[[--a], [a=1], [a=1, a=2, b=3], [b], {}, {}]"},
	{`$x = [bool2str(true), bool2str(false, y, n), str2bool('no'), any2array(undef), member([a], a), dirname('/a/b'), basename('/a/b'), shellquote([a, 'b c'])]`, `[true, n, false, [], true, /a, b, a "b c"]`},
	{`$x = stdlib::to_yaml({a => [1, 'true'], b => {}, c => undef})`, "---\na:\n- 1\n- \"true\"\nb: {}\nc: null\n"},
	{`$x = k8s::format_arguments({a_b => [1, 2], c => undef, d => {e_f => true}})`, "[--a-b=1,2, --d=e-f=true]"},
}

func (e example) manifest() string { return e.code + "\nfile { '/x': content => \"${x}\" }\n" }

func renderManifest(tb testing.TB, manifest string) template.Rendering {
	tb.Helper()
	return templatetest.Render(tb, Find(templatetest.NewTree(map[string]string{"site.pp": manifest}), template.Vars{}), 34)
}

func TestLanguage(t *testing.T) {
	for _, e := range slices.Concat(examples, libraryExamples) {
		rendering := renderManifest(t, e.manifest())
		if len(rendering.Baseline) != 1 || rendering.Baseline[0].Text.String() != e.want {
			t.Errorf("%s\ngot  %q\nwant %q", e.code, templatetest.Describe(rendering), e.want)
		}
	}
}

// compileAll compiles a JSON list of manifests, for a node without facts.
const compileAll = `
require 'json'
require 'tmpdir'
# The real Facter would examine the machine and its network.
module Facter
  def self.method_missing(*) = nil
  def self.version = '4.3.0'
end
$LOADED_FEATURES << 'facter.rb'
require 'puppet'
require 'puppet_pal'
Dir.mktmpdir do |home|
  Puppet.initialize_settings(%w[confdir codedir vardir].map { |name| "--#{name}=#{home}" } + ['--certname=example'])
  texts = JSON.parse(STDIN.read).map do |code|
    Puppet::Pal.in_tmp_environment('example', modulepath: [], facts: {}) do |pal|
      pal.with_catalog_compiler(code_string: code) do |compiler|
        compiler.catalog_data_hash['resources'].find { |r| r['title'] == '/x' }['parameters']['content']
      end
    end
  rescue StandardError => e
    "Puppet raises #{e.message}"
  end
  abort 'Facter was loaded' if defined?(Facter::Resolvers)
  puts JSON.generate(texts)
end
`

func TestExamplesCompileAsInPuppet(t *testing.T) {
	templatetest.Oracle(t, "puppet")
	manifests := make([]string, len(examples))
	for i, e := range examples {
		manifests[i] = e.manifest()
	}
	for i, got := range templatetest.ByRuby(t, compileAll, manifests) {
		if got != examples[i].want {
			t.Errorf("%s\nPuppet gives %q, not %q", examples[i].code, got, examples[i].want)
		}
	}
}

func TestSyntaxFaultsAndLimits(t *testing.T) {
	const write = " file { '/x': content => $x }"
	for name, test := range map[string]struct{ manifest, want string }{
		"open quote":        {`$x = "a`, "this quote is never closed"},
		"open comment":      {`/* a`, "this comment is never closed"},
		"open heredoc":      {"$x = @(END)\ntext\n", "this heredoc is never closed"},
		"open class":        {`class a {`, `expected "}"`},
		"missing comma":     {`$x = { a => 1 b => 2 }`, `expected ","`},
		"deep brackets":     {"$x = " + strings.Repeat("[", 5000), "levels of nesting"},
		"deep classes":      {strings.Repeat("class a { ", 5000), "levels of nesting"},
		"deep strings":      {"$x = " + strings.Repeat(`"${`, 5000), "levels of nesting"},
		"endless function":  {`function f() { f() } $x = f()` + write, "levels of nesting"},
		"endless type":      {`type A = A $x = 1 =~ A` + write, "levels of nesting"},
		"endless define":    {`define d { d { 'a': } file { 'b': content => '' } } d { 'a': }`, "levels of nesting"},
		"endless ancestors": {`class a inherits a {` + write + `}`, "levels of nesting"},
		"endless template":  {`$t = '<%= inline_epp($t) %>' $x = inline_epp($t)` + write, "levels of nesting"},
		"doubling list":     {`function f($a) { f($a + $a) } $x = f([1])` + write, "steps"},
	} {
		t.Run(name, func(t *testing.T) {
			if notes := renderManifest(t, test.manifest).Unchecked; len(notes) != 1 || !strings.HasSuffix(notes[0].Message, test.want) {
				t.Errorf("got %v, want %s", notes, test.want)
			}
		})
	}
}

func FuzzManifest(f *testing.F) {
	for _, e := range slices.Concat(examples, libraryExamples) {
		f.Add(e.manifest())
	}
	f.Add(`class a (Optional[Integer] $p = undef, Enum[a, b] $e = a) { if $p and $e != a { systemd::unit_file { 'a': content => "$p" } } }`)
	f.Fuzz(func(t *testing.T, manifest string) { renderManifest(t, manifest) })
}

func FuzzEPP(f *testing.F) {
	f.Add("<%- | String $a, Hash $b = {} | -%>\n<% $b.each |$k, $v| { -%>\n<%= $k %>=<%= $v %>\n<% } if $a { %>a<% } %>")
	f.Fuzz(func(t *testing.T, content string) {
		templatetest.Render(t, Find(templatetest.NewTree(map[string]string{"a.epp": content}), template.Vars{}), 34)
	})
}

func FuzzHiera(f *testing.F) {
	f.Add("version: 5\nhierarchy:\n- path: common.yaml\n- glob: 'os/%{os}*.yaml'\n", "a::p: \"%{lookup('b')} %{facts.c}\"\nb: \"%{alias('c')}\"\n")
	f.Fuzz(func(t *testing.T, config, data string) {
		projects := Find(templatetest.NewTree(map[string]string{
			"hiera.yaml": config, "data/common.yaml": data, "manifests/init.pp": `class a ($p, $version) { file { '/x': content => "$p" } }`,
		}), template.Vars{})
		projects[0].Clusters()
		templatetest.Render(t, projects, 34)
	})
}

func TestAnyFunctionTakesAnyArguments(t *testing.T) {
	values := []string{"undef", "true", "0", "-5", "1.5", "''", "'a.é'", `"a${y}"`, "/a|/", "[]", "[1, 'a', [undef]]", "[*$y]",
		"{}", "{a => undef}", "{$y => 1}", "String", "Array[1]", "Enum[[]]", "Optional[]", "Integer[$y]", "$y", "$facts", "file"}
	lambdas := []string{"", "", " |$a| { $a }", " |$a, $b| { break() }"}
	random := rand.New(rand.NewPCG(1, 0))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	var codes []string
	names := templatetest.QuotedNames(t)
	for range 40 {
		for _, name := range names {
			codes = append(codes, name+"("+strings.Join([]string{pick(values), pick(values), pick(values), pick(values)}[:random.IntN(5)], ", ")+")"+pick(lambdas))
		}
		for operator := range strings.FieldsSeq("+ - * / % << >> in =~ == <") {
			codes = append(codes, pick(values)+" "+operator+" "+pick(values), "("+pick(values)+")["+pick(values)+", "+pick(values)+"]")
		}
	}
	for _, code := range codes {
		func() {
			defer func() {
				if cause := recover(); cause != nil {
					t.Errorf("%s: %v", code, cause)
				}
			}()
			renderManifest(t, example{code: "$x = " + code}.manifest())
		}()
	}
}
