package step_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

// task is the arguments of one of Ansible's modules.
type task map[string]string

func (a task) step(tb testing.TB, module string) step.Step {
	tb.Helper()
	s, ok := step.FromModule(module, func(name string) (source.Text, bool) {
		value, given := a[name]
		return sourcetest.Text("tasks.yml", value), given || name == "dest"
	}, source.Span{})
	if !ok {
		tb.Fatalf("%s %v is no step", module, a)
	}
	return s
}

func expect(t *testing.T, got source.Text, want string) {
	t.Helper()
	if shown := source.Display(got.String()); shown != want {
		t.Errorf("got %q, want %q", shown, want)
	}
}

func TestModules(t *testing.T) {
	for _, c := range []struct {
		name, module        string
		task                task
		before, want, added string
	}{
		{"last match", "lineinfile", task{"regex": "^A=", "value": "A=3"}, "A=1\nA=2\n", "A=1\nA=3\n", "A=3\n"},
		{"CRLF", "lineinfile", task{"regexp": "1$", "line": "A=3"}, "A=1\r\nB=2\r\n", "A=3\nB=2\n", "A=3\n"},
		{"below a key", "lineinfile", task{"insertafter": "^a:", "line": "  b: 1"}, "a:\nc: 2\n", "a:\n  b: 1\nc: 2\n", "a:\n  b: 1\n  ${other_lines}\n"},
		{"groups", "lineinfile", task{"regexp": `^(A=".*)"$`, "line": `\1 --b"`, "backrefs": "yes"}, "A=\"--a\"\n", "A=\"--a --b\"\n", "${value} --b\"\n"},
		{"a number that is not known", "lineinfile", task{"regexp": `^a: \d+`, "line": "a: 2"}, "a: «n»\n", "a: 2\n", "a: 2\n"},
		{"the name of a hole", "lineinfile", task{"regexp": "port", "state": "absent"}, "a: «port»\n", "a: ${port}\n", ""},
		{"unknown pattern", "lineinfile", task{"regexp": "^b«x»", "state": "absent"}, "a: 1\nb:\n  c: 1\nd: 2\n", "a: 1\n${edited_line}\nd: 2\n", ""},
		{"look-ahead that may match", "lineinfile", task{"regexp": "^a(?!b)", "line": "c: 1"}, "a: 1\nb: 2\n", "${edited_line}\nb: 2\n${other_lines}\n", "c: 1\n"},
		{"look-ahead that cannot match", "lineinfile", task{"regexp": "^a(?!b)", "line": "c: 1"}, "b: 2\n", "b: 2\nc: 1\n", "c: 1\n"},
		{"unknown state", "lineinfile", task{"regexp": "^a", "line": "a: 2", "state": "«s»"}, "a: 1\nb: 2\n", "a: ${value}\nb: 2\n", ""},
		{"block", "blockinfile", task{"content": "b: 1", "marker": "#{mark}"}, "a: 1", "a: 1\n#BEGIN\nb: 1\n#END\n", "b: 1\n"},
		{"block again", "blockinfile", task{"block": "b: 2", "marker": "#{mark}"}, "#BEGIN\nb: 1\n#END\nc: 1\n", "#BEGIN\nb: 2\n#END\nc: 1\n", "b: 2\n"},
		{"option", "ini_file", task{"section": "S", "option": "A", "value": "3"}, "[R]\nA=0\n[S]\nA=1\nB=1\nA=2\n", "[R]\nA=0\n[S]\nA = 3\nB=1\n", "[S]\nA = 3\n"},
		{"one more option", "ini_file", task{"section": "S", "option": "A", "value": "2", "exclusive": "no", "no_extra_spaces": "yes"}, "[S]\nA=1\n\n[T]\n", "[S]\nA=1\nA=2\n\n[T]\n", "[S]\nA=2\n"},
		{"replace", "replace", task{"regexp": "x", "replace": "«y»", "after": "b"}, "a: x\nb: x\n", "a: x\nb: ${y}\n", ""},
		{"replace keeps a hole whole", "replace", task{"regexp": "[a-z]+", "replace": "z"}, "a: «name»\n", "z: ${name}\n", "${value}z\n"},
		{"replace with a look-behind", "replace", task{"regexp": "(?<=a: )x", "replace": "y"}, "a: x\nb: 1\n", "a: ${value}\nb: 1\n", "${value}y\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := c.task.step(t, c.module)
			expect(t, s.Apply(sourcetest.Text("file", c.before)), c.want)
			expect(t, s.Added(), c.added)
		})
	}
}

