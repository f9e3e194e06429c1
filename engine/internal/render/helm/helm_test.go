package helm

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

const kubeletChart = `
-- c/Chart.yaml --
name: c
-- c/templates/k.yaml --
kind: KubeletConfiguration
maxPods: {{ .Values.pods }}
`

func find(archive string) []template.Project {
	return Find(templatetest.Archive(archive), template.Vars{})
}

func TestReleases(t *testing.T) {
	const flux = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: r}\nspec:\n"
	const local = "  chart: {spec: {chart: c, sourceRef: {kind: GitRepository}}}\n"
	for name, test := range map[string]struct{ files, want string }{
		"defaults":              {"", "=1"},
		"further files":         {"-- c/values-a.yaml --\npods: 2\n-- c/envs/b.yaml --\npods: 3\n-- c/values.schema.yaml --\na: 1\n", "b=3 a=2 c=1"},
		"another chart's file":  {"-- values-a.yaml --\npods: 2\nother: 1\n", "=1"},
		"a chart of that name":  {"-- r.yaml --\n" + flux + "  chart: {spec: {chart: c, sourceRef: {kind: HelmRepository}}}\n", "=1"},
		"an overlay's patch":    {"-- base/r.yaml --\n" + flux + local + "-- prod/r.yaml --\n" + flux + "  values: {pods: 2}\n", "prod=2"},
		"a generated ConfigMap": {"-- a/r.yaml --\n" + flux + local + "  valuesFrom: [{kind: ConfigMap, name: v}]\n-- a/kustomization.yaml --\nconfigMapGenerator: [{name: v, files: [values.yaml=v.yaml]}]\n-- a/v.yaml --\npods: 2\n", "r=2"},
		"a parameter":           {"-- a.yaml --\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec: {source: {path: c, helm: {valuesObject: {pods: 2}, parameters: [{name: pods, value: '3'}]}}}\n", "a=3"},
		"files in order":        {"-- Makefile --\nx:\n\thelm upgrade x c -f c/values-a.yaml --values=c/values-b.yaml\n\t# helm install y c --set pods=9\n-- c/values-a.yaml --\npods: 2\n-- c/values-b.yaml --\npods: 3\n", "x=3 c=1"},
		"a helmfile's set":      {"-- helmfile.yaml --\nreleases:\n- {name: a, chart: ./c, set: [{name: pods, value: 2}]}\n- {name: b, chart: ./c, installed: false}\n", "a=2"},
		"a parent":              {"-- p/Chart.yaml --\nname: p\ndependencies: [{name: c, repository: 'file://../c'}]\n-- p/values.yaml --\nc: {pods: 2}\n", "=2"},
		"a disabled subchart":   {"-- p/Chart.yaml --\nname: p\ndependencies: [{name: c, repository: 'file://../c', tags: [t]}]\n-- p/values.yaml --\ntags: {t: false}\n", ""},
		"charts in a circle":    {"-- c/requirements.yaml --\ndependencies: [{name: c, repository: 'file://.'}]\n", "=1"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, p := range find(kubeletChart + "-- c/values.yaml --\npods: 1\n" + test.files) {
				for _, cluster := range p.Clusters() {
					for _, output := range cluster.Nodes(34)[0].Baseline {
						_, pods, _ := strings.Cut(output.Text.String(), "maxPods: ")
						got = append(got, cluster.Name+"="+strings.TrimSpace(pods))
					}
				}
			}
			if !slices.Equal(got, strings.Fields(test.want)) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestImportedValues(t *testing.T) {
	templatetest.Expect(t, templatetest.Render(t, find(kubeletChart+`-- c/requirements.yaml --
dependencies: [{name: s, import-values: [limits]}]
-- c/charts/s/Chart.yaml --
name: s
-- c/charts/s/values.yaml --
exports: {limits: {pods: 7}}
`), 34), "k.yaml: kind: KubeletConfiguration|maxPods: 7")
}

func TestIgnoredTemplateMayBeBroken(t *testing.T) {
	broken := kubeletChart + "-- c/values.yaml --\npods: 1\n-- c/templates/old.bak --\n{{ end }}\n"
	templatetest.ExpectUnchecked(t, templatetest.Render(t, find(broken), 34), "refused c/templates/old.bak:1")
	templatetest.ExpectUnchecked(t, templatetest.Render(t, find(broken+"-- c/.helmignore --\n*.bak\n"), 34))
}

func TestChartThatOnlyNamesComponentsIsNoProject(t *testing.T) {
	if found := find(`
-- Chart.yaml --
name: c
-- values.yaml --
kubelet: {enabled: true}
-- templates/policy.yaml --
apiVersion: flowcontrol.apiserver.k8s.io/v1
toEntities:
- kube-apiserver
expr: up{job="kubelet"} {{ end }}
`); len(found) > 0 {
		t.Errorf("found %d projects", len(found))
	}
}
