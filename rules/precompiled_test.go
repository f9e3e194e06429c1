package rules_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/rules"
)

// builtIns use every kind of expression and term.
var builtIns = map[string]string{
	"lib/shared.rego": `package lib.shared

import data.lib.words

default size := "small"

size := words.large if input.flags.n > 1

sign(n) := "positive" if {
	n > 0
} else := "zero" if {
	n == 0
} else := null
`,
	"lib/words.rego":  "package lib.words\n\nlarge := \"large\"\n",
	"lib/unused.rego": "package lib.unused\n\nanswer := 42\n",
	"a/direct.rego": regoRule(`import data.lib.words

findings contains {"message": words.large, "blame": []} if input.flags.b`),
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

// generate gives the contents of the archive, by file name.
func generate(tb testing.TB, sources map[string]string) map[string]string {
	tb.Helper()
	data, err := rules.Precompile(folder(sources))
	if err != nil {
		tb.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		tb.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			tb.Fatal(err)
		}
		files[file.Name] = string(content)
	}
	return files
}

// precompiled gives builtIns with their generated files.
func precompiled(tb testing.TB) fstest.MapFS {
	tb.Helper()
	files := generate(tb, builtIns)
	maps.Copy(files, builtIns)
	return folder(files)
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

// Neither the generated files nor the findings that a rule remembers may change a result.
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

// This is what keeps two branches that change different rules from conflicting.
func TestAChangeRewritesOnlyTheFilesThatDependOnIt(t *testing.T) {
	before := generate(t, builtIns)
	for source, want := range map[string][]string{
		"a/narrow.rego":   {"narrow.bin"},
		"a/wide.rego":     {"wide.bin"},
		"a/c.cel.yaml":    {"c.bin"},
		"a/added.rego":    {"added.bin"},
		"lib/shared.rego": {"wide.bin"},
		"lib/words.rego":  {"direct.bin", "wide.bin"},
		"lib/unused.rego": nil,
	} {
		sources := maps.Clone(builtIns)
		sources[source] = cmp.Or(sources[source], builtIns["a/wide.rego"]) + "\n# A comment.\n"
		var changed []string
		for name, content := range generate(t, sources) {
			if content != before[name] {
				changed = append(changed, path.Base(name))
			}
		}
		if slices.Sort(changed); !slices.Equal(changed, want) {
			t.Errorf("a change to %s rewrites %v, want %v", source, changed, want)
		}
	}
}

// outcome gives the routing and the findings of a set of built-in rules, as text.
func outcome(t *testing.T, fsys fs.FS) string {
	t.Helper()
	set, err := rules.Load(fsys)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, rule := range set.All() {
		results, err := rule.Evaluate(t.Context(), withFlags(map[string]any{"n": int64(2), "list": []any{"a"}}))
		fmt.Fprintln(&text, rule.Level, rule.Triggers, results, err)
	}
	return text.String()
}

func TestChangedSourceWinsOverGeneratedFiles(t *testing.T) {
	for _, change := range []struct{ file, from, to string }{
		{"lib/shared.rego", "positive", "changed"},
		{"lib/words.rego", `"large"`, `"changed"`},
		{"a/wide.rego", "1.5", `"changed"`},
		{"a/c.cel.yaml", "{{ n }}", "{{ 'changed' }}"},
		{"a/c.cel.yaml", "level:", "triggers: [--changed]\nlevel:"},
	} {
		fsys := precompiled(t)
		fsys[change.file].Data = []byte(strings.Replace(builtIns[change.file], change.from, change.to, 1))
		if got := outcome(t, fsys); !strings.Contains(got, "changed") {
			t.Errorf("after the change %v, the outcome is %s", change, got)
		}
	}
}

func TestGeneratedFilesAreUsedPackedOrUnpacked(t *testing.T) {
	// Only the generated file has the new words, in its header and in its code.
	tampered := strings.NewReplacer("error", "note", "positive", "tampered").Replace(generate(t, builtIns)["precompiled/wide.bin"])
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	unpacked := folder(map[string]string{"precompiled/wide.bin": tampered})
	if err := errors.Join(archive.AddFS(unpacked), archive.Close()); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"precompiled/wide.bin": tampered, rules.Precompiled: packed.String()} {
		fsys := folder(builtIns)
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
		if got := outcome(t, fsys); !strings.Contains(got, "note") || !strings.Contains(got, "tampered") {
			t.Errorf("with %s, the outcome is %s", name, got)
		}
	}
}

func TestFilesWithoutAHeaderAreIgnored(t *testing.T) {
	want := outcome(t, folder(builtIns))
	for _, content := range []string{"", "\x00", "<<<<<<< ours\n", generate(t, builtIns)["precompiled/wide.bin"][:12]} {
		fsys := precompiled(t)
		fsys["precompiled/wide.bin"].Data = []byte(content)
		if got := outcome(t, fsys); got != want {
			t.Errorf("with %q, the outcome is %s, want %s", content, got, want)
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