const twoDocuments = "kind: A\nx: [1]\n---\nkind: B\n"

var scriptCases = []struct{ name, script, before, want string }{
	{"sed", `sudo -u root sed -i.bak -e 's|a|b|' -e '$a c' f`, "a\n", "b\nc\n"},
	{"sed of BSD", `sed -i '' s/a/b/ f`, "a\n", "b\n"},
	{"unknown replacement", `sed -Ei "s/(a): .*/\1: $X/" f`, "a: 1\n", "a: ${X}\n"},
	{"unknown pattern", `sed -i "s/1$X/2/" f`, "a: 1\nb: 2\n", "a: ${value}\nb: 2\n"},
	{"unknown address", `sed -i "/^a$X/d" f`, "a:\n- 1\nb: 2\n", "${edited_line}\nb: 2\n"},
	{"unknown program", `sed -i "$X" f`, "a\n", "${unfollowed_step}\na\n"},
	{"hold space", `sed -i 'x;G' f`, "a\n", "${unfollowed_step}\na\n"},
	{"perl", `perl -pi -e 's/a/b/' f`, "a\n", "${unfollowed_step}\na\n"},
	{"in a shell", `sudo sh -c 'echo b >> f'`, "a\n", "a\nb\n"},
	{"relayed by a shell", "$SUDO bash -c 'cat >> f' <<EOF\nb\nEOF", "a\n", "a\nb\n"},
	{"yq sets a style", `yq -i '.a |= . + [2] | .a style="flow"' f`, "a: [1]\n", "a:\n- 1\n- 2\n"},
	{"conditional yq", `x || yq -i '.a = 2 | .c.d = 1' f`, "a: 1\nb: 1\n", "a: ${value}\nb: 1\n${other_lines}\n"},
	{"conditional marker", `x || sed -i 's/{{ m }}/1/g' f`, "A=--a={{ m }} --b --c={{ m }}\n", "A=--a=${value} --b --c=${value}\n"},
	{"all lines may change", `sed -i "s/$A/$B/" f`, "a: 1\n", "${unfollowed_step}\na: 1\n"},
	{"tee", "echo b | sudo tee -a f >/dev/null", "a\n", "a\nb\n"},
	{"overwrite", "printf '%s\\n' b c > f", "a\n", "b\nc\n"},
	{"echo with escapes", `echo -e 'b\nc' >> f`, "a\n", "a\nb\nc\n"},
	{"here-document through sed", "cat <<EOF | sed s/b/c/ > f\nb\nEOF", "a\n", "c\n"},
	{"emptied", ": > f", "a\n", ""},
	{"unknown output", "date >> f", "a\n", "a\n${other_lines}\n"},
	{"group", "{ date; } > f", "a\n", "${other_lines}\n"},
	{"conditional change", "if x; then sed -i s/1/2/ f; fi", "a: 1\nb: 3\n", "a: ${value}\nb: 3\n"},
	{"guarded append", "grep -q a f || echo 'a: 2' >> f", "a: 1\n", "a: 1\n${other_lines}\n"},
	{"and list", "cd / && echo b >> f", "a\n", "a\nb\n"},
	{"yq", `yq -i '.a.b = "c" | del(.d) | .e += [2]' f`, "d: 1\ne: [1]\n", "e:\n- 1\n- 2\na:\n  b: \"c\"\n"},
	{"yq selects", `yq e '(select(.kind == "B") | .y) = 1' -i f`, twoDocuments, "kind: A\nx: [1]\n---\nkind: B\n\"y\": 1\n"},
	{"yq with an unknown value", `yq -i '.a = strenv(A)' f`, "a: 1\nb: ${B}\n", "a: ${value}\nb: ${B}\n"},
	{"yq with an unknown key", `yq -i ".a.$K = 1" f`, "a: {x: 1}\nb: 2\n", "a: ${value}\nb: 2\n"},
	{"yq with a function", `yq -i 'sort_keys(..)' f`, "a: 1\n", "${unfollowed_step}\na: 1\n"},
}

func TestScripts(t *testing.T) {
	for _, c := range scriptCases {
		t.Run(c.name, func(t *testing.T) {
			steps := step.InScript(sourcetest.Text("run.sh", c.script))
			if len(steps) != 1 || steps[0].Path.String() != "f" {
				t.Fatalf("got %d steps, want one on f: %v", len(steps), steps)
			}
			expect(t, steps[0].Apply(sourcetest.Text("f", c.before)), c.want)
		})
	}
}

