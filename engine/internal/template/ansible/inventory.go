package ansible

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/source"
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
			node := &yaml.Node{Kind: yaml.String, Value: unquoted(value.TrimSpace()), Raw: value}
			p.definitions[name.TrimSpace().String()] = append(p.definitions[name.TrimSpace().String()], definition{file: f, node: node})
		}
	}
}

func unquoted(text source.Text) source.Text {
	if s := text.String(); len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') {
		return text.Slice(1, len(s)-1)
	}
	return text
}
