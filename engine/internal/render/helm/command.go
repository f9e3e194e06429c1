package helm

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

var (
	// helmCommand captures the arguments of a command that installs or renders a chart, on a line that is no comment.
	helmCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[^#\n]*\bhelm +(?:install|upgrade|template) ((?:\\\r?\n|[^\n|;&>#])*)`)
	})
	commandWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\$?\{\{.*?\}\}|\\\S|[^\s\\])+`)
	})
)

// commandReleases returns what the helm commands of a script, a Makefile or a workflow do with the tree's charts.
func (s *shelf) commandReleases(name string) (releases []*release) {
	file, err := s.tree.Read(name)
	if err != nil || !strings.Contains(file.Content, "helm ") {
		return nil
	}
	for _, at := range helmCommand().FindAllStringSubmatchIndex(file.Content, -1) {
		releases = append(releases, s.commandRelease(name, wordsOf(file.Text().Slice(at[2], at[3])))...)
	}
	return releases
}

// wordsOf returns the words of a command line without their quotes. Variables stay as they are written.
func wordsOf(line source.Text) (words []source.Text) {
	for _, at := range commandWord().FindAllStringIndex(line.String(), -1) {
		word := source.Concat(line.Slice(at[0], at[1]).Split(`"`)...)
		word = source.Concat(word.Split("'")...)
		if option, value, assigns := word.Cut("="); assigns && strings.HasPrefix(word.String(), "-") {
			words, word = append(words, option), value
		}
		words = append(words, word)
	}
	return words
}

func (s *shelf) commandRelease(script string, words []source.Text) []*release {
	r := release{path: script, byHand: true}
	var files []namedFile
	var operands []source.Text
	for i := 0; i < len(words); i++ {
		option, value := words[i].String(), words[min(i+1, len(words)-1)]
		switch {
		case option == "-f" || option == "--values":
			files = append(files, namedFile{s.fromScript(script, value.String()), value})
		case option == "--set" || option == "--set-string":
			r.layers = append(r.layers, settings(value, option != "--set")...)
		case strings.HasPrefix(option, "--set-"):
			name, _, _ := value.Cut("=")
			r.layers = append(r.layers, setting{name: name, value: source.Hole("value", value.Span())})
		case slices.Contains([]string{"-n", "--namespace", "--version", "--timeout", "--kube-context", "--kubeconfig", "--output-dir"}, option):
		default:
			if !strings.HasPrefix(option, "-") {
				operands = append(operands, words[i])
			}
			continue
		}
		i++
	}
	for i, operand := range operands {
		switch c := s.charts[s.fromScript(script, operand.String())]; {
		case c != nil && (i == 1 || len(operands) == 1):
			r.chart = c
		case i == 0:
			r.installedAs = operand
		case variable().MatchString(operand.String()):
			// It may hold more options.
			r.layers = append(r.layers, hidden(operand))
		}
	}
	if r.chart == nil || len(files)+len(r.layers) == 0 {
		return nil
	}
	if r.name = r.installedAs.String(); variable().MatchString(r.name) {
		r.name = ""
	}
	r.name = cmp.Or(r.name, path.Base(script))
	return s.withFiles(r, files)
}

// fromScript finds a path from the folder of a script, or else from the root. A variable at its start stands for either.
func (s *shelf) fromScript(script, name string) string {
	if at := variable().FindStringIndex(name); at != nil && at[0] == 0 && strings.HasPrefix(name[at[1]:], "/") {
		name = name[at[1]+1:]
	}
	near := path.Join(path.Dir(script), name)
	if fixed, _, _ := strings.Cut(near, "$"); template.Has(s.tree, near) || s.charts[near] != nil || fixed != near && len(template.Below(s.tree, path.Dir(fixed))) > 0 {
		return near
	}
	return path.Clean(name)
}
