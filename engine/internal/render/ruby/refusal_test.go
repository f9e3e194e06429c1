package ruby

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

func faultOf(text source.Text) *source.Error {
	_, fault := ParseERB(text, scriptlet.Dashes)
	return fault
}

// rare is valid ERB that the parser lacks or misreads.
var rare = []string{
	"<% class A; end %>", "<% module A\nend %>", "<% a = ?' %>", "<%= $' %>", "<%= $/ %>", "<% a = `it's` %>", "<%\n=begin\nit's\n=end\n%>",
	"<% a = <<eos\nif it's\neos\n%>", "<% a = %x(it's) %>", "<% a += 1 while a < 2 %>", "<% f = -> (a) do a end %>", "<% def f() = 1 %>",
	"<% case a\nin [b] then 1\nend %>", "<%= a[1..] %>", "<% a = 1.. %>", "<% begin; rescue => e; else; end %>", "<% f(a:) %>", "<% a = {b:} %>", "A=<%= @a",
}

func TestOnlyWhatERBRefusesIsAFault(t *testing.T) {
	for content, want := range map[string]int{
		"a\n<% if @a %>\nb\n":                     2,
		"<% @a.each do |b| %>\n<% if b %>\n":      2,
		"a\n<% end %>\n":                          2,
		"a\nb=<%= @b\nc=<%= @c %>\n":              2,
		"a\n<% if @a -%>\n<% end ->\n<%= @a %>\n": 3,
		"a\n<%= @a.join(' ' %>\n":                 2,
		"a\n<%= @a.join(' ) %>\n":                 2,
	} {
		fault := faultOf(source.NewFile("t.erb", []byte(content)).Text())
		if fault == nil || !fault.IsFault() {
			t.Errorf("%q gives %+v", content, fault)
		} else if line, _ := fault.Span.File.Position(fault.Span.Start); line != want {
			t.Errorf("%q has its fault on line %d, want %d", content, line, want)
		}
	}
	templatetest.CompareRefusals(t, rare, make([]string, len(rare)), 1, faultOf)
}

func TestTemplatesAreRefusedAsByERB(t *testing.T) {
	texts := append(templatetest.Mutations(`<%- args = ["--v=#{@level}", 'b'] + %w[c d] %>
<% if @a && !@b.empty? then %>a<% elsif @c =~ /x/ %><%# note %><% else %>c<% end %>
<% @d.sort.each do |k, v| -%>
<%= k %>=<%= v.nil? ? "" : v.map { |x| x.to_s }.join(',') %>
<% end -%>
<% case @e when :f, 1 then args << {g: 1, 'h' => 2}[:g] unless @i
end %>
`), rare...)
	verdicts := templatetest.ByRuby(t, `require 'erb'; require 'json'
puts JSON.generate(JSON.parse(STDIN.read).map { |text|
  begin RubyVM::InstructionSequence.compile(ERB.new(text, trim_mode: '-').src); ''; rescue SyntaxError; 'refused' end
})`, texts)
	templatetest.CompareRefusals(t, texts, verdicts, 0.4, faultOf)
}
