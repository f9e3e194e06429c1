package ansible

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// definition gives a variable a value in a file.
type definition struct {
	file file
	key  source.Text
	node *yaml.Node
	// play is set if the definition holds only for the roles of a play.
	play *play
}

func (p *project) define(f file, variables *yaml.Node, in *play) {
	for _, entry := range variables.Members() {
		name := entry.Key.String()
		p.definitions[name] = append(p.definitions[name], definition{f, entry.Key, entry.Value, in})
	}
}

// example is a value that a comment shows for a variable.
type example struct {
	value eval.Value
	at    source.Span
}

// addExamples notes lines such as "# pid_reserved: 1000". Only values that YAML
// misreads once they are pasted are kept: others are too often placeholders.
func (p *project) addExamples(content *source.File) {
	end := 0
	for line := range strings.Lines(content.Content) {
		at := source.Span{File: content, Start: end, End: end + len(line)}
		end = at.End
		comment, commented := strings.CutPrefix(line, "#")
		name, value, _ := strings.Cut(comment, ": ")
		name, value = strings.TrimLeft(name, "# "), strings.Trim(value, "\"' \r\n")
		if !commented || value == "" {
			continue
		}
		switch n, err := strconv.ParseInt(value, 10, 64); {
		case err == nil:
			p.examples[name] = example{eval.NewInt(n, source.Span{}), at}
		case value == "true":
			p.examples[name] = example{eval.NewBool(true, source.Span{}), at}
		case strings.HasSuffix(value, ":") && !strings.Contains(value, " "):
			p.examples[name] = example{eval.Plain(value), at}
		}
	}
}
