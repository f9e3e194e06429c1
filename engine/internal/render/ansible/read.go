package ansible

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// content is a file once it is read.
type content struct {
	file *source.File
	node *yaml.Node
	// failure says why Ansible would refuse the file, or why kubevet cannot read it. The node may still be set.
	failure *source.Error
}

// playKeyword matches a line that only a playbook has near its left edge.
var playKeyword = regexp.MustCompile(`(?m)^[ \t-]{0,5}(hosts|(ansible\.builtin\.)?import_playbook)[ \t]*:`)

func (p *project) read(f file) (c content) {
	if f.part == templateFile {
		return c
	}
	c.file, c.failure = template.Read(p.tree, f.path)
	switch {
	case c.file == nil:
	case f.part == playbook && !strings.Contains(c.file.Content, "hosts") && !strings.Contains(c.file.Content, "import_playbook"), source.IsSealed(c.file.Content):
		c.failure = nil
	case c.failure != nil:
	case f.part == inventoryFile && !isYAML(f.path):
		c.failure = iniFault(c.file)
	default:
		if c.node, c.failure = parse(f, c.file); c.failure != nil && !c.failure.Limit {
			c.failure.Message = "Ansible's file cannot be read as YAML: " + c.failure.Message
		}
	}
	if c.failure != nil && c.file != nil && f.part == playbook && !playKeyword.MatchString(c.file.Content) {
		c.failure = nil
	}
	return c
}

// parse reads a YAML or JSON file as Ansible does.
func parse(f file, content *source.File) (*yaml.Node, *source.Error) {
	node, fault := template.SoleDocument(content.Text())
	if fault != nil {
		return node, fault
	}
	refuse := func(at *yaml.Node, message string) (*yaml.Node, *source.Error) {
		line, _, _ := at.Raw.Cut("\n")
		return node, &source.Error{Span: line.Span().Or(content.Line(1)), Message: message}
	}
	filled := node != nil && (len(node.Items)+len(node.Entries) > 0 || node.String() != "")
	switch tagged := unknownTag(node); {
	case !filled:
	case content.Mark == source.UTF16LE || content.Mark == source.UTF16BE:
		return refuse(node, "it is saved as UTF-16, and Ansible reads only UTF-8")
	case tagged != nil:
		return refuse(tagged, "Ansible knows no such tag; a value that starts with ! needs quotes")
	case f.holdsVariables() && node.Kind != yaml.Map && (f.part != varsFile || !isListOfMaps(node)):
		return refuse(node, "a file of variables must be a map, with a line such as `name: value` for each")
	case (f.part == taskFile || f.part == playbook && node.Get("hosts") != nil && node.Get("tasks") != nil) && node.Kind != yaml.List:
		return refuse(node, "tasks and plays must be a list, each starting with a dash")
	}
	return node, nil
}

// isListOfMaps reports whether a node has the form that older Ansibles allow for vars_files.
func isListOfMaps(node *yaml.Node) bool {
	return node.Is(yaml.List) && !slices.ContainsFunc(node.Items, func(item *yaml.Node) bool { return item.Kind != yaml.Map })
}

// unknownTag returns a scalar whose tag is none of Ansible's own, or nil.
func unknownTag(node *yaml.Node) *yaml.Node {
	if node == nil {
		return nil
	}
	if at := node.Span(); node.Tagged && !at.IsZero() {
		// The tag stands before the value, perhaps on the line above.
		tag := at.File.Content[max(strings.LastIndexByte(at.File.Content[:at.Start], '!'), 0):]
		if !strings.HasPrefix(tag, "!vault") && !strings.HasPrefix(tag, "!unsafe") {
			return node
		}
	}
	for _, item := range node.Items {
		if found := unknownTag(item); found != nil {
			return found
		}
	}
	for _, entry := range node.Entries {
		if found := unknownTag(entry.Value); found != nil {
			return found
		}
	}
	return nil
}

// variableLine matches a line that defines a variable at the top of a file.
var variableLine = regexp.MustCompile(`(?m)^(\w+):`)

// salvage returns the variables that a broken file seems to define, with unknown
// values, so that the defaults which it overrides are not judged in their place.
func salvage(content *source.File) *yaml.Node {
	variables := &yaml.Node{Kind: yaml.Map}
	for _, match := range variableLine.FindAllStringSubmatchIndex(content.Content, -1) {
		name := content.Text().Slice(match[2], match[3])
		variables.Entries = append(variables.Entries, yaml.Entry{Key: name, Value: &yaml.Node{Kind: yaml.String, Tagged: true, Value: name, Raw: name}})
	}
	return variables
}