func TestAddedByScripts(t *testing.T) {
	for script, want := range map[string]string{
		`sed -i 's/ARGS="/ARGS="--a=b /' f`:                    "${value}ARGS=\"--a=b \n",
		`sed -i '/- kube-apiserver/a\    - --a=b' f`:           "    - --a=b\n",
		`sed -i '/--a/d' f`:                                    "",
		`yq -i '.a += "--a" | .a += ["b"]' f`:                  "a:\n  - \"--a\"\n  - \"b\"\n  ${other_lines}\n${other_lines}\n",
		`sed -i 's/address=127/address=0/' f`:                  "${value}address=0${value}\n",
		`cp a f`:                                               "",
		"cat >> f <<EOF\na: 1\nEOF":                            "a: 1\n",
		`sed -i 's/^maxPods: .*/maxPods: 2/' /etc/config.yaml`: "maxPods: 2\n",
	} {
		expect(t, step.InScript(sourcetest.Text("run.sh", script))[0].Added(), want)
	}
}

func TestGroupThatOnlyPrints(t *testing.T) {
	text := source.Plain("old\n")
	for _, s := range step.InScript(source.Plain(`{ echo a; printf 'b\n'; if [ -n "$C" ]; then echo c; fi; } > f`)) {
		text = s.Apply(text)
	}
	expect(t, text, "a\nb\n${other_lines}\n")
}

func TestStepsInOtherLanguages(t *testing.T) {
	for name, content := range map[string]string{
		"main.tf":     `inline = ["sudo sed -i \"s/a/${var.x["k"]}/\" /f", "reboot"]`,
		"Makefile":    "all:\n\tsed -i \\\n\t  s/a/b/ /f\n",
		"ci.yaml":     `- run: 'sed -i ''s/a/b/'' /f'`,
		"copy.sh":     "cp /f /g\nsed -i s/a/b/ /g\necho a >/h\nsed -i s/a/b/ /h\n",
		"Vagrantfile": "# sed -i s/c/d/ /g\nsed s/a/b/ /f > /g\n",
	} {
		steps := step.OnOtherFiles(step.InFile(source.NewFile(name, []byte(content))))
		if len(steps) != 1 || steps[0].Path.String() != "/f" {
			t.Errorf("%s: got %d steps, want one on /f", name, len(steps))
			continue
		}
		expect(t, steps[0].Apply(source.Plain("k: a\nl: c\n")), "k: ${value}\nl: c\n")
	}
}

func TestRepeatedNameMapsToNoPlace(t *testing.T) {
	added := step.InScript(sourcetest.Text("run.sh", `sed -i 's/--old=1/--old=2 --new/' f`))[0].Added()
	for name, mapped := range map[string]bool{"--old": false, "--new": true} {
		at := strings.Index(added.String(), name)
		if got := !added.Slice(at, at+len(name)).Span().IsZero(); got != mapped {
			t.Errorf("%s has a place: %v, want %v", name, got, mapped)
		}
	}
}

func TestResultPointsAtBothSources(t *testing.T) {
	after := step.InScript(sourcetest.Text("run.sh", `sed -i 's/\(a\): 1/\1: two/' f`))[0].Apply(sourcetest.Text("f", "a: 1\n"))
	key, value, _ := after.TrimSpace().Cut(": ")
	if key.Span().File.Path != "f" || value.Span().File.Path != "run.sh" || !key.Literal() || !value.Literal() {
		t.Errorf("got %q and %q", key.Span(), value.Span())
	}
}

func TestCopy(t *testing.T) {
	s := step.InScript(sourcetest.Text("run.sh", "sed s/a/b/ in | envsubst | sudo tee out"))[0]
	if s.From.String() != "in" || s.Path.String() != "out" || !s.Overwrites {
		t.Fatalf("got %+v", s)
	}
	expect(t, s.Copy(source.Plain("a\n")), "b\n")
	expect(t, s.Apply(source.Plain("a\n")), "${other_lines}\n")
}

func TestGrowthIsBounded(t *testing.T) {
	s := step.InScript(source.Plain("sed -i '" + strings.Repeat("s/.*/&&&&&&&&/;", 40) + "' f"))[0]
	if _, _, lost := step.Lost(s.Apply(source.Plain("a\n"))); !lost {
		t.Error("the result is not unknown")
	}
}

func FuzzScript(f *testing.F) {
	for _, c := range scriptCases {
		f.Add(c.script, c.before)
	}
	f.Fuzz(func(t *testing.T, script, before string) {
		for _, s := range step.InScript(sourcetest.Text("run.sh", script)) {
			sourcetest.Inside(t, s.Span, s.Added().Span(), s.Apply(sourcetest.Text("f", before)).Span())
		}
	})
}
