package ruby

import (
	"math/rand/v2"
	"strings"
)

// grammar gives the forms of each sort of phrase. «x» stands for a phrase of
// sort x. The first forms of a sort, up to its count in leaves, have none.
var grammar = map[string][]string{
	"int": {"0", "1", "3", "12", "@port", "n",
		"(«int» + «int»)", "(«int» - «int»)", "(«int» * 2)", "(«int» / 2)", "(«int» % 5)", "«list».size", "«text».length", "«hash».keys.count",
		"(«bool» ? «int» : «int»)", "'42abc'.to_i", "«numbers».reduce(0) { |sum, k| sum + k }", "(«numbers» + [7]).max", "«list».count { |w| w.empty? }"},
	"text": {"''", "'--v=2'", `"a b"`, `'it\'s'`, `"tab\there"`, "'Node_RBAC'", "' padded '", "@name", "word",
		`"--flag=#{«text»}"`, `"#{«int»}:#{«bool»}"`, `"#{@missing}#@name"`, "(«text» + «text»)", "«text».upcase", "«text».downcase", "«text».strip",
		"«text».chomp", "«text».tr('_', '-')", "«text».gsub('a', 'bb')", "«text».sub(/[a-z]+/, '<\\0>')", `«text».gsub(/(\w)=(\w)/, '\2=\1')`,
		"«list».join(',')", `«list».sort.join(" \\\n ")`, "«list».join", "«int».to_s", "«list».first.to_s", "«list»[«int»].to_s", "«list».last.to_s",
		"«hash».fetch('a', 'none')", "(«hash»['b'] || «text»)", "(@missing || «text»)", "(«bool» ? «text» : «text»)", "('%s=%d' % [«text», «int»])",
		"(«text» * 2)", "«text»[1..-1].to_s", "«text»[0, 3]", "«list».inspect", "«hash».dig('a').to_s", "«text».delete_prefix('--')",
		"(case «int» when 0, 1 then «text» when 2..9 then 'few' else «text» end)", "(if «bool» then «text» else 'no' end)"},
	"bool": {"true", "false", "@enabled",
		"(«int» < «int»)", "(«int» >= «int»)", "(«text» == «text»)", "(«text» != «text»)", "(«list» == «list»)", "!«bool»", "(not «bool»)",
		"(«bool» && «bool»)", "(«bool» || «bool»)", "(«bool» and «bool» or «bool»)", "«list».empty?", "«text».empty?", "«text».nil?", "@missing.nil?",
		"«list».include?(«text»)", "«text».include?('a')", "«text».start_with?('--')", "«text».end_with?('e', 'b')", "«hash».key?('a')",
		"«text».match?(/^-+[a-z]/)", "«text».is_a?(String)", "«list».is_a?(Hash)", "«list».any? { |w| w.size > 3 }", "«numbers».all? { |k| k < 3 }",
		"(Gem::Version.new('1.9.3') < Gem::Version.new(\"1.#{«int» * «int» % 20}.1\"))"},
	"list": {"[]", "%w[b a c]", "@flags", "args.dup",
		"[«text», «text»]", "[\n  «text», # a comment\n  «text»,\n]", "(«list» + «list»)", "(«list» - «list»)", "(«list» | «list»)", "(«list» & «list»)",
		"«list».sort", "«list».reverse", "«list».uniq", "[«list», [«text»]].flatten", "[«text», nil].compact", "[*«list», «text»]", "Array(«text»)",
		"«list».map { |w| w + «text» }", "«list».map(&:upcase)", "«list».select { |w| «bool» }", "«list».reject(&:empty?)", "«list».first(2)",
		"«list».sort_by { |w| [w.size, w] }", "«list».flat_map { |w| [w, w] }", "«text».split(',')", "«text».split", "«hash».keys", "«hash».values",
		`«hash».map { |k, v| "#{k}=#{v}" }`, `«hash».sort.map { |k, v| "--#{k}=#{v}" }`, "«numbers».map(&:to_s)"},
	"numbers": {"[2, 1]", "(1..3).to_a", "[«int», «int»]", "«list».map(&:size)"},
	"hash": {"({})", "@labels",
		"({ 'a' => «text», 'b' => «text» })", "«hash».merge(«hash»)", "«hash».merge('c' => «text»)", "«hash».select { |k, v| v != «text» }",
		"«hash».reject { |k, _| k == 'a' }", "«hash».transform_values { |v| v.upcase }", "«list».map { |w| [w, «text»] }.to_h"},
	"code": {"args << 'x'", "n += 1",
		"args.push(«text»)", "args.push «text», «text»", "args << «text» << «text»", "args.concat(«list»)", "args += «list»", "args.unshift(«text»)",
		"args.delete(«text»)", "args.sort!", "args.uniq!", "args << «text» if «bool»", "args << «text» unless «bool»", "word = «text»", "word += «text»",
		"n, word = «int», «text»", "if «bool»\n «code»\nelsif «bool»\n «code»\nelse\n «code»\nend", "unless «bool» then «code» end", "«code»; «code»",
		"«list».sort.each do |w|\n next if w.empty?\n args << w\nend", "for w in «list».sort\n break if «bool»\n word = w\nend"},
	"open":  {"<%", "<%-", "  <%", "  <%-", "\t<%-"},
	"close": {"%>", "-%>", "%>\n", "-%>\n", "-%> \n", "-%>\r\n"},
	"part": {"plain\n", "  key: ", "\n", "<%% kept %>", "<%# note %>\n", "<%# note -%>\n", "100%", "<%= args.join(' ') %>",
		"<%= «text» «close»", "<%= «int» «close»", "<%= «bool» «close»", "<%=«list»«close»", "«open» «code» «close»", "«part»«part»",
		"«open» if «bool» «close»«part»«open» end «close»", "«open» unless «bool» «close»«part»«open» else «close»«part»«open» end «close»",
		"«open» if «bool» «close»«part»«open» elsif «bool» «close»«part»«open» end «close»",
		"«open» «list».sort.each do |word| «close»- <%= word %>«part»«open» end «close»",
		"«open» «hash».each { |k, v| «close»<%= k %>: <%= v %>«part»«open» } «close»",
		"«open» «list».sort.each_with_index do |w, i| «close»<%= ',' if i > 0 %><%= w %>«open» end «close»"},
}

var leaves = map[string]int{"int": 6, "text": 9, "bool": 3, "list": 4, "numbers": 2, "hash": 2, "code": 2, "open": 5, "close": 6, "part": 8}

// generate returns a template in which every value is known.
func generate(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var b strings.Builder
	b.WriteString(`<%
@name = 'node-1'; @port = 6443; @enabled = true
@flags = ['--b=1', '--a']; @labels = { 'zone' => 'a', 'a' => 'b' }
args = ['--first']; n = 2; word = 'start'
-%>
`)
	for range 6 {
		expand(&b, random, "part", 5)
	}
	return b.String() + "<%= args.inspect %> <%= n %> <%= word %>\n"
}

func expand(b *strings.Builder, random *rand.Rand, sort string, depth int) {
	forms := grammar[sort]
	if depth <= 0 {
		forms = forms[:leaves[sort]]
	}
	for rest := forms[random.IntN(len(forms))]; rest != ""; {
		var text, inner string
		text, rest, _ = strings.Cut(rest, "«")
		b.WriteString(text)
		if inner, rest, _ = strings.Cut(rest, "»"); inner != "" {
			expand(b, random, inner, depth-1)
		}
	}
}
