// Package taskfile is the front end for the recipes of make and just, as far as they run a command that another front end knows.
package taskfile

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// The names and extensions of their files.
var (
	makeFiles = []string{"Makefile", "makefile", "GNUmakefile", ".mk"}
	justFiles = []string{"justfile", "Justfile", ".justfile", ".just"}
)

// FrontEnd shows the commands of each recipe to the other front ends.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{Code: slices.Concat(makeFiles, justFiles)},
	Takes: func(file *model.File) bool {
		return file.Format == model.Code && (isOneOf(makeFiles, file) || isOneOf(justFiles, file))
	},
	ReadFile: read,
}

func isOneOf(names []string, file *model.File) bool {
	return slices.Contains(names, file.Name) || slices.Contains(names, path.Ext(file.Name))
}

// language is how a tool writes its variables.
type language struct {
	// assignment matches a line up to a variable's value, and reference a use of one. The first group of each is the name.
	assignment, reference *regexp.Regexp
	// indent holds the characters that start a line of a recipe.
	indent string
	// quotes says that a value is an expression, of which only a string is known.
	quotes bool
}

var (
	makeLanguage = sync.OnceValue(func() language {
		return language{
			assignment: regexp.MustCompile(`^(?:export +|override +)?([\w.-]+)[ \t]*[:?+!]*=[ \t]*`),
			reference:  regexp.MustCompile(`\$(?:[({]((?:[^(){}]|\((?:[^()]|\([^()]*\))*\))*)[)}]|.)`),
			indent:     "\t",
		}
	})
	justLanguage = sync.OnceValue(func() language {
		return language{
			assignment: regexp.MustCompile(`^(?:export +)?([\w-]+)[ \t]*:=[ \t]*`),
			reference:  regexp.MustCompile(`\{\{ *(.*?) *\}\}`),
			indent:     " \t",
			quotes:     true,
		}
	})
)

// taskFile is a file that is being read.
type taskFile struct {
	language
	// values has empty text for a variable whose value is not known.
	values  map[string]source.Text
	recipes []source.Text
	// expanded counts the bytes that variables have given.
	expanded int
}

func read(r *frontend.Reader, file *model.File) bool {
	if !r.ShowsCommand(file.Text.String()) {
		return false
	}
	t := taskFile{language: makeLanguage(), values: map[string]source.Text{}}
	if isOneOf(justFiles, file) {
		t.language = justLanguage()
	}
	t.split(file.Text)
	m := r.NewMachine(file)
	// It is not known which recipes run.
	m.Under(model.Conditional, func() {
		for _, recipe := range t.recipes {
			if script := t.expand(recipe, 0); r.ShowsCommand(script.String()) {
				m.OfferScript(script.String(), shell.Read(script, nil))
			}
		}
	})
	if !m.Finish() {
		return false
	}
	r.Keep(file)
	return true
}

// split finds the variables and the recipes.
func (t *taskFile) split(text source.Text) {
	var recipe source.Builder
	continued, inRecipe, name := false, false, ""
	for _, line := range append(text.Split("\n"), source.Plain("end")) {
		content := strings.TrimRight(line.String(), "\r")
		line = line.Slice(0, len(content))
		if !continued && content != "" && content[0] != '#' {
			inRecipe, name = strings.Contains(t.indent, content[:1]), ""
		}
		switch {
		case inRecipe && continued:
			recipe.Write(source.Concat(line, source.Plain("\n")))
		case inRecipe:
			recipe.Write(source.Concat(line.From(len(content)-len(strings.TrimLeft(content, " \t@-+"))), source.Plain("\n")))
		case continued && name != "" && t.values[name].Len() > 0:
			earlier := t.values[name]
			t.values[name] = source.Concat(earlier.Slice(0, earlier.Len()-len(`\`)), source.Plain(" "), line.TrimSpace())
		case !continued && content != "" && content[0] != '#':
			if recipe.Len() > 0 {
				t.recipes, recipe = append(t.recipes, recipe.Text()), source.Builder{}
			}
			name = t.assign(line)
		}
		continued = strings.HasSuffix(content, `\`)
	}
}

// assign returns the name of the variable that a line sets, if it sets one. One that is set twice, or by a command, is not known.
func (t *taskFile) assign(line source.Text) string {
	at := t.assignment.FindStringSubmatchIndex(line.String())
	if at == nil {
		return ""
	}
	name, operator := line.String()[at[2]:at[3]], line.String()[at[3]:at[1]]
	value, _, _ := line.From(at[1]).Cut(" #")
	value = value.TrimSpace()
	_, repeated := t.values[name]
	switch text := value.String(); {
	case repeated || strings.ContainsAny(operator, "+!"):
		value = source.Text{}
	case !t.quotes:
	case len(text) > 2 && strings.ContainsAny(text[:1], `"'`) && strings.IndexByte(text[1:], text[0]) == len(text)-2:
		value = value.Slice(1, len(text)-1)
	default:
		value = source.Text{}
	}
	t.values[name] = value
	return name
}

// maxNesting is how many variables a value may pass through.
const maxNesting = 8

// expand puts the values of the variables into a text, and a hole for any other expression.
func (t *taskFile) expand(text source.Text, depth int) source.Text {
	var expanded source.Builder
	done := 0
	for _, at := range t.reference.FindAllStringSubmatchIndex(text.String(), -1) {
		expanded.Write(text.Slice(done, at[0]))
		done = at[1]
		written, name := text.Slice(at[0], at[1]), text.String()[max(at[2], 0):max(at[3], 0)]
		value := t.values[name]
		switch t.expanded += value.Len(); {
		case written.String() == "$$":
			expanded.Write(written.From(1))
		case value.Len() > 0 && depth < maxNesting && t.expanded < shell.MaxExpansion:
			expanded.Write(t.expand(value, depth+1))
		default:
			expanded.Write(source.Hole(name, written.Span()))
		}
	}
	expanded.Write(text.From(done))
	return expanded.Text()
}
