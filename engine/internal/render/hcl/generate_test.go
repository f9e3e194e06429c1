package hcl

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// variables are what generated expressions refer to: a name, a type and a default.
var variables = [][3]string{
	{"s", "string", `12`},
	{"n", "number", `"3"`},
	{"b", "bool", `"true"`},
	{"none", "any", `null`},
	{"nothing", "string", `null`},
	{"nomap", "map(string)", `{}`},
	{"l", "list(string)", `["b", 1, "a", "b"]`},
	{"empty", "list(string)", `[]`},
	{"set", "set(string)", `["z", "x", "z"]`},
	{"m", "map(any)", `{b = 1, a = "x", c = true}`},
	{"pair", "tuple([string, number])", `[1, "2"]`},
	{"o", `object({a = string, b = optional(number, "7"), c = optional(list(string)), d = optional(object({e = optional(bool, true)}), {})})`, `{a = 1, extra = 2}`},
	{"pools", `map(object({size = number, labels = optional(map(string), {})}))`, `{q = {size = "1"}, p = {size = 2, labels = {a = 1}}}`},
	{"mixed", "list(any)", `[{a = 1}, {a = "x"}]`},
}

// grammar has the forms of each sort of expression, where <X> is a smaller one of sort X. Those before the first
// empty string do not recurse.
var grammar = map[string][]string{
	"S": {
		`"<Q>"`, `"<Q><Q>"`, `"a"`, `"b"`, `""`, "var.s", "var.o.a", "var.m.b", `var.l[1]`, "",
		`"<Q>${<P>}<Q>"`, `"<T>"`, "(<<EOT\n<H>\nEOT\n)", "(<<-EOT\n  <H>\n    <H>\n  EOT\n)", "(<B> ? <S> : <P>)", `join(<S>, <L>)`, `format("%s-%v|%q", <P>, <A>, <S>)`,
		`format("%3d %.2f %-4s|", <I>, <N>, <S>)`, "lower(<S>)", "upper(<S>)", "title(<S>)", "trimspace(<S>)", "chomp(<S>)", `trim(<S>, "a ")`, "trimprefix(<S>, <S>)",
		"trimsuffix(<S>, <S>)", "indent(<D>, <S>)", "replace(<S>, <S>, <S>)", `replace(<S>, "/(\\w)(\\s*)/", "$2$${1}.")`, "substr(<S>, <I>, <I>)", "strrev(<S>)",
		"yamlencode(<A>)", "yamlencode(<M>)", "jsonencode(<A>)", "base64encode(<S>)", "base64decode(base64encode(<S>))", "urlencode(<S>)", "tostring(<P>)",
		"coalesce(<S>, <P>)", "try(<L>[<I>], <S>)", "element(<L>, <I>)", `try(regex("[a-z]+", <S>), <S>)`, "basename(<S>)", "dirname(<S>)",
		`cidrhost("10.<D>.0.0/1<D>", <I>)`, `cidrsubnet("fd00:<D>::/5<D>", <D>, <D>)`, "<F>",
	},
	"I": {"<D>", "-<D>", "var.n", "var.o.b", "", "length(<L>)", "length(<S>)", "length(<M>)", "(<I> + <I>)", "(<I> % 4)", "floor(<N>)", "ceil(<N>)", "index(<L>, <S>)"},
	"N": {"<D>", "<D>.<D>0", "1e<D>", "1<D>e-<D>", "var.pair[1]", "", "<I>", "(<N> * <N>)", "(<N> - <N>)", "(<N> / 8)", "(1<D> / 3)", "-(<N>)", "min(<N>, <N>)", "max(<N>, <I>)", "abs(<N>)", "sum([<N>, <I>])", "(<B> ? <N> : <I>)"},
	"B": {
		"true", "false", "var.b", "var.o.d.e", "", "!<B>", "(<B> && <B>)", "(<B> || <B>)", "(<P> == <P>)", "(<A> != null)", "(<L> == <L>)", "(<N> < <N>)", "(<I> >= <I>)", "contains(<L>, <S>)",
		"can(<M>.a)", "can(tonumber(<S>))", "startswith(<S>, <S>)", "endswith(<S>, <S>)", "strcontains(<S>, <S>)", "alltrue([<B>, <B>])", "anytrue([for x in <L> : x == <S>])",
	},
	"P": {"<S>", "<N>", "<B>"},
	"L": {
		"[]", `["a", "<Q>"]`, "var.l", "var.empty", "var.set", "", "[<S>, <S>]", "[<P>, <P>, <P>]", "(<B> ? <L> : <L>)", "(<B> ? <L> : [])", "concat(<L>, <L>)", "flatten([<L>, <S>, [<L>]])", "compact(<L>)", "distinct(<L>)", "sort(<L>)",
		"reverse(<L>)", "slice(<L>, 0, 1)", "split(<S>, <S>)", "keys(<M>)", "tolist(<L>)", "toset(<L>)", "setunion(<L>, <L>)", "setsubtract(<L>, <L>)", "setintersection(<L>, <L>)",
		`[for i, x in <L> : "${i}=${x}" if <B>]`, `[for k, v in <M> : "${k}${jsonencode(v)}"]`, `formatlist("--%s=%s", <L>, <P>)`, "coalescelist(<L>, <L>)", `regexall("\\w+", <S>)`, "(<L>[*])", "range(<I>)",
	},
	"M": {
		"{}", "var.nomap", "var.m", "var.o", "var.pools", "", "{a = <A>, b = <A>}", "{(<S>) = <A>}", "{a = <P>, c = <P>}", "merge(<M>, <M>)", "merge(<M>, var.none, {b = <A>})", "(<B> ? {a = <P>, b = <S>} : {})", "(<B> ? <M> : null)",
		"(<B> ? {a = <P>} : var.m)", "{for i, x in <L> : x => i...}", "{for k, v in <M> : upper(k) => v if k != <S>}", "zipmap([<S>, <S>], [<A>, <A>])", "tomap({a = <P>, b = <S>})", "merge([for x in <L> : {(x) = <P>}]...)",
	},
	"A": {
		"null", "var.nothing", "var.mixed", "var.pair", "<P>", "", "<L>", "<M>", "<M>", "[<A>, <A>]", "values(<M>)", `lookup(<M>, "a", <S>)`, "try(<M>.b, <A>)", "values(var.pools)[*].size", "setproduct(<L>, <L>)", "chunklist(<L>, 2)",
		"yamldecode(yamlencode(<A>))", "jsondecode(jsonencode(<A>))", "one(<L>)", "(<B> ? <P> : var.nothing)", "(<B> ? {a = <N>} : var.nomap)", "toset([<M>, <M>])",
	},
	// D is a digit, Q a part of a quoted string, T a template in quotes, and H one in a heredoc or a file.
	"D": {"0", "1", "2", "3", "5", "8"},
	"Q": {
		"a", "B c", " ", "  ", `\n`, `x\n`, `\n\n`, `\t`, `\"`, `\\`, "é", "😀", `\u0007`, `\r\n`, "$${x}", "%%{y}", "<&>", "1", "true", "- x: y #", "a/b.c", "'",
		"lorem ipsum dolor sit amet  consectetur adipiscing elit sed do", "a_word_that_is_long_enough_for_two_of_them_to_make_a_key_too_long",
	},
	"T": {"<Q>", "", "<T><T>", "<T> ${<~> <P> <~>} <T>", "%{<~> if <B> <~>} <T> %{<~> else <~>}<T>%{ endif <~>} ", "%{ for x in <L> <~>} ${x}<T> %{<~> endfor }"},
	"H": {
		"a: b", `\n "q" 100% $x`, "$${x} %%{y}", "", "<H>\n<H>", "<H>\n\n   <H>", "<H>\r\n  <H>", "<H>\n \n\t<H>", " <H> ${<~> <P> <~>} ", "${<P>}\n  <H>", "%{<~> if <B> <~>}\n    <H>\n  %{<~> endif <~>}\n  <H>",
		"%{ if <B> }<H>%{ else }\n  <H>%{ endif }", "%{ for k, v in <L> <~>}\n    - ${k}: ${v}\n  %{<~> endfor <~>}\n  <H>",
	},
	"~": {"~", " "},
}

