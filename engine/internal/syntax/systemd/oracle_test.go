package systemd_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
)

// library returns the path of systemd 252's private library, if it is there with what the oracles need.
func library(t *testing.T) string {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/*/systemd/libsystemd-shared-252.so")
	_, noSandbox := exec.LookPath("bwrap")
	_, noPython := os.Stat("/usr/bin/python3")
	if len(found) > 0 && noSandbox == nil && noPython == nil {
		return found[0]
	}
	const missing = "needs systemd 252, bubblewrap and Python"
	if os.Getenv("KUBEVET_ORACLES") == "1" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}

// sandboxed runs a program that can see only /usr, and the folder as /w.
func sandboxed(folder string, args ...string) *exec.Cmd {
	return exec.Command("bwrap", append(strings.Fields(`--unshare-all --uid 65534 --gid 65534 --ro-bind /usr /usr
		--symlink usr/lib /lib --symlink usr/lib64 /lib64 --proc /proc --dev /dev --tmpfs /run --tmpfs /tmp --chdir /w --ro-bind`),
		append([]string{folder, "/w"}, args...)...)...)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

func generate(random *rand.Rand, most int, pieces ...string) string {
	var text strings.Builder
	for range 1 + random.IntN(most) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

// question asks what becomes of some arguments, given an environment file and the words of UnsetEnvironment=.
type question struct {
	Path  string   `json:"path"`
	Unset []string `json:"unset"`
	Args  []string `json:"args"`
}

// answer is nil if systemd refuses the file.
type answer struct{ Env, Args []string }

func ask(t *testing.T, library, folder string, questions []question) []*answer {
	t.Helper()
	script, err := os.ReadFile("testdata/oracle.py")
	if err != nil {
		t.Fatal(err)
	}
	asked, _ := json.Marshal(questions)
	oracle := sandboxed(folder, "/usr/bin/python3", "-c", string(script), library)
	oracle.Stdin, oracle.Stderr = bytes.NewReader(asked), t.Output()
	output, err := oracle.Output()
	var answers []*answer
	if err != nil || json.Unmarshal(output, &answers) != nil || len(answers) != len(questions) {
		t.Fatalf("the oracle failed: %v", err)
	}
	return answers
}

func TestEnvFilesAgainstSystemd(t *testing.T) {
	library, folder, random := library(t), t.TempDir(), rand.New(rand.NewPCG(1, 2))
	var contents []string
	var questions []question
	for i := range 3000 {
		content := generate(random, 1, "A=", "A=", "A=\"", "", "\ufeffA=", "\ufeff#") + generate(random, 14,
			"\nA=", "\nB=", "\nexport A=", "\r\n", "\n", "\r", " ", " ", "\t", "\"", "'", "\\", "\\\n", "#", ";", "=", "$", "`", "--x", "y", "é", "B")
		if i%100 == 0 {
			content += "\xff"
		}
		contents = append(contents, content)
		word := generate(random, 5, "$", "$", "{", "}", "A", "B", "${A}", ":", "-")
		questions = append(questions, question{Path: strconv.Itoa(i), Args: []string{"$A", "${B}", word}})
		write(t, filepath.Join(folder, strconv.Itoa(i)), content)
	}
	for i, want := range ask(t, library, folder, questions) {
		file := source.NewFile("env", []byte(contents[i]))
		env := systemd.ParseEnv(file.Text(), file.Mark)
		if want == nil || env.Unreadable != nil {
			if want != nil || env.Unreadable == nil {
				t.Errorf("%q: unreadable is %v, but systemd gives %q", contents[i], env.Unreadable, want)
			}
			continue
		}
		values := map[string]source.Text{}
		for _, a := range env.Assignments {
			values[a.Name.String()] = a.Value
		}
		if got := assignments(values); !slices.Equal(got, want.Env) {
			t.Errorf("%q: got %q, systemd gives %q", contents[i], got, want.Env)
		} else if got := expand(questions[i].Args, values); !slices.Equal(got, want.Args) {
			t.Errorf("%q in %q: got %q, systemd gives %q", questions[i].Args, want.Env, got, want.Args)
		}
	}
}

func assignments(values map[string]source.Text) []string {
	var list []string
	for name, value := range maps.All(values) {
		list = append(list, name+"="+value.String())
	}
	slices.Sort(list)
	return list
}

func generateUnit(random *rand.Rand) string {
	var text strings.Builder
	for range 1 + random.IntN(3) {
		text.WriteString(generate(random, 1, "ExecStart=/k ", "ExecStart=/k ", " ExecStart = -/k ", "ExecStart=@:/k ", "ExecStart=\nExecStart=\"/k\" ",
			"Environment=A=", "Environment=\"B=", "Environment=A=1 ", "# ", "[Unit]\n", "environment=",
			"UnsetEnvironment=", "UnsetEnvironment=A ", "UnsetEnvironment=\nUnsetEnvironment=\"B="))
		text.WriteString(generate(random, 7, " ", " ", " ", "--x", "y ", "C=", "\"", "'", "\"z z\"", "\\", "\\\n", "\\\r\n", "\\\n# c\n", "\\\\", "\\x41", "\\s",
			"\\101", "\\; ", " ; /k ", "#", "$A", "%% ", "%,", "%5"))
		text.WriteString(generate(random, 1, "\n", "\n", "\r\n"))
	}
	return "[Service]\nType=oneshot\nExecStart=/k\n" + text.String()
}

func TestUnitsAgainstSystemd(t *testing.T) {
	library(t)
	folder, random := t.TempDir(), rand.New(rand.NewPCG(3, 4))
	write(t, filepath.Join(folder, "k"), "")
	units := map[string][2]string{}
	for i := range 1000 {
		name := fmt.Sprintf("u%d.service", i)
		units[name] = [2]string{generateUnit(random), generateUnit(random)}
		write(t, filepath.Join(folder, "etc/systemd/system", name), units[name][0])
		write(t, filepath.Join(folder, "etc/systemd/system", name+".d/a.conf"), units[name][1])
	}
	verify := strings.Fields("env SYSTEMD_LOG_LEVEL=debug systemd-analyze verify --man=no --root=/w")
	// The status says only that some unit was refused.
	output, _ := sandboxed(folder, append(verify, slices.Sorted(maps.Keys(units))...)...).Output()
	dumps := parseDumps(string(output))
	if len(dumps) < len(units)/4 {
		t.Fatalf("systemd loaded only %d units", len(dumps))
	}
	for name, texts := range units {
		if got := dump(texts); !slices.Equal(got, dumps[name]) {
			t.Errorf("%q:\n got %q\nwant %q", texts, got, dumps[name])
		}
	}
}

// unsetMark stands before a word of UnsetEnvironment= in a dump.
const unsetMark = "unset "

// dump gives a service's variables and arguments, or nothing if it is refused.
func dump(texts [2]string) []string {
	var s systemd.Service
	if s.Read(source.Plain(texts[0])) != nil {
		return nil
	}
	s.Read(source.Plain(texts[1]))
	values := map[string]source.Text{}
	for _, v := range s.Environment {
		values[v.Name.String()] = v.Value
	}
	var lines []string
	for _, command := range s.Start {
		lines = append(lines, "run")
		for _, arg := range command.Args {
			lines = append(lines, arg.String())
		}
	}
	if lines == nil {
		return nil
	}
	settings := assignments(values)
	for _, word := range s.Unset {
		settings = append(settings, unsetMark+word.String())
	}
	slices.Sort(settings)
	return append(slices.Compact(settings), lines...)
}

// parseDumps reads what systemd-analyze prints of each unit that it loads.
func parseDumps(output string) map[string][]string {
	dumps := map[string][]string{}
	for _, block := range strings.Split(output, "-> Unit ")[1:] {
		name, _, _ := strings.Cut(block, ":")
		var env, commands []string
		for line := range strings.SplitSeq(block, "\n") {
			switch key, value, _ := strings.Cut(strings.TrimLeft(line, "\t"), ": "); key {
			case "Environment":
				env = append(env, value)
			case "UnsetEnvironment":
				env = append(env, unsetMark+value)
			case "Command Line":
				commands = append(append(commands, "run"), unquote(value)[1:]...)
			}
		}
		slices.Sort(env)
		dumps[name] = append(env, commands...)
	}
	return dumps
}

// unquote splits a command line that is quoted for a shell.
func unquote(line string) []string {
	words, quoted := []string{""}, false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '"':
			quoted = !quoted
		case c == ' ' && !quoted:
			words = append(words, "")
		case c == '\\':
			i++
			fallthrough
		default:
			words[len(words)-1] += line[i : i+1]
		}
	}
	return words
}
