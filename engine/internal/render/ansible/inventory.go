package ansible

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// addGroups reads the vars of a YAML inventory's groups, and reports whether it has any.
func (p *project) addGroups(f file, groups *yaml.Node) (found bool) {
	for _, group := range groups.Members() {
		p.define(f, group.Value.Get("vars"), nil)
		found = p.addGroups(f, group.Value.Get("children")) || found || group.Value.Get("vars") != nil
	}
	return found
}

// addInventory reads the [group:vars] sections of an INI inventory.
func (p *project) addInventory(f file, content *source.File) {
	inVars := false
	for _, line := range content.Text().Split("\n") {
		line = line.TrimSpace()
		name, value, assigns := line.Cut("=")
		if strings.HasPrefix(line.String(), "[") {
			inVars = strings.HasSuffix(line.String(), ":vars]")
		} else if inVars && assigns && !strings.HasPrefix(line.String(), "#") {
			node := iniValue(value)
			p.definitions[name.TrimSpace().String()] = append(p.definitions[name.TrimSpace().String()], definition{file: f, key: name.TrimSpace(), node: node})
		}
	}
}

// iniValue reads the value of a variable. Ansible takes a list or a map if it is written as Python writes one.
func iniValue(value source.Text) *yaml.Node {
	text := value.TrimSpace()
	if strings.HasPrefix(text.String(), "[") || strings.HasPrefix(text.String(), "{") {
		if node, err := yaml.ParseDocument(text); err == nil && isPythonLiteral(node) {
			return node
		}
	}
	return &yaml.Node{Kind: yaml.String, Value: unquoted(text), Raw: value}
}

func isPythonLiteral(node *yaml.Node) bool {
	raw := node.Raw.String()
	switch node.Kind {
	case yaml.List:
		return !slices.ContainsFunc(node.Items, func(item *yaml.Node) bool { return !isPythonLiteral(item) })
	case yaml.Map:
		return !strings.HasPrefix(raw, "{{") && !slices.ContainsFunc(node.Entries, func(e yaml.Entry) bool { return !isPythonLiteral(e.Value) })
	default:
		return node.Kind == yaml.Int || node.Kind == yaml.Float || raw == "True" || raw == "False" || strings.HasPrefix(raw, `"`) || strings.HasPrefix(raw, "'")
	}
}

// namesInventory reports whether a file's path says that it is an inventory. Other tools have .ini files too.
func namesInventory(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return stem == "hosts" || strings.Contains(name, "inventor")
}

// isInventory reports whether a broken file is evidently an inventory.
func (b brokenFile) isInventory() bool {
	marks := func(mark string) bool { return strings.Contains(b.text, mark) }
	return namesInventory(b.path) || slices.ContainsFunc([]string{"ansible_host", ":children]", ":vars]"}, marks)
}

var (
	iniSection = regexp.MustCompile(`(?m)^[ \t]*\[([^:\]\s]+)(?::(\w+))?\][ \t\r]*(#.*)?$`)
	// iniWord matches a word as Python's shlex reads it, or the start of a comment.
	iniWord = regexp.MustCompile(`^\s*(#|(?:[^\s"'\\#]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+)`)
	// iniBlank matches what a user or another tool has yet to fill in.
	iniBlank = regexp.MustCompile(`<[^<>]+>|[%$]\{|\{%`)
)

// iniFault returns the first line of an INI inventory that Ansible refuses.
// Without a section, the file may as well be YAML, a script or a copy of /etc/hosts.
func iniFault(content *source.File) *source.Error {
	if !iniSection.MatchString(content.Content) || strings.HasPrefix(content.Content, "#!") || iniBlank.MatchString(content.Content) {
		return nil
	}
	state := "hosts"
	for _, line := range content.Text().Split("\n") {
		line = line.TrimSpace()
		s, problem := line.String(), ""
		switch section := iniSection.FindStringSubmatch(s); {
		case s == "" || s[0] == '#' || s[0] == ';':
		case section != nil:
			if state = cmp.Or(section[2], "hosts"); state != "hosts" && state != "vars" && state != "children" {
				problem = "only :vars or :children may follow the name of a group"
			}
		case s[0] == '[' && s[len(s)-1] == ']':
			problem = "the name of a group takes no spaces"
		case state == "vars" && !strings.Contains(s, "="):
			problem = "a variable is written as name=value"
		case state == "children":
			if name, _, _ := strings.Cut(s, "#"); strings.ContainsAny(strings.TrimSpace(name), " \t:]") {
				problem = "a line under :children holds the name of one group"
			}
		case state == "hosts":
			problem = hostLineProblem(s)
		}
		if problem != "" {
			return &source.Error{Span: line.Span(), Message: "Ansible cannot read this inventory: " + problem}
		}
	}
	return nil
}

func hostLineProblem(line string) string {
	for first := true; line != ""; first = false {
		switch word := iniWord.FindStringSubmatch(line); {
		case word == nil:
			return "a quote is never closed"
		case word[1] == "#":
			return ""
		case first && strings.Count(word[1], "[") > strings.Count(word[1], "]"):
			return "a bracket is never closed"
		case !first && !strings.Contains(word[1], "="):
			return "only name=value may follow a host, and a value with spaces needs quotes"
		default:
			line = line[len(word[0]):]
		}
	}
	return ""
}

func unquoted(text source.Text) source.Text {
	if s := text.String(); len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') {
		return text.Slice(1, len(s)-1)
	}
	return text
}