var (
	slot         = regexp.MustCompile(`<[A-Z~]>`)
	templateName = regexp.MustCompile(`t/\d+\.tftpl`)
)

// generator makes expressions, and the template files that they name.
type generator struct {
	*rand.Rand
	files map[string]string
}

func (g generator) make(sort string, depth int) string {
	if sort == "F" {
		content := g.make("H", depth) + "\n"
		name := fmt.Sprintf("t/%d.tftpl", len(g.files))
		g.files[name] = content
		if strings.Contains(content, "templatefile") {
			return `"a"`
		}
		var given []string
		for _, v := range variables {
			given = append(given, v[0]+" = var."+v[0])
		}
		return fmt.Sprintf("templatefile(%q, {var = {%s}})", name, strings.Join(given, ", "))
	}
	var forms []string
	for _, form := range grammar[sort] {
		if form == "" && depth <= 0 {
			break
		}
		if form != "" {
			forms = append(forms, form)
		}
	}
	return slot.ReplaceAllStringFunc(forms[g.IntN(len(forms))], func(inner string) string { return g.make(inner[1:2], depth-1) })
}

// generated returns expressions that each give a string, and the files that they read.
func generated(seed uint64, count int) (expressions []string, files map[string]string) {
	g := generator{rand.New(rand.NewPCG(seed, 0)), map[string]string{}}
	for i := range count {
		sort := []string{"S", "A", "S", "F", "M", "L"}[i%6]
		expression := g.make(sort, 1+g.IntN(4))
		if i%4 == 0 {
			expression = "yamlencode(" + expression + ")"
		}
		expressions = append(expressions, guarded(expression))
	}
	return expressions, g.files
}

// testModule returns the variables as a testHost reads them.
func testModule() string {
	var b strings.Builder
	for _, v := range variables {
		fmt.Fprintf(&b, "%s = %s\n%[1]s_type = %[3]s\n", v[0], v[2], v[1])
	}
	return b.String()
}
