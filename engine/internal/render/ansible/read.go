package ansible

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// reader reads each file once, for all the projects of a tree. It is safe for concurrent use.
type reader struct {
	tree     template.Tree
	contents memo.Map[file, content]
}

// content is a file once it is read.
type content struct {
	file *source.File
	node *yaml.Node
	// variables are set for a file of variables.
	variables variables
	// failure says why Ansible would refuse the file, or why kubevet cannot read it. The node may still be set.
	failure *source.Error
}

var (
	// playKeyword matches a line that only a playbook has near its left edge.
	playKeyword    = regexp.MustCompile(`(?m)^[ \t-]{0,5}(hosts|(ansible\.builtin\.)?import_playbook)[ \t]*:`)
	startsWithItem = regexp.MustCompile(`\A(?:\s|#.*\n|---)*-\s`)
	tasksKeyword   = regexp.MustCompile(`(?m)^[ \t-]{2,5}((pre_|post_)?tasks|roles)[ \t]*:`)
)

func looksLikePlays(content string) bool {
	return strings.Contains(content, "hosts:") && startsWithItem.MatchString(content) && playKeyword.MatchString(content) && tasksKeyword.MatchString(content)
}

func (rd *reader) read(f file) content {
	if f.part == templateFile {
		return content{}
	}
	return rd.contents.Get(f, func() content {
		c := readFile(rd.tree, f)
		switch {
		case !f.holdsVariables() || c.file == nil:
		case c.node == nil && c.failure != nil:
			c.variables = newVariables(f, salvage(c.file))
		default:
			c.variables = newVariables(f, entriesOf(c.node))
		}
		return c
	})
}

func readFile(tree template.Tree, f file) (c content) {
	c.file, c.failure = template.Read(tree, f.path)
	switch {
	case c.file == nil:
	case f.part == playbook && !strings.Contains(c.file.Content, "hosts") && !strings.Contains(c.file.Content, "import_playbook"), source.IsSealed(c.file.Content):
		c.failure = nil
	case c.failure != nil, f.part == inventoryFile && !isYAMLInventory(f.path, c.file.Content):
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
func salvage(content *source.File) (entries []yaml.Entry) {
	for _, match := range variableLine.FindAllStringSubmatchIndex(content.Content, -1) {
		name := content.Text().Slice(match[2], match[3])
		entries = append(entries, yaml.Entry{Key: name, Value: unknownValue(name)})
	}
	return entries
}

// unknownValue returns a value that kubevet cannot read, as an encrypted one is.
func unknownValue(name source.Text) *yaml.Node {
	return &yaml.Node{Kind: yaml.String, Tagged: true, Value: name, Raw: name}
}
