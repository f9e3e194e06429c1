package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

const inputs = `{"yes": true, "no": false, mode: a, count: 3, list: [], blank: "", extra_args: "", kube_version: v1.20.4}`

// explore runs a job for each template, on 1.34. The names "u" and "v" are
// unknown, those in inputs have their values, and others are undefined inputs.
func explore(tb testing.TB, templates ...string) template.Rendering {
	tb.Helper()
	language := jinja.Language()
	language.IsVersion = eval.NamesVersion
	var jobs []eval.Job
	for i, content := range templates {
		name := fmt.Sprint("t", i)
		file := source.NewFile(name, []byte(content))
		parsed, err := jinja.Parse(file.Text(), jinja.Options{})
		if err != nil {
			tb.Fatal(err)
		}
		jobs = append(jobs, eval.Job{Span: file.Line(1), Language: language, Do: func(r *eval.Run) {
			r.Emit(template.Output{ID: name, Name: name, Text: parsed.Render(r, &eval.Scope{Resolve: resolve})})
		}})
	}
	return eval.Explore(34, jobs)
}

func resolve(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	if name == "u" || name == "v" {
		return r.Unknown(name, at), true
	}
	known, _ := jinja.Decode(r, source.Plain(inputs))
	if v, ok := known.Map.Get(name); ok {
		return r.Input(name, v), true
	}
	return r.Input(name, eval.NewUndefined(name, at)), true
}

func TestEachBranchGetsAVariant(t *testing.T) {
	for content, want := range map[string][]string{
		"{% if no %}a{% endif %}{% if yes %}b{% else %}c{% endif %}": {"t0: b", "when no is true: t0: ab", "when yes is false: t0: c"},
		"{% if no %}a{% if count > 5 %}b{% endif %}{% endif %}":      {"t0: ", "when no is true: t0: a", "when no is true and count > 5: t0: ab"},
		"{% if no and port is defined %}{{ port }}{% endif %}":       {"t0: ", "when no is true and port is defined: t0: ${port}"},
		"{% if mode == 'b' %}{{ mode }}{% endif %}":                  {"t0: ", "when mode == 'b': t0: b"},
		"{% for x in list %}-{{ x }}{% endfor %}":                    {"t0: ", "when list is set: t0: -${an_item_of_list}"},
		"{% if 'x' in list %}{{ list | join }}{% endif %}":           {"t0: ", "when list contains 'x': t0: x"},
		"{% if (mode ~ '!') | length > 4 %}a{% endif %}":             {"t0: ", "when `(mode ~ '!') | length > 4` holds: t0: a"},
	} {
		templatetest.Expect(t, explore(t, content), want...)
	}
}

func TestAConditionHasOneAnswerInAVariant(t *testing.T) {
	templatetest.Expect(t, explore(t, "{% if u %}a{% endif %}{% if not u %}b{% endif %}", "{% if u %}c{% endif %}"),
		"t0: b", "t1: ", "when u is set: t0: a", "when u is set: t1: c")
	templatetest.Expect(t, explore(t, "{% if no %}{% if not no %}a{% endif %}{% endif %}"), "t0: ")
}

func TestAGuessDoesNotEmptyALoop(t *testing.T) {
	templatetest.Expect(t, explore(t, "{{ 'a' if u }}-{% for x in u %}b{% endfor %}"), "t0: -b", "when u is set: t0: a-b")
}

func TestTheTargetDecidesVersionTests(t *testing.T) {
	rendering := explore(t, "{% if kube_version is version('v1.30', '<') and not no %}old{% else %}{{ kube_version[:5] }}{% endif %}")
	templatetest.Expect(t, rendering, "t0: v1.34")
	if !rendering.UsesTarget || explore(t, "{{ mode }}").UsesTarget {
		t.Error("UsesTarget must say whether the version was read")
	}
	templatetest.Expect(t, explore(t, "{{ 'old' if k8s_source_version is version('1.22', '<') }}"), "t0: ")
	templatetest.Expect(t, explore(t, "{{ 'old' if kube_vip_version is version('1.22', '<') }}"), "t0: ", "when kube_vip_version < '1.22': t0: old")
}

func TestAGuessIsMarkedAndOverturned(t *testing.T) {
	rendering := explore(t, "{% if u %}a{% else %}b{% endif %}{% if v != 1 %}c{% endif %}")
	if got := fmt.Sprint(rendering.Baseline[0].Branches); got != "[{u is not set b} {v != 1 c}]" {
		t.Errorf("the baseline's doubts are %s", got)
	}
	var got []string
	for _, variant := range rendering.Variants {
		got = append(got, fmt.Sprintln(variant.Condition, variant.Undecided, variant.Guess, variant.OnlyTestsGuess))
	}
	if want := "u is set true u is not set false\nv == 1 true v != 1 true\n"; strings.Join(got, "") != want {
		t.Errorf("the variants are %q", got)
	}
}

