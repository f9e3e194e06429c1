package kustomize

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

const pod = `apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
  - {name: main, image: "scheduler:v1", args: [--v=2]}
`

func buildAll(files map[string]string) Result {
	var deploying []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if MayDeploy([]byte(files[name])) {
			deploying = append(deploying, name)
		}
	}
	return BuildAll(testTree{templatetest.NewTree(files)}, deploying)
}

// overBase returns a tree with a base that holds a resource, and an overlay with more lines and files.
func overBase(resource, lines string, more ...string) map[string]string {
	files := map[string]string{"base/kustomization.yaml": "resources: [a.yaml]\n", "base/a.yaml": resource, "top/kustomization.yaml": "resources: [../base]\n" + lines}
	for pair := range slices.Chunk(more, 2) {
		files[pair[0]] = pair[1]
	}
	return files
}

func firstObject(t *testing.T, result Result) *yaml.Node {
	t.Helper()
	if len(result.Builds) != 1 || len(result.Faults) > 0 {
		t.Fatalf("got %d builds and the faults %v", len(result.Builds), result.Faults)
	}
	outputs := result.Builds[0].Outputs
	node, err := yaml.Kubectl.ParseDocument(outputs[len(outputs)-1].Text)
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func TestValuesKeepTheirPlaces(t *testing.T) {
	const (
		custom    = "apiVersion: example.org/v1\nkind: Pool\nmetadata: {name: a}\nspec:\n  files: [{path: one}]\n  text: |\n    a: {b: old}\n"
		morePaths = "patches:\n- patch: '{apiVersion: example.org/v1, kind: Pool, metadata: {name: a}, spec: {files: [{path: two}]}}'\n"
		schema    = `{"definitions": {"pool": {"x-kubernetes-group-version-kind": [{"group": "example.org", "version": "v1", "kind": "Pool"}],
			"properties": {"spec": {"$ref": "#/definitions/spec"}}},
			"spec": {"properties": {"files": {"x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "path"}}}}}`
	)
	for _, c := range []struct {
		name           string
		files          map[string]string
		path, want, in string
	}{
		{"what no patch touches", overBase(pod, "namePrefix: p-\n"), "spec.containers.0.args.0", "--v=2", "base/a.yaml"},
		{"a JSON patch", overBase(pod, "patches: [{path: p.yaml, target: {labelSelector: '!other'}}]\n", "top/p.yaml", "- {op: add, path: /spec/containers/0/args/0, value: --v=4}"),
			"spec.containers.0.args.0", "--v=4", "top/p.yaml"},
		{"a list of a custom resource", overBase(custom, morePaths), "spec.files.-.path", "two", "top/kustomization.yaml"},
		{"a list that a schema merges", overBase(custom, morePaths+"openapi: {path: schema.json}\n", "top/schema.json", schema), "spec.files.-.path", "one", "base/a.yaml"},
		{"a replacement", overBase(pod, "replacements: [{sourceValue: new, targets: [{select: {kind: Pod}, fieldPaths: ['spec.containers.[name=main].args.0']}]}]\n"),
			"spec.containers.0.args.0", "new", "top/kustomization.yaml"},
		{"a file with CRLF and a mark", overBase(pod, "patchesStrategicMerge: [p.yaml]\r\n", "top/p.yaml", "\ufeffapiVersion: v1\r\nkind: Pod\r\nmetadata:\r\n  name: a\r\nspec:\r\n  hostname: here\r\n"),
			"spec.hostname", "here", "top/p.yaml"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := lookUp(firstObject(t, buildAll(c.files)), stepsOf(source.Plain(c.path)))
			if at := got.Span(); got.String() != c.want || at.String() != c.want || at.File.Path != c.in {
				t.Errorf("got %q, written as %q in %v", got, at, at.File)
			}
		})
	}
	inText := overBase(custom, "replacements: [{sourceValue: new, targets: [{select: {kind: Pool}, fieldPaths: [spec.text.a.b]}]}]\n")
	if got := firstObject(t, buildAll(inText)).Get("spec", "text").String(); got != "a: {b: new}" {
		t.Errorf("a replacement within a string gives %q", got)
	}
}

func TestWhatBuildsStandFor(t *testing.T) {
	const patch = "apiVersion: v1\nkind: Pod\nmetadata: {name: %s}\nspec: {hostname: a}\n"
	for _, c := range []struct {
		name  string
		files map[string]string
		want  string
	}{
		{"a list of files", map[string]string{"kustomization.yaml": "resources: [a.yaml]\nnamespace: b\n", "a.yaml": pod}, ""},
		{"unrelated files", map[string]string{"kustomization.yaml": "resources: [unrelated.yaml, missing.yaml]\nnamePrefix: a\n", "unrelated.yaml": pod}, ""},
		{"a base and its patch", overBase(pod, "patches: [{path: p.yaml}]\n", "top/p.yaml", fmt.Sprintf(patch, "a")), "base/a.yaml top/p.yaml"},
		{"a patch for a chart", overBase(pod, "helmCharts: [{name: b}]\npatches: [{path: p.yaml}]\n", "top/p.yaml", fmt.Sprintf(patch, "b")), "base/a.yaml"},
		{"a resource that is a template", overBase(pod+"{{ if .a }}\n", "namePrefix: a\n"), ""},
		{"an excluded resource", overBase(pod, "bases: [../excluded]\n"), "base/a.yaml"},
		{"a component that nothing lists", map[string]string{"kustomization.yaml": "kind: Component\npatches: [{path: p.yaml}]\n", "p.yaml": pod}, ""},
		{"patches for another program", map[string]string{"kustomization.yaml": "patchesStrategicMerge: [p.yaml]\n", "p.yaml": pod}, ""},
	} {
		result := buildAll(c.files)
		if got := strings.Join(slices.Sorted(maps.Keys(result.Judged)), " "); got != c.want || len(result.Faults) > 0 {
			t.Errorf("%s: got %q with the faults %v, want %q", c.name, got, result.Faults, c.want)
		}
	}
}

