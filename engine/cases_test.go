package engine_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/xeipuuv/gojsonschema"
	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/pipeline/cases"
	"github.com/kubevet/kubevet/rules"
)

const podLimit = `title: Too many pods
level: error
when: input.config.maxPods > 200
message: "maxPods is {{ input.config.maxPods }}."
blame: [config.maxPods]
`

func TestCaseVerdicts(t *testing.T) {
	tree := func(name, line string) string {
		return "-- " + name + "/k.yaml --\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n" + line + "\n"
	}
	bad, good := tree("bad", "maxPods: 250"), tree("good", "maxPods: 100")
	for name, test := range map[string]struct{ text, want string }{
		"no marks":       {bad + good, ""},
		"mark":           {tree("bad", "maxPods: 250 # want: error nothing|MAXPODS is 250") + good, ""},
		"header":         {"expect: error k.yaml:2-3 maxPods\n" + bad + good, ""},
		"CRLF":           {strings.ReplaceAll(tree("bad", "maxPods: 250 # want: error 250")+good, "\n", "\r\n"), ""},
		"silent":         {tree("bad", "maxPods: 100") + good, "bad: no finding"},
		"false alarm":    {bad + tree("good", "maxPods: 201"), "good: unexpected k.yaml:3: error"},
		"other level":    {tree("bad", "maxPods: 250 # want: warning 250") + good, "bad: missing warning at k.yaml:3"},
		"other words":    {tree("bad", "maxPods: 250 # want: error 300") + good, "bad: missing error at k.yaml:3"},
		"other line":     {"expect: error k.yaml:1 maxPods\n" + bad + good, "the nearest is k.yaml:3"},
		"no good tree":   {bad, "need a bad tree and a good one"},
		"unknown folder": {tree("ugly", ""), "ours/pod-limit.txtar: ugly/k.yaml: a file's top folder"},
		"unknown level":  {tree("bad", "maxPods: 250 # want: fatal x") + good, `bad/k.yaml: line 3: level "fatal"`},
		"unknown rule":   {"rule: other\n" + bad + good, `there is no rule "other"`},
		"no files":       {"version: 1.34\n", "holds no file"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := rules.Source{Name: "ours", FS: fstest.MapFS{
				"pod-limit.cel.yaml": {Data: []byte(podLimit)},
				"pod-limit.txtar":    {Data: []byte(test.text)},
			}}
			set, err := rules.Load(nil, folder)
			if err != nil {
				t.Fatal(err)
			}
			result, err := engine.TestCase(t.Context(), set, folder, "pod-limit.txtar")
			got := strings.Join(result.Failures, "\n")
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, test.want) || test.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

// eachBadTree visits the broken trees in the cases of the built-in rules.
func eachBadTree(t *testing.T, visit func(t *testing.T, tree fs.FS, o engine.Options)) {
	t.Helper()
	files, err := filepath.Glob("../policies/*/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no cases: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			c, err := cases.Parse(string(text))
			if err != nil {
				t.Fatal(err)
			}
			for _, tree := range slices.DeleteFunc(c.Trees, func(tree *cases.Tree) bool { return !tree.Bad }) {
				fsys, err := txtar.FS(&tree.Files)
				if err != nil {
					t.Fatal(err)
				}
				var o engine.Options
				if !tree.Target.IsZero() {
					o.KubeVersion = tree.Target.From.String()
				}
				t.Run(tree.Name, func(t *testing.T) { visit(t, fsys, o) })
			}
		})
	}
}

// The cases bring about every kind of fact, in every format.
func TestRuleInputMeetsItsSchema(t *testing.T) {
	text, err := os.ReadFile("../docs/schemas/rule-input.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	schema, err := gojsonschema.NewSchema(gojsonschema.NewBytesLoader(text))
	if err != nil {
		t.Fatal(err)
	}
	eachBadTree(t, func(t *testing.T, tree fs.FS, o engine.Options) {
		t.Helper()
		inspection, err := engine.Show(t.Context(), tree, o)
		if err != nil {
			t.Fatal(err)
		}
		for _, component := range inspection.Components {
			verdict, err := schema.Validate(gojsonschema.NewGoLoader(component.Input))
			if err != nil {
				t.Fatal(err)
			}
			for _, fault := range verdict.Errors() {
				t.Errorf("%s: %s", component.Name, fault)
			}
		}
	})
}
