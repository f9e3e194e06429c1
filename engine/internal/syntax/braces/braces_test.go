package braces_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/braces"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// sketch writes a computed value in <>, and a ? before what is conditional.
func sketch(outline braces.Outline, node *yaml.Node) string {
	var parts []string
	for _, entry := range node.Entries {
		parts = append(parts, source.Display(entry.Key.String())+":"+sketch(outline, entry.Value))
	}
	for _, item := range node.Items {
		parts = append(parts, map[bool]string{true: "?"}[outline.Conditional[item]]+sketch(outline, item))
	}
	if brackets, found := map[yaml.Kind]string{yaml.Map: "{}", yaml.List: "[]", yaml.Unknown: "<>"}[node.Kind]; found {
		return brackets[:1] + strings.Join(parts, " ") + brackets[1:]
	}
	return source.Display(node.String())
}

var samples = []struct {
	language   *braces.Language
	text, want string
}{
	{braces.Nix, `{ a.b = "x"; a.c = true; "d-e" = 1; f = g.h; }`, `{{a:{b:x c:true} d-e:1 f:<>}}`},
	{braces.Nix, "{ # a = 1;\n /* b = 2; */ c = \"#\"; }", `{{c:#}}`},
	{braces.Nix, `{ a = "x${f { b = "}"; }}y\"z"; }`, `{{a:x${f_b}y"z}}`},
	{braces.Nix, `{ a = ''x''${y}'''z''; }`, `{{a:x${y}'z}}`},
	{braces.Nix, `{ a = with b; [ "x" c.d (e "y") ]; f = 1; }`, `{{a:<[x <> <<y>>]> f:1}}`},
	{braces.Nix, `{ a = let b = 1; c = 2; in { d = 3; }; }`, `{{a:<{b:1} {c:2} {d:3}>}}`},
	{braces.Nix, `{ a = "x" + "y" + b + "z"; c = d."e"; }`, `{{a:<xy${text} ${text}z> c:<>}}`},
	{braces.Nix, `{ a = [ "x" ] ++ lib.optional b "y"; }`, `{{a:<[x] ?y>}}`},
	{braces.Nix, `{ a = mkIf (versionOlder b "1") { c = 1; }; }`, `{{a:<<<?1>> ?{c:1}>}}`},
	{braces.Nix, `{ a = lib.remove "x" b; }`, `{{a:<>}}`},
	{braces.Nix, `{ ${a}.b = 1; }`, `{{<{} {${key}:{b:1}}>}}`},
	{braces.CUE, "a: b: \"x\\(c)\"\nd?: #E & {f: 8 * 2}\ng: [\n\t\"h\",\n]\n", `{a:{b:x${c}} d:<{f:<8 2>}> g:[h]}`},
	{braces.CUE, "a: \"\"\"\n\"x\"\n\"\"\"\nb: #\"\\n\"#\nc: \"y\" +\n\t\"z\"", "{a:\n\"x\"\n b:\\n c:yz}"},
	{braces.CUE, "if a == b {\n\tc: 1\n}\n[string]: d: 2", `{${key}:{d:2} <?{c:1}>}`},
	{braces.Jsonnet, `local a = 1; { b+: ['x%s' % c, @'y''z'], d:: 'e', f(g):: { h: 1 } }`, `{<{a:1} {b:[<x${value}> y'z] d:e <{${key}:{h:1}}>}>}`},
	{braces.Jsonnet, "{ a: |||\n  it's\n|||, b: '5%,' }", "{{a:\n  it's\n b:5%,}}"},
	{braces.TOML, "a = 'x' # y\r\n[b.\"c d\"]\r\ne-f = [\r\n 1,\r\n]\r\n[[b.g]]\r\nh.i = {j = true}", `{a:x b:{c d:{e-f:[1]} g:{h:{i:{j:true}}}}}`},
	{braces.TOML, "a = \"never closed\nb = 1", `{a:never closed b:1}`},
}

func TestScan(t *testing.T) {
	for _, sample := range samples {
		outline := sample.language.Scan(source.NewFile("f", []byte(sample.text)).Text())
		if got := sketch(outline, outline.Root); got != sample.want {
			t.Errorf("%s %q\n got %q\nwant %q", sample.language.Name, sample.text, got, sample.want)
		}
	}
}

func TestStringsKeepTheirPlaces(t *testing.T) {
	outline := braces.CUE.Scan(source.NewFile("f", []byte(`a: "x\t\(b) --flag"`)).Text())
	value := outline.Root.Get("a").Text()
	if got := value.From(value.Len() - len("--flag")).Span(); got.String() != "--flag" || got.Start != len(`a: "x\t\(b) `) {
		t.Errorf("got %q at %d", got, got.Start)
	}
}

func depthOf(node *yaml.Node) (depth int) {
	for _, entry := range node.Entries {
		depth = max(depth, depthOf(entry.Value))
	}
	for _, item := range node.Items {
		depth = max(depth, depthOf(item))
	}
	return depth + 1
}

func TestAnyTextGivesAShallowOutline(t *testing.T) {
	texts := []string{strings.Repeat("a.", 100_000) + "b = 1"}
	for _, unit := range []string{"{", "[", "(", `"${`, `"\(`, "a: ", "a.b.c = {", "}", "+", `"a" + `} {
		texts = append(texts, strings.Repeat(unit, 5_000))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		a, b := samples[random.IntN(len(samples))].text, samples[random.IntN(len(samples))].text
		texts = append(texts, a[:random.IntN(len(a))]+b[random.IntN(len(b)):], b[:random.IntN(len(b))])
	}
	for _, text := range texts {
		for _, language := range braces.ByExtension {
			if depth := depthOf(language.Scan(source.Plain(text)).Root); depth > 3*braces.MaxDepth {
				t.Fatalf("%s: depth %d for %.40q", language.Name, depth, text)
			}
		}
	}
}

func TestTooDeep(t *testing.T) {
	for _, unit := range []string{"{", `"${`, "a."} {
		for depth, want := range map[int]bool{braces.MaxDepth / 2: false, braces.MaxDepth + 1: true} {
			if got := braces.Nix.Scan(source.Plain(strings.Repeat(unit, depth) + "b = 1")).TooDeep; got != want {
				t.Errorf("%d times %s: got %v", depth, unit, got)
			}
		}
	}
}
