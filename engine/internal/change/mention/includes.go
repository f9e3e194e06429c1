package mention

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// includePattern matches a line that takes in a file of variables, up to the file's path.
var includePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(EnvironmentFile\s*=|--env-file|env_file)|(?:^|[\s;&'"])(?:source|\.)\s`)
})

// GivesEnvironment reports whether a line found by [Index.Includes] passes all the file's variables to a program, as
// EnvironmentFile= does. A shell that sources the file does not.
func GivesEnvironment(include source.Span) bool {
	match := includePattern().FindStringSubmatch(include.String())
	return match != nil && match[1] != ""
}

// Includes finds the lines that take in the variables of a file, which is known by its name without an extension.
func (x *Index) Includes(scope Scope, stem string) []source.Span {
	return x.linesWith(scope, stem, includePattern())
}

// copying matches the start of a line that names a file in order to put it somewhere.
var copying = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:s?cp|rsync|install|copy|cat|ln|envsubst)\s|\b(?:src|source|local)["']?\s*[:=]|file\(`)
})

// Copies finds the lines that may install a file by its name.
func (x *Index) Copies(scope Scope, name string) []source.Span {
	return x.linesWith(scope, name, copying())
}

// linesWith finds the lines that hold a text after something that a pattern matches.
func (x *Index) linesWith(scope Scope, text string, lead *regexp.Regexp) []source.Span {
	return x.leads.Get(leadQuery{query{scope, text}, lead}, func() (found []source.Span) {
		for _, file := range x.Holding(scope, text) {
			for l := range linesOf(file) {
				if before, _, holds := strings.Cut(l.String(), text); holds && lead.MatchString(before) {
					found = append(found, l.Span)
				}
			}
		}
		return found
	})
}

type leadQuery struct {
	query
	lead *regexp.Regexp
}

// CopiedAlike reports whether Ansible copies two files to the same hosts: each is named by just one
// task, and the tasks stand side by side with nothing that chooses when, where or how often they run.
func (x *Index) CopiedAlike(project Owner, first, second string) bool {
	var places []source.Span
	for _, name := range []string{path.Base(first), path.Base(second)} {
		var sources []source.Span
		for _, file := range x.Holding(Below(project.Dir()), name) {
			sources = append(sources, slices.DeleteFunc(x.occurrences(file, name), func(span source.Span) bool {
				return slices.Index(x.Definitions(span), "src") != 0
			})...)
		}
		if len(sources) != 1 {
			return false
		}
		places = append(places, sources[0])
	}
	documents, _ := yaml.Parse(places[0].File.Text())
	if len(documents) != 1 {
		return false
	}
	return !slices.ContainsFunc(places, func(place source.Span) bool {
		return !slices.ContainsFunc(documents[0].Elements(), func(task *yaml.Node) bool { return isPlainCopy(task, place) })
	})
}

// isPlainCopy reports whether a task always copies the file that a place in it names, and always to the same path.
func isPlainCopy(task *yaml.Node, src source.Span) (copies bool) {
	for _, entry := range task.Members() {
		switch entry.Key.String() {
		case "name", "notify", "become", "register":
		case "copy", "ansible.builtin.copy":
			args := entry.Value
			copies = args.Get("src").Text().Uses(src) && args.Get("force") == nil && !strings.Contains(args.Get("src").String()+args.Get("dest").String(), "{")
		default:
			return false
		}
	}
	return copies
}
