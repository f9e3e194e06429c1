package inventory

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

var (
	iniSection = regexp.MustCompile(`(?m)^[ \t]*\[([^:\]\s]+)(?::(\w+))?\][ \t\r]*(#.*)?$`)
	// iniWord matches a word as Python's shlex reads it, or the start of a comment.
	iniWord = regexp.MustCompile(`^\s*(#|(?:[^\s"'\\#]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+)`)
)

// HasSections reports whether a text has a line such as [nodes].
func HasSections(content string) bool { return iniSection.MatchString(content) }

// AddINI reads an INI file. It passes over the lines that Ansible refuses, and returns the first of them.
func (inv *Inventory) AddINI(text source.Text) (first *source.Error) {
	group, state := Ungrouped, "hosts"
	// A child joins its parents only once it has a section, which gives their hosts their order.
	awaited := map[string][]adoption{}
	var children []string
	adopt := func(child string) {
		for _, a := range awaited[child] {
			if !inv.AddChild(a.parent, child) && first == nil {
				first = refusal(a.at, holdsItself)
			}
		}
		delete(awaited, child)
	}
	for _, line := range text.Split("\n") {
		line = line.TrimSpace()
		s, problem := line.String(), ""
		var limit *source.Error
		switch section := sectionIn(s); {
		case s == "" || s[0] == '#' || s[0] == ';':
		case section != nil:
			group, state = inv.group(section[1]).Name, cmp.Or(section[2], "hosts")
			if adopt(group); state != "hosts" && state != "vars" && state != "children" {
				problem = "only :vars or :children may follow the name of a group"
			}
		case s[0] == '[' && s[len(s)-1] == ']' && !hostRange.MatchString(s):
			problem = "the name of a group takes no spaces"
		case state == "vars":
			problem = inv.addVariable(group, line)
		case state == "children":
			var child string
			if child, problem = childIn(s); problem == "" {
				children, awaited[child] = append(children, child), append(awaited[child], adoption{group, line.Span()})
				if inv.Group(child) != nil {
					adopt(child)
				}
			}
		case state == "hosts":
			problem, limit = inv.addHostLine(group, line)
		}
		if limit != nil {
			return limit
		}
		if problem != "" && first == nil {
			first = refusal(line.Span(), problem)
		}
	}
	for _, child := range children {
		adopt(child)
	}
	return first
}

// adoption is a line that makes a group a child.
type adoption struct {
	parent string
	at     source.Span
}

func sectionIn(line string) []string {
	if !strings.HasPrefix(line, "[") {
		return nil
	}
	return iniSection.FindStringSubmatch(line)
}

func refusal(at source.Span, problem string) *source.Error {
	return &source.Error{Span: at, Message: "Ansible cannot read this inventory: " + problem}
}

const holdsItself = "a group cannot be its own child"

func (inv *Inventory) addVariable(group string, line source.Text) (problem string) {
	name, value, assigns := line.Cut("=")
	if !assigns {
		return "a variable is written as name=value"
	}
	inv.group(group).set(yaml.Entry{Key: name.TrimSpace(), Value: literal(value.TrimSpace())})
	return ""
}

func childIn(line string) (name, problem string) {
	name, _, _ = strings.Cut(line, "#")
	if name = strings.TrimSpace(name); strings.ContainsAny(name, " \t:]") {
		problem = "a line under :children holds the name of one group"
	}
	return name, problem
}

func (inv *Inventory) addHostLine(group string, line source.Text) (problem string, limit *source.Error) {
	name, variables, problem := hostLine(line)
	if problem != "" || name.Len() == 0 {
		return problem, nil
	}
	return "", inv.addHosts(name, group, variables)
}

func hostLine(line source.Text) (name source.Text, variables []yaml.Entry, problem string) {
	for first := true; line.Len() > 0; first = false {
		at := iniWord.FindStringSubmatchIndex(line.String())
		if at == nil {
			return name, nil, "a quote is never closed"
		}
		word := line.Slice(at[2], at[3])
		key, value, assigns := withoutQuotes(word).Cut("=")
		switch s := word.String(); {
		case s == "#":
			return name, variables, ""
		case first && strings.Count(s, "[") > strings.Count(s, "]"):
			return name, nil, "a bracket is never closed"
		case first:
			name = withoutQuotes(word)
		case !assigns:
			return name, nil, "only name=value may follow a host, and a value with spaces needs quotes"
		default:
			variables = append(variables, yaml.Entry{Key: key, Value: literal(value)})
		}
		line = line.From(at[1])
	}
	return name, variables, ""
}

// withoutQuotes returns what Python's shlex makes of a word.
func withoutQuotes(word source.Text) source.Text {
	s := word.String()
	if !strings.ContainsAny(s, `"'\`) {
		return word
	}
	var b source.Builder
	var quote byte
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == '\\' && i+1 < len(s) && (quote == 0 || quote == '"' && (s[i+1] == '"' || s[i+1] == '\\')):
			i++
			fallthrough
		default:
			b.Write(word.Slice(i, i+1))
		}
	}
	return b.Text()
}
