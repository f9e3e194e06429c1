package ruby

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// lone is a template in which @on, @unset and @none are inputs that are true,
// nil and an empty list. Any other instance variable but @missing is unknown.
type lone struct {
	template.Project
	text source.Text
	trim scriptlet.Trim
}

func (l lone) Render(target catalog.Minor) template.Rendering {
	program, fault := ParseERB(l.text, l.trim)
	if fault != nil {
		return template.Rendering{Unchecked: []source.Error{*fault}}
	}
	resolve := func(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
		if v, ok := map[string]eval.Value{"@on": eval.NewBool(true, at), "@unset": {}, "@none": eval.NewList(nil, at)}[name]; ok {
			return r.Input(name[1:], v), true
		}
		return r.Unknown(strings.TrimPrefix(name, "@"), at), strings.HasPrefix(name, "@") && name != "@missing"
	}
	return eval.Explore(target, []eval.Job{{Span: l.text.Span(), Language: Language(), Do: func(r *eval.Run) {
		r.Emit(Alone("t.erb", Render(r, r.Language, program, &eval.Scope{Resolve: resolve})))
	}}})
}

func explore(tb testing.TB, content string, trim scriptlet.Trim) template.Rendering {
	tb.Helper()
	return templatetest.Render(tb, []template.Project{lone{text: sourcetest.Text("t.erb", content), trim: trim}}, 34)
}

// known renders a template that has one outcome.
func known(tb testing.TB, content string) string {
	tb.Helper()
	rendering := explore(tb, content, scriptlet.Dashes)
	if len(rendering.Baseline) != 1 || len(rendering.Variants) > 0 {
		return fmt.Sprint(templatetest.Describe(rendering))
	}
	return source.Display(rendering.Baseline[0].Text.String())
}

// examples are also held against Ruby itself.
var examples = []struct{ template, want string }{
	{"  <%- x = 1 -%>\n  <% y = 2 -%>\n<%= x + y %>\n", "  3\n"},
	{"a <%- 1 %>b<%% c %><%# d %>", "a b<% c %>"},
	{"<% if true -%>\r\na\r\n<% end -%>\r\n", "a\r\n"},
	{`<% a = ["--b=#{1}", '--a'] # flags` + "\n" + `a.push '--d'; a << '--c'; a.concat(%w[--e]) %><%= a.sort.join(" \\\n") %>`, "--a \\\n--b=1 \\\n--c \\\n--d \\\n--e"},
	{`<% { a_b: [1, 2], 'c' => nil }.each do |k, v| next if v.nil? %>--<%= k.to_s.tr('_', '-') %>=<%= v.join(',') %><% end %>`, "--a-b=1,2"},
	{`<% def flag(name, value = true) "--#{name}=#{value}" end %><%= flag 'a' %> <%= flag('b', 2) %>`, "--a=true --b=2"},
	{`<% case 'v1.30' when /^v2/ %>two<% when String %>text<% else %>other<% end %>`, "text"},
	{`<%= 0 && 'zero is true' %> <%= '' ? 'so is empty' : '' %> <%= nil.to_a %> <%= @missing&.size %>`, "zero is true so is empty [] "},
	{`<% i = 0; while i < 3 do i += 1 end; h = {}; h['a'] ||= i; h['a'] += 1 %><%= h['a'] %>`, "4"},
	{`<%= -7 / 2 %> <%= -7 % 3 %> <%= 7 / 2.0 %> <%= '1.30'.to_f %> <%= 0x10 + 1_000 %>`, "-4 2 3.5 1.3 1016"},
	{`<%= 'a,b,,'.split(',') %> <%= "x\ny\n".lines.size %> <%= 'a.b'.gsub('.', '\\\\.') %>`, `["a", "b"] 2 a\.b`},
	{`<% a = [1, 2, 3]; b = a; b.pop; b.shift %><%= a %>`, "[2]"},
	{"<% a = [<<~A, <<-'B'] # two\n    x #{1}\n\n      y\n  A\n #{2}\n B\n%><%= a.join %>", "x 1\n\n  y\n #{2}\n"},
	{`<% s = 'a'.dup; s << 'b'; s.upcase! %><%= s %> <%= format('%s:%d', s, 80) %>`, "AB AB:80"},
}

func TestExamples(t *testing.T) {
	for _, example := range examples {
		if got := known(t, example.template); got != example.want {
			t.Errorf("%s: got %q, want %q", example.template, got, example.want)
		}
	}
}

func TestBranchesAndUnknowns(t *testing.T) {
	for content, want := range map[string][]string{
		`<% a = ['--x']; a << '--y' if @unset %><%= a.join(' ') %>`:     {"t: --x", "when unset is set: t: --x --y"},
		`<% if @on %>a<% else %>b<% end %><%= 'c' unless @on %>`:        {"t: a", "when on is false: t: bc"},
		`<% if @unset != nil %>--a=<%= @unset %><% end %>`:              {"t: ", "when unset is defined: t: --a=${unset}"},
		`<% @none.each do |n| %>- <%= n %><% end %>`:                    {"t: ", "when none is not empty: t: - ${an_item_of_none}"},
		`<% if @mode == 'a' %>A<% elsif @mode == 'b' %>B<% end %>`:      {"t: ", "when mode == 'a': t: A", "when mode == 'b': t: B"},
		`<% 'v1' =~ /v(.)/ %>--v=<%= $1 %>`:                             {"t: --v=${1}"},
		`<% if 1 > 2 %>never<% end %>`:                                  {"t: "},
		`--a=<%= @x.frobnicate(1) %> <%= ->(x) { x } %>`:                {"t: --a=${frobnicate_x_1} ${x_x}"},
		`<% a = ['--x']; a.frobnicate! %><%= a.join(' ') %>`:            {"t: ${an_item_of_frobnicate_x}"},
		`<% a = ['--x'].concat(@extra) %><%= a.join(' ') %>`:            {"t: --x ${an_item_of_extra}"},
		`<% raise 'needed' unless @unset %>--a=<%= @unset %>`:           {"t: --a=${unset}"},
		`<% if @unset %>a<% raise 'needed' if @none.empty? %><% end %>`: {"t: ", "when unset is set: t: a"},
		`<% raise 'always' %>`:                                          {"unchecked t.erb: the template refuses to run with the values that are known"},
		`<% if @on %>`:                                                  {`unchecked t.erb: this is never closed: expected "end"`},
		`<%= 1`:                                                         {"unchecked t.erb: this tag is never closed, so ERB writes its code out as text"},
	} {
		t.Run(content, func(t *testing.T) { templatetest.Expect(t, explore(t, content, scriptlet.Dashes), want...) })
	}
}

