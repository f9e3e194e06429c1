package jinja_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

var seed = flag.Uint64("seed", 1, "the seed of the templates that Ansible renders")

// A module takes long to start, so one task looks all the templates up, and only a few go through the module.
const renderInAnsible = `
- hosts: all
  vars_files: [values.json]
  tasks:
    - set_fact: {rendered: "{{ [lookup('template', item)] }}"}
      loop: "{{ looked_up }}"
      register: lookups
      ignore_errors: true
    - copy: {dest: lookups.json, content: "{{ lookups.results | to_json }}"}
    - template: {src: "{{ item }}", dest: "{{ item }}.out"}
      loop: "{{ installed }}"
`

// outcome is a template's text, or that it fails on a version test.
type outcome struct {
	text  string
	fails bool
}

func TestTextEqualsAnsibles(t *testing.T) {
	if installedAnsible(t, false) != jinja.ModernAnsible {
		t.Skip("before ansible-core 2.19, one template that fails ends the loop over them")
	}
	dir := t.TempDir()
	files := maps.Clone(included)
	random := rand.New(rand.NewPCG(*seed, 9))
	var lookedUp []string
	for i := range 400 {
		lookedUp = append(lookedUp, fmt.Sprintf("%d.j2", i))
		files[lookedUp[i]] = ofAnsible.generate(random, "template", 4+i%2)
	}
	installed := slices.Sorted(maps.Keys(included))
	files["values.json"], files["site.yml"] = values, renderInAnsible
	files["ansible.cfg"] = "[defaults]\njinja2_extensions = jinja2.ext.do, jinja2.ext.loopcontrols\n"
	files["names.json"] = toJSON(t, map[string][]string{"looked_up": lookedUp, "installed": installed})
	templatetest.Write(t, dir, files)
	templatetest.Playbook(t, dir, "--inventory=node,", "--extra-vars=@names.json", "site.yml")

	var lookups []struct {
		Item, Msg string
		Failed    bool
		Facts     struct{ Rendered []string } `json:"ansible_facts"`
	}
	if err := json.Unmarshal([]byte(read(t, dir, "lookups.json")), &lookups); err != nil || len(lookups) != len(lookedUp) {
		t.Fatalf("%d results: %v", len(lookups), err)
	}
	want := map[string]outcome{}
	for _, result := range lookups {
		if result.Failed && !strings.Contains(result.Msg, "Version comparison failed") {
			t.Errorf("Ansible fails on %q: %s", files[result.Item], result.Msg)
			continue
		}
		want[result.Item] = outcome{strings.Join(result.Facts.Rendered, ""), result.Failed}
	}
	for _, name := range installed {
		want[name] = outcome{text: read(t, dir, name+".out")}
	}

	library := newLibrary(files, jinja.ModernAnsible)
	for _, name := range slices.Sorted(maps.Keys(want)) {
		rendering := evaluate(func(r *eval.Run, s *eval.Scope) source.Text { return library.File(r, name).Render(r, s) })
		got := outcome{fails: len(rendering.Unchecked) > 0}
		if !got.fails {
			got.text = source.Display(rendering.Baseline[0].Text.String())
		}
		if got != want[name] {
			t.Errorf("%s\n got %#v\nwant %#v", files[name], got, want[name])
		}
	}
}

func TestValuesEqualAnsibles(t *testing.T) {
	for _, native := range []bool{false, true} {
		dir, samples := t.TempDir(), slices.Compact(slices.Sorted(slices.Values(ofAnsible["value"])))
		templatetest.Write(t, dir, map[string]string{
			"ansible.cfg": fmt.Sprintf("[defaults]\njinja2_native = %t\n", native),
			"values.json": values, "samples.yml": "samples: " + toJSON(t, samples),
			"site.yml": `[{hosts: all, vars_files: [values.json, samples.yml], tasks: [copy: {dest: out, content: "{{ samples | map('to_json') | join(' END ') }}"}]}]`,
		})
		templatetest.Playbook(t, dir, "--inventory=node,", "site.yml")
		want, library := strings.Split(read(t, dir, "out"), " END "), newLibrary(nil, installedAnsible(t, native))
		for i, sample := range samples {
			if got := nativeJSON(library, sample).Baseline[0].Text.String(); got != want[i] {
				t.Errorf("%q with jinja2_native = %t\n got %s\nwant %s", sample, native, got, want[i])
			}
		}
	}
}

// installedAnsible returns the engine of the release that is compared with.
func installedAnsible(t *testing.T, native bool) jinja.Engine {
	t.Helper()
	release := regexp.MustCompile(`core ([\d.]+)`).FindStringSubmatch(templatetest.Playbook(t, t.TempDir(), "--version"))
	return jinja.AnsibleOf(templatetest.NewTree(map[string]string{
		"requirements.txt": "ansible-core==" + release[1], "ansible.cfg": fmt.Sprint("jinja2_native = ", native),
	}), ".")
}

func newLibrary(files map[string]string, engine jinja.Engine) *jinja.Library {
	library := &jinja.Library{Tree: templatetest.NewTree(files), Options: jinja.Options{TrimBlocks: true, Engine: engine}}
	library.Options.Load = func(r *eval.Run, name string, _ source.Span) *jinja.Template { return library.File(r, name) }
	return library
}

// nativeJSON explores the value of a string in a vars file, as JSON.
func nativeJSON(library *jinja.Library, content string) template.Rendering {
	text := source.NewFile("vars.yml", []byte(content)).Text()
	return evaluate(func(r *eval.Run, s *eval.Scope) source.Text { return r.Dump(library.Native(r, s, text), eval.Style{}) })
}

func toJSON[T any](t *testing.T, v T) string {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
