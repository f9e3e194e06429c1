package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/pflag"
)

var (
	consoleBlock  = regexp.MustCompile("(?ms)^```console\n.*?^```$")
	settingsBlock = regexp.MustCompile("(?ms)^```yaml\n(# \\.kubevet\\.yaml\n.*?)^```$")
	ruleBlock     = regexp.MustCompile("(?ms)^`(policies/[\\w.-]+)`:\n\n```\\w+\n(.*?)^```$")
	localLink     = regexp.MustCompile(`\]\(([\w./-]+)(?:#[\w-]+)?\)`)
)

// matching lists the repository's files that a glob matches.
func matching(t *testing.T, glob string) []string {
	t.Helper()
	names, err := doublestar.Glob(os.DirFS(repository), glob)
	must(t, err)
	return names
}

// eachPage runs a test on every page of the documentation, which it names from the top of the repository.
func eachPage(t *testing.T, test func(t *testing.T, page, text string)) {
	t.Helper()
	for _, page := range matching(t, "{*.md,docs/*.md}") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			test(t, page, read(t, repository, page))
		})
	}
}

// TestDocsExamples runs each "$ " line of a console block, and compares what follows it with the output.
func TestDocsExamples(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need a POSIX shell")
	}
	eachPage(t, func(t *testing.T, page, text string) {
		t.Helper()
		golden(t, page, consoleBlock.ReplaceAllStringFunc(text, func(block string) string { return replay(t, block) }))
	})
}

// replay runs a block's commands in one shell, among copies of the repository's examples.
func replay(t *testing.T, block string) string {
	t.Helper()
	folder := t.TempDir()
	for _, name := range matching(t, "{testdata,docs/examples}") {
		must(t, os.CopyFS(filepath.Join(folder, name), os.DirFS(filepath.Join(repository, name))))
	}
	var script []string
	for line := range strings.SplitSeq(block, "\n") {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			script = append(script, "cat <<'END'", line, "END", command)
		}
	}
	return "```console\n" + execute(t, folder, 0, "sh", "-c", strings.Join(append(script, "true"), "\n")) + "```"
}

// TestDocsSettings loads each block of YAML that says it is a .kubevet.yaml.
func TestDocsSettings(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		t.Helper()
		for _, block := range settingsBlock.FindAllStringSubmatch(text, -1) {
			folder := t.TempDir()
			writeReadmeRules(t, folder)
			write(t, block[1], folder, ".kubevet.yaml")
			execute(t, folder, exitClean, "kubevet", "check")
		}
	})
}

func TestDocsLinks(t *testing.T) {
	eachPage(t, func(t *testing.T, page, text string) {
		t.Helper()
		for _, link := range localLink.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(repository, filepath.Dir(page), link[1])); err != nil {
				t.Errorf("the link to %s leads nowhere", link[1])
			}
		}
	})
}

func TestDocsNameEveryFlag(t *testing.T) {
	var pages strings.Builder
	for _, page := range matching(t, "docs/{commands,upgrade}.md") {
		pages.WriteString(read(t, repository, page))
	}
	for _, cmd := range rootCommand().Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if !regexp.MustCompile(`--` + flag.Name + `[^\w-]`).MatchString(pages.String()) {
				t.Errorf("docs/commands.md does not describe %s --%s", cmd.Name(), flag.Name)
			}
		})
	}
}

func writeReadmeRules(t *testing.T, folder string) {
	t.Helper()
	for _, file := range ruleBlock.FindAllStringSubmatch(read(t, repository, "README.md"), -1) {
		write(t, file[2], folder, file[1])
	}
}

func TestDocsRulesFire(t *testing.T) {
	folder := example(t)
	writeReadmeRules(t, folder)
	output := execute(t, folder, exitFindings, "kubevet", "check", "--policy", "policies", "nodes")
	for _, want := range []string{"error: --max-pods is 60. Lower it to 50. [pod-limit]", "warning: Use k8s.example.com. [our-domain]"} {
		if !strings.Contains(output, want) {
			t.Errorf("the README's rules did not give %q:\n%s", want, output)
		}
	}
}
