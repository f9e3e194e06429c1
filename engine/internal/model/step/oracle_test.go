package step_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	sigsyaml "sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

type generator struct{ *rand.Rand }

func newGenerator() generator { return generator{rand.New(rand.NewPCG(1, 2))} }

func (g generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) line() string {
	return g.one(`ARGS="--a=1 --b=2"`, "ARGS=", "a: 1", "a: 22", "b:", "  c: true", "    - --a=1", "", "# a: 1", "# BEGIN x", "# END x", "a+b (c) [d]")
}

func (g generator) file() string {
	var lines []string
	for range g.IntN(8) {
		lines = append(lines, g.line())
	}
	return strings.Join(lines, "\n") + g.one("\n", "\n", "\n", "")
}

func (g generator) task() (module string, a task) {
	expression := func() string {
		return g.one("^(a):", `(\d+)$`, `^(\s*)- --a`, "^()$", `(ARGS=.*)`, `(b:?)\s*$`, "(?i)(args)", `([^a-z\n]{,2})c`, `(\[)d]`, "(.*)$", "^(#)? ?a", "(none)", "(?m)^b:\n( +)c")
	}
	a = task{}
	sometimes := func(name, value string) {
		if g.IntN(3) == 0 {
			a[name] = value
		}
	}
	module = g.one("lineinfile", "lineinfile", "blockinfile", "replace")
	if module == "replace" {
		a["regexp"], a["replace"] = expression(), g.one("", "x", `\1\n\g<0>`, `<\g<1>>\\`, `\-`)
		sometimes("after", g.one("b:", "ARGS", "a: .*?\n"))
		sometimes("before", g.one("END", "a: 2", "true"))
		return module, a
	}
	sometimes("state", g.one("present", "absent"))
	if g.IntN(3) > 0 {
		a[g.one("insertafter", "insertbefore")] = g.one(expression(), expression(), expression(), "BOF", "EOF")
	}
	if module == "blockinfile" {
		a[g.one("block", "content")], a["marker"] = g.one("", g.line(), g.file()), g.one("# {mark} x", "# {mark} y")
		sometimes("marker_begin", "START")
		sometimes("append_newline", "yes")
		sometimes("prepend_newline", "true")
		return module, a
	}
	a[g.one("line", "value")] = g.line()
	sometimes("firstmatch", "yes")
	switch g.IntN(4) {
	case 0:
		a["search_string"] = g.one("a: ", "(c)", "--a")
	case 1:
		a[g.one("regexp", "regex")] = expression()
	case 2:
		delete(a, "value")
		a["regexp"], a["backrefs"], a["line"] = expression(), "yes", g.one(`\1 --c`, `\g<0>`, "x")
	}
	return module, a
}

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestModulesEditAsAnsibleDoes(t *testing.T) {
	program, folder, g := templatetest.Oracle(t, "ansible-playbook"), t.TempDir(), newGenerator()
	type trial struct {
		before string
		task   task
		step   step.Step
	}
	var trials []trial
	var tasks []map[string]task
	for i := range 150 {
		module, a := g.task()
		a["path"] = filepath.Join(folder, strconv.Itoa(i))
		trials, tasks = append(trials, trial{g.file(), a, a.step(t, module)}), append(tasks, map[string]task{module: a})
		writeFile(t, a["path"], trials[i].before)
	}
	encoded, err := json.Marshal(tasks)
	if err != nil {
		t.Fatal(err)
	}
	playbook := filepath.Join(folder, "play.json")
	writeFile(t, playbook, `[{"hosts": "localhost", "gather_facts": false, "tasks": `+string(encoded)+"}]")
	command := exec.CommandContext(t.Context(), program, "--connection=local", playbook)
	command.Env = append(os.Environ(), "ANSIBLE_PIPELINING=1", "ANSIBLE_HOME="+folder, "ANSIBLE_REMOTE_TMP="+folder)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for i, trial := range trials {
		if got, want := trial.step.Apply(source.Plain(trial.before)).String(), readFile(t, trial.task["path"]); got != want {
			t.Errorf("%q on %q: got %q, want %q", tasks[i], trial.before, got, want)
		}
	}
}