func TestChefDropsTheLinesOfStatements(t *testing.T) {
	templatetest.Expect(t, explore(t, "a:\n  <% if true %>\n  - <%= 1 %>\n  <% end -%>\nb\n", scriptlet.Lines), "t: a:|  - 1|b")
}

func TestTextKeepsItsPlace(t *testing.T) {
	const content = `<% a = ["--zeta=#{1}"]; a.push('--alpha') %>X="<%= a.sort.join(' ') %>"`
	text := explore(t, content, scriptlet.Dashes).Baseline[0].Text
	for _, word := range []string{"X=", "--alpha", "--zeta"} {
		at := strings.Index(text.String(), word)
		if span := text.Slice(at, at+len(word)).Span(); span.Start != strings.Index(content, word) || span.String() != word {
			t.Errorf("%s is mapped to %q at %d", word, span, span.Start)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, test := range map[string]struct{ content, want string }{
		"endless loop":    {`<% while true do end %>`, "steps"},
		"huge range":      {`<% (1..9999999999).each { } %>`, "steps"},
		"doubling text":   {"<% s = '" + strings.Repeat("x", 999) + "'; 99.times { s += s } %>", "bytes of output"},
		"doubling map":    {`<% s = 'x'; 99.times { s += s } %>`, "steps"},
		"doubling list":   {`<% a = [1]; 99.times { a += a } %>`, "steps"},
		"recursion":       {`<% def f() f end; f %>`, "levels of nesting"},
		"list in itself":  {`<% a = []; a << a %><%= a %>`, "levels of nesting"},
		"deep brackets":   {"<% " + strings.Repeat("[", 5000) + " %>", "levels of nesting"},
		"deep strings":    {"<% " + strings.Repeat(`"#{`, 5000) + " %>", "levels of nesting"},
		"long chain":      {"<%= 1" + strings.Repeat(" + 1", 20000) + " %>", "operations within each other"},
		"too many tokens": {"<% " + strings.Repeat("1;", scriptlet.MaxTokens) + " %>", "tokens"},
	} {
		t.Run(name, func(t *testing.T) {
			if notes := explore(t, test.content, scriptlet.Dashes).Unchecked; len(notes) != 1 || !strings.HasSuffix(notes[0].Message, test.want) {
				t.Errorf("got %v, want a limit on %s", notes, test.want)
			}
		})
	}
}

func branches(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "<%% if @option%d %%>--flag-%[1]d <%% end %%>", i)
	}
	return b.String()
}

func TestOneVariantForEachBranch(t *testing.T) {
	if got := len(explore(t, branches(40), scriptlet.Dashes).Variants); got != 40 {
		t.Errorf("40 branches gave %d variants", got)
	}
}

func BenchmarkHundredBranches(b *testing.B) {
	project := lone{text: sourcetest.Text("t.erb", branches(100))}
	for b.Loop() {
		project.Render(34)
	}
}

func FuzzERB(f *testing.F) {
	for _, example := range examples {
		f.Add(example.template, false)
	}
	for seed := range uint64(10) {
		f.Add(generate(seed), seed%2 == 0)
	}
	f.Fuzz(func(t *testing.T, content string, chef bool) {
		explore(t, content, map[bool]scriptlet.Trim{false: scriptlet.Dashes, true: scriptlet.Lines}[chef])
	})
}

func TestAnyMethodTakesAnyArguments(t *testing.T) {
	values := []string{"nil", "true", "0", "-5", "9223372036854775807", "1.5", "''", "'a,é'", `"a#{@x}"`, ":a", "/a|/", "[]", "[1, 'a', [nil]]", "[*@x]",
		"({})", "({ 'a' => nil })", "({ @x => 1 })", "(1..3)", "(5..-9)", "(1..@x)", "String", "Gem::Version.new('1')", "@x", "@unset", "@none"}
	blocks := []string{"", "", " { |a| a }", " { |a, b| break }"}
	random := rand.New(rand.NewPCG(1, 0))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	calls := []string{"[]", " + ", " - ", " * ", " / ", " % ", " << ", " =~ ", " === ", " & ", " < "}
	for _, name := range templatetest.QuotedNames(t) {
		calls = append(calls, "."+name)
	}
	for _, call := range calls {
		for range 60 {
			args := strings.Join([]string{pick(values), pick(values)}[:random.IntN(3)], ", ")
			code := pick(values) + call + "(" + args + ")" + pick(blocks)
			if call == "[]" {
				code = pick(values) + "[" + args + "]"
			}
			func() {
				defer func() {
					if cause := recover(); cause != nil {
						t.Errorf("%s: %v", code, cause)
					}
				}()
				explore(t, "<%= "+code+" %>", scriptlet.Dashes)
			}()
		}
	}
}

func (l lone) Clusters() []template.Cluster { return []template.Cluster{{Render: l.Render}} }
