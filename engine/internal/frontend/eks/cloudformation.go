package eks

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// readStack reads the user data of the nodes in a template of CloudFormation.
func readStack(d *frontend.Documents, template *yaml.Node) bool {
	found := false
	for _, resource := range template.Get("Resources").Members() {
		properties := resource.Value.Get("Properties")
		for _, userData := range []*yaml.Node{properties.Get("UserData"), properties.Get("LaunchTemplateData", "UserData")} {
			text := stack{d, template.Get("Parameters")}.text(userData)
			if !signs.ContainsAny(text.String(), []string{bootstrapPath, nodeConfigGroup}) {
				continue
			}
			d.Under(frontend.CaveatIf(resource.Value.Get("Condition") != nil), func() {
				m := d.NewMachine(d.File)
				m.Add("", text)
				found = m.Finish() || found
			})
		}
	}
	return found
}

// stack evaluates the functions of a template that make a text.
type stack struct {
	*frontend.Documents
	parameters *yaml.Node
}

// text returns what a value gives, with a hole for each part that is not known. The short form of a function is a
// tag, which the parser does not keep, so a list is told by its shape.
func (s stack) text(value *yaml.Node) source.Text {
	items := value.Elements()
	switch {
	case value == nil:
		return source.Text{}
	case len(value.Entries) == 1 && slices.Contains([]string{"Fn::Base64", "Fn::Sub", "Fn::Join"}, value.Entries[0].Key.String()):
		return s.text(value.Entries[0].Value)
	case len(items) == 2 && items[1].Is(yaml.List):
		var parts []source.Text
		for _, item := range items[1].Items {
			parts = append(parts, s.text(item))
		}
		return source.Join(parts, items[0].String())
	case len(items) == 2 && items[1].Is(yaml.Map):
		return s.text(items[0])
	case value.Get("Ref") != nil:
		return s.parameter(value.Get("Ref").String(), value.Span())
	case value.Tagged && !strings.ContainsAny(value.String(), " \n") && value.Value.Known():
		return s.parameter(value.String(), value.Span())
	case value.Is(yaml.Map), value.Is(yaml.List):
		return source.Hole("value", value.Span())
	}
	return s.substitute(s.Placeholders.Restore(value.Text()))
}

// substitute fills in each ${Name} that is a parameter, and turns ${!name} into the shell's ${name}.
func (s stack) substitute(text source.Text) source.Text {
	var filled source.Builder
	for {
		before, rest, opens := text.Cut("${")
		name, after, closes := rest.Cut("}")
		if !opens || !closes {
			filled.Write(text)
			return filled.Text()
		}
		filled.Write(before)
		reference := text.Slice(before.Len(), text.Len()-after.Len())
		switch {
		case strings.HasPrefix(name.String(), "!"):
			filled.Write(source.Concat(reference.Slice(0, len("${")), reference.From(len("${!"))))
		case s.parameters.Get(name.String()) != nil, strings.HasPrefix(name.String(), "AWS::"):
			filled.Write(s.parameter(name.String(), reference.Span()))
		default:
			filled.Write(reference)
		}
		text = after
	}
}

// parameter returns the default of a parameter that holds options. Any other is meant to be given.
func (s stack) parameter(name string, at source.Span) source.Text {
	if fallback := s.parameters.Get(name, "Default").Text(); strings.HasPrefix(fallback.String(), "--") && s.Spend(frontend.Embedded, fallback.Len(), at) {
		return fallback
	}
	return source.Hole(name, at)
}