func (g generator) sedCommand(extended bool) string {
	expression := func() string {
		if extended {
			return g.one("^(a):", "([0-9]+)$", "(a|a: 2)", `^(\s*)- --a`, `(\(c\))`, "(2{2})", "([[:space:]]*)c", "(ARGS=\"?)", "(x*)")
		}
		return g.one(`^\(a\):`, `\([0-9]\+\)$`, `\(a+b\) (c)`, `\(.*\)`, `\(b\|c\)`, `^\( *\)-`, `\([]/[]\)`, `\(\<a\>\)`, `\(^$\)`, `\(2\{1,\}\)`)
	}
	line := func() string { return g.one("1", "3", "$", "/"+expression()+"/", `\%`+expression()+"%I") }
	address := g.one("", "", line(), line(), line()+"!", line()+","+g.one(line(), "+1"), "0,/"+expression()+"/")
	delimiter := g.one("/", "#", "@")
	substitution := strings.Join([]string{"s", expression(), g.one("", "x", `&&`, `\1\n\t\&`, `\`+delimiter), g.one("", "g", "2", "I", "2g", "p")}, delimiter)
	text := g.one(" x", `\  x`, "\\\n  x\\\ny", ` \ \ x`, `\    - --x\n    - --y`, `x; y`)
	return address + g.one(substitution, substitution, substitution, "d", "p", "a"+text, "i"+text, "c"+text, "{n;"+substitution+"}", "{N;d;}")
}

func TestSedEditsAsTheRealOne(t *testing.T) {
	program, file, g := templatetest.Oracle(t, "sed"), filepath.Join(t.TempDir(), "file"), newGenerator()
	for range 1000 {
		args := []string{g.one("-i", "-Ei")}
		for range 1 + g.IntN(2) {
			args = append(args, "-e", g.sedCommand(args[0] == "-Ei"))
		}
		before := g.file()
		got, want := byBoth(t, program, args, file, before)
		if got != want {
			t.Errorf("sed %q on %q: got %q, want %q", args, before, got, want)
		}
	}
}

// byBoth returns a file as kubevet thinks that a program leaves it, and as it does.
func byBoth(t *testing.T, program string, args []string, file, before string) (got, want string) {
	t.Helper()
	writeFile(t, file, before)
	if output, err := exec.CommandContext(t.Context(), program, append(args, file)...).CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v: %s", program, args, err, output)
	}
	script := program + " '" + strings.Join(args, "' '") + "' file"
	return step.InScript(source.Plain(script))[0].Apply(source.Plain(before)).String(), readFile(t, file)
}

// yqInGo finds Mike Farah's yq, which Debian's program of the same name may precede on the PATH.
func yqInGo(t *testing.T) string {
	t.Helper()
	templatetest.Oracle(t, "yq")
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		program := filepath.Join(folder, "yq")
		if version, err := exec.CommandContext(t.Context(), program, "--version").Output(); err == nil && strings.Contains(string(version), "mikefarah") {
			return program
		}
	}
	t.Fatal("the PATH lacks the yq of conda-forge's go-yq")
	return ""
}

func TestYqEditsAsTheRealOne(t *testing.T) {
	program, file, g := yqInGo(t), filepath.Join(t.TempDir(), "file.yaml"), newGenerator()
	const before = "kind: A\nmap: {a: 1, b.c: 'x'}\nlist:\n- name: a\n  value: |\n    two\n    lines\n- {name: b}\n---\nkind: B\nmap: {}\nlist: [{name: c}]\n"
	documents := func(text string) (all []json.RawMessage) {
		for document := range strings.SplitSeq(text, "---\n") {
			converted, err := sigsyaml.YAMLToJSON([]byte(document))
			if err != nil {
				t.Fatalf("%v: %s", err, text)
			}
			all = append(all, converted)
		}
		return all
	}
	for range 100 {
		var changes []string
		for range 1 + g.IntN(3) {
			path := g.one(".map.a", `.map."b.c"`, `.map["d-e"]`, ".new.x-y", ".list[].value", `(.list[] | select(.name == "b")).value`, `(select(.kind == "B") | .x)`, `select(.kind == "A").z`)
			value := g.one("1", `"a: b"`, "true", `["a", 2]`, `{"a": {"b": null}}`, "{}")
			changes = append(changes, g.one(path+" = "+value, path+"="+value, "del("+path+")", `.list += {"name": "d"}`, `.list += [{"name": "e"}]`, `.map += {"a": 2}`, `.list[0].name = "b"`))
		}
		args := []string{"-i", strings.Join(changes, " | ")}
		if got, want := byBoth(t, program, args, file, before); !reflect.DeepEqual(documents(got), documents(want)) {
			t.Errorf("yq %q: got %s, want %s", args, documents(got), documents(want))
		}
	}
}