func TestFluxSubstitutes(t *testing.T) {
	const flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec:\n  path: ./apps\n  postBuild:\n    substitute: {N: '4', EMPTY: ''}\n"
	for _, c := range []struct {
		written, from, want string
		kind                yaml.Kind
	}{
		{`"${N}"`, "", "4", yaml.Int},
		{"--v=${N}", "", "--v=4", yaml.String},
		{"$${N} $N", "", "${N} $N", yaml.String},
		{"${EMPTY:=a}${OTHER:-b}", "", "ab", yaml.String},
		{"${OTHER:=b}-${N}", "    substituteFrom: [{kind: Secret, name: private}]\n", "${OTHER:=b}-4", yaml.String},
	} {
		got := firstObject(t, buildAll(map[string]string{"flux.yaml": flux + c.from, "apps/a.yaml": pod + "  hostname: " + c.written + "\n"})).Get("spec", "hostname")
		if got.String() != c.want || got.Kind != c.kind {
			t.Errorf("%s gives %q of kind %d, want %q of kind %d", c.written, got, got.Kind, c.want, c.kind)
		}
	}
}

func TestLimits(t *testing.T) {
	layers := func(count int, content func(below string, i int) map[string]string) map[string]string {
		files := map[string]string{"0/kustomization.yaml": "resources: [a.yaml]\n", "0/a.yaml": pod}
		for i := 1; i <= count; i++ {
			for name, text := range content(fmt.Sprint(i-1), i) {
				files[fmt.Sprint(i, name, "/kustomization.yaml")] = text
			}
		}
		return files
	}
	doubling := "- source: {kind: Pod, fieldPath: %s}\n  targets: [{select: {kind: Pod}, fieldPaths: [%s], options: {create: true%s}}]\n"
	components := layers(40, func(below string, _ int) map[string]string {
		return map[string]string{"": "kind: Component\ncomponents: [../" + below + ", ../" + below + "]\n"}
	})
	components["0/kustomization.yaml"] = "kind: Component\n"
	maps.Copy(components, overBase(pod, "components: [../40]\n"))
	for name, files := range map[string]map[string]string{
		"a diamond of bases": layers(40, func(below string, i int) map[string]string {
			one := "resources: [../" + below + "]\nnamePrefix: "
			return map[string]string{"": fmt.Sprintf("resources: [../%da, ../%db]\n", i, i), "a": one + "a\n", "b": one + "b\n"}
		}),
		"a diamond of components": components,
		"a chain of bases": layers(2*maxNesting, func(below string, _ int) map[string]string {
			return map[string]string{"": "resources: [../" + below + "]\n"}
		}),
		"patches":                  overBase(pod, "patches:\n"+strings.Repeat("- {path: p.yaml, target: {}}\n", 10_000), "top/p.yaml", "- {op: add, path: /spec/containers/0/args/-, value: a}"),
		"a map that is doubled":    overBase(pod, "replacements:\n"+strings.Repeat(fmt.Sprintf(doubling, "spec", "spec.a, spec.b", ""), 60)),
		"a string that is doubled": overBase(pod, "replacements:\n"+strings.Repeat(fmt.Sprintf(doubling, "metadata.name", "metadata.name", ", delimiter: x, index: -1"), 60)),
	} {
		t.Run(name, func(t *testing.T) {
			result := buildAll(files)
			if len(result.Faults) != 1 || result.Faults[0].Kind != TooLarge || len(result.Builds)+len(result.Judged) > 0 {
				t.Errorf("got %d builds and %d faults, want one limit", len(result.Builds), len(result.Faults))
			}
		})
	}
}

// checkBuilds fails unless all that a tree gives parses, and has its places in the tree.
func checkBuilds(t *testing.T, files map[string]string) Result {
	t.Helper()
	result := buildAll(files)
	for _, fault := range result.Faults {
		sourcetest.Inside(t, fault.Span)
	}
	for _, build := range result.Builds {
		for _, output := range build.Outputs {
			sourcetest.Inside(t, slices.Collect(output.Text.Sources)...)
			if _, err := yaml.Libyaml.Parse(output.Text); err != nil && err.IsFault() && output.Install == "" {
				t.Errorf("%v in\n%s", err, output.Text)
			}
		}
	}
	return result
}

func TestGeneratedTrees(t *testing.T) {
	files, tops := generated(2, 100)
	names := map[string]bool{}
	for _, build := range checkBuilds(t, files).Builds {
		names[build.Name] = true
	}
	for _, top := range tops {
		if base := strings.Replace(top, "top", "base", 1); !names[top] || names[base] {
			t.Errorf("%s should be built, and %s only as a part of it", top, base)
		}
	}
}

func FuzzBuild(f *testing.F) {
	for seed := range uint64(5) {
		files, _ := generated(seed, 1)
		f.Add(strings.SplitN(files["t0/top/kustomization.yaml"], "\n", 2)[1], "- {op: move, from: /spec, path: /metadata/name}", pod)
	}
	f.Add("patches: [{path: p.yaml}]\ntransformers: [p.yaml]\nconfigurations: [p.yaml]\n", pod+"  $patch: delete\n", pod)
	f.Fuzz(func(t *testing.T, lines, patch, resource string) {
		checkBuilds(t, overBase(resource, lines, "top/p.yaml", patch))
	})
}
