package rules_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/rules"
)

// builtIns use every kind of expression and term.
var builtIns = map[string]string{
	"lib/shared.rego": `package lib.shared

default size := "small"

size := "large" if input.flags.n > 1

sign(n) := "positive" if {
	n > 0
} else := "zero" if {
	n == 0
} else := null
`,
	"a/wide.rego": regoRule(`import data.lib.shared

lengths[name] := count(value) if some name, value in input.flags

findings contains {"message": json.marshal(value), "blame": []} if some value in [
	[shared.size, shared.sign(input.flags.n), 1.5, true],
	{name: 1 | some name, _ in lengths},
	{item | some item in input.flags.list},
	[size | size := shared.size with input.flags.n as 9],
]

findings contains {"message": "No item is a.", "blame": []} if {
	every i, item in input.flags.list { not [i >= 0, item] in {[true, "a"]} }
}`),
	"a/narrow.rego": regoRule(`findings contains {"message": json.marshal(input.flags[key]), "blame": []} if {
	key := input.flags.list[0]
}`),
	"a/c.cel.yaml": celRule("let: {n: \"input.flags[?'n'].orValue(0)\"}\nwhen: input.flags.list.exists(i, v, v == 'a')\nmessage: n is {{ n }}\nblame: [--n]"),
}

func precompiled(tb testing.TB) fstest.MapFS {
	tb.Helper()
	fsys := folder(builtIns)
	archive, err := rules.Precompile(fsys)
	if err != nil {
		tb.Fatal(err)
	}
	fsys[rules.Precompiled] = &fstest.MapFile{Data: archive}
	return fsys
}

func randomInput(random *rand.Rand) *rules.Input {
	values := []any{nil, true, false, int64(0), int64(2), 2.5, "", "a", "n", "b", []any{}, []any{"a"}, map[string]any{"a": "n"}}
	flags := map[string]any{"list": []any{"a", "b", "n", nil}[random.IntN(4):]}
	for _, name := range []string{"a", "b", "n"} {
		if random.IntN(4) > 0 {
			flags[name] = values[random.IntN(len(values))]
		}
	}
	return withFlags(flags)
}

// Neither the archive nor the findings that a rule remembers may change a result.
func TestShortCutsGiveWhatAFreshRuleGives(t *testing.T) {
	quick, err := rules.Load(precompiled(t))
	if err != nil {
		t.Fatal(err)
	}
	random, found := rand.New(rand.NewPCG(1, 2)), 0
	for range 100 {
		fresh, err := rules.Load(nil, rules.Source{FS: folder(builtIns)})
		if err != nil {
			t.Fatal(err)
		}
		input := randomInput(random)
		for _, rule := range fresh.All() {
			want, wantErr := rule.Evaluate(t.Context(), input)
			got, err := quick.Get(rule.ID).Evaluate(t.Context(), input)
			if !reflect.DeepEqual(got, want) || (err == nil) != (wantErr == nil) {
				t.Fatalf("%s on %v gives %v, %v; want %v, %v", rule.ID, input, got, err, want, wantErr)
			}
			found += len(want)
		}
	}
	if found < 250 {
		t.Errorf("the inputs bring only %d findings", found)
	}
}

func TestChangedSourceWinsOverTheArchive(t *testing.T) {
	for file, change := range map[string][2]string{
		"lib/shared.rego": {"large", "changed"},
		"a/wide.rego":     {"1.5", `"changed"`},
		"a/c.cel.yaml":    {"{{ n }}", "{{ 'changed' }}"},
	} {
		fsys := precompiled(t)
		fsys[file].Data = []byte(strings.Replace(builtIns[file], change[0], change[1], 1))
		set, err := rules.Load(fsys)
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for _, rule := range set.All() {
			results, err := rule.Evaluate(t.Context(), withFlags(map[string]any{"n": int64(2), "list": []any{"a"}}))
			fmt.Fprint(&got, results, err)
		}
		if !strings.Contains(got.String(), "changed") {
			t.Errorf("after a change to %s, the findings are %s", file, &got)
		}
	}
}

// BenchmarkFirstUse is what a run pays for the rules that it triggers.
func BenchmarkFirstUse(b *testing.B) {
	input := withFlags(map[string]any{"list": []any{}})
	for name, fsys := range map[string]fstest.MapFS{"source": folder(builtIns), "precompiled": precompiled(b)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				set, err := rules.Load(fsys)
				if err != nil {
					b.Fatal(err)
				}
				for _, rule := range set.All() {
					if _, err := rule.Evaluate(b.Context(), input); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