func TestAChainWithoutAnElseIsTakenToListEveryCase(t *testing.T) {
	templatetest.Expect(t, explore(t, "{% if u == 1 %}a{% elif u == 2 %}b{% endif %}"), "t0: b", "when u == 1: t0: a", "when u != 2: t0: ")
}

func TestAnEmptyDefaultMayBeABlank(t *testing.T) {
	templatetest.Expect(t, explore(t, "[{{ blank }}{{ extra_args }}]"), "t0: []", "when blank is filled in: t0: [${blank}]")
	templatetest.Expect(t, explore(t, "{% if no %}[{{ blank }}]{% endif %}"), "t0: ", "when no is true: t0: [${blank}]")
}

func TestBranchesThatWriteOneSettingAreTriedTogether(t *testing.T) {
	templatetest.Expect(t, explore(t, "{% if no %}a: 1\n{% endif %}{% if count > 5 %}a: 2\n{% endif %}{% if mode == 'b' %}b: 3{% endif %}"),
		"t0: ", "when no is true: t0: a: 1", "when count > 5: t0: a: 2", "when mode == 'b': t0: b: 3", "when no is true and count > 5: t0: a: 1|a: 2")
	templatetest.Expect(t, explore(t, "{% if mode == 'b' %}a: 1{% endif %}{% if mode == 'c' %}a: 2{% endif %}"),
		"t0: ", "when mode == 'b': t0: a: 1", "when mode == 'c': t0: a: 2")
}

func branches(count int) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, "{%% if x%d is defined %%}k%d: 1\n{%% endif %%}", i, i)
	}
	return b.String()
}

func TestVariantsGrowWithTheBranchesUpToALimit(t *testing.T) {
	if rendering := explore(t, branches(60)); len(rendering.Variants) != 60 || len(rendering.Unchecked) != 0 {
		t.Errorf("60 branches give %d variants and %v", len(rendering.Variants), rendering.Unchecked)
	}
	if rendering := explore(t, branches(eval.MaxBranches+1)); len(rendering.Variants) != 0 || len(rendering.Unchecked) != 1 {
		t.Errorf("too many branches give %d variants and %v", len(rendering.Variants), rendering.Unchecked)
	}
	costly := strings.Repeat("{% set a = mode | indent(4000000) %}", 5)
	rendering := explore(t, "{% if no %}"+costly+"{% endif %}"+costly+branches(40))
	if len(rendering.Baseline) != 1 || len(rendering.Unchecked) != 2 {
		t.Errorf("a costly template must keep its baseline and name both limits, but gives %v", rendering.Unchecked)
	}
}

func TestVersions(t *testing.T) {
	for name, want := range map[string]bool{
		"kube_version": true, "K8S_VER": true, "pillar.kubernetes.version": true, "k8s_worker_release": true, "kube_vip_version": false, "etcd_version": false,
	} {
		if got := eval.NamesVersion(name, eval.Plain("v1.30.2")); got != want {
			t.Errorf("NamesVersion(%q) is %v", name, got)
		}
	}
	ascending := []string{"1.9", "v1.9.1", "1.10", "1.10.0", "1.010.1", "2"}
	for i := 1; i < len(ascending); i++ {
		if order, ok := eval.CompareVersions(eval.Plain(ascending[i-1]), eval.Plain(ascending[i])); !ok || order >= 0 {
			t.Errorf("%s does not come before %s", ascending[i-1], ascending[i])
		}
	}
}

func BenchmarkBranches(b *testing.B) {
	for _, count := range []int{25, 100} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				explore(b, branches(count))
			}
		})
	}
}

func TestALongConditionIsStillForced(t *testing.T) {
	var defined, modes []string
	for i := range 40 {
		defined, modes = append(defined, fmt.Sprintf("x%d is defined", i)), append(modes, fmt.Sprintf("'m%d'", i))
	}
	for _, condition := range []string{
		strings.Join(defined, " and "), strings.Join(defined, " or "), "mode in [" + strings.Join(modes, ", ") + "]",
		"mode is match('(" + strings.Repeat("z|", 1000) + "b)')",
	} {
		rendering := explore(t, "{% if "+condition+" %}reached{% endif %}")
		if rendering.Baseline[0].Text.Len() > 0 || len(rendering.Variants) != 1 || rendering.Variants[0].Outputs[0].Text.String() != "reached" {
			t.Errorf("%.40s gives %.200q", condition, templatetest.Describe(rendering))
		}
	}
}
