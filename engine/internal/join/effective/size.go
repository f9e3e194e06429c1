package effective

import (
	"fmt"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// MaxSettings is how many values one command line or document may have. Each may become a finding.
const MaxSettings = 10_000

// Size counts the values of some arguments and documents. One that is past the limit is not read, and counts as nothing.
func Size(args []model.Arg, documents []model.Document) int {
	total := 0
	add := func(size int) {
		if size <= MaxSettings {
			total += size
		}
	}
	add(argsSize(args))
	for _, document := range documents {
		add(nodeSize(document.Node))
	}
	return total
}

func argsSize(args []model.Arg) int {
	size := len(args)
	for _, arg := range args {
		size += strings.Count(arg.String(), ",")
	}
	return size
}

func nodeSize(node *yaml.Node) int {
	size := 1
	for _, entry := range node.Members() {
		size += len(entry.Shadowed) + nodeSize(entry.Value)
	}
	for _, item := range node.Elements() {
		size += nodeSize(item)
	}
	return size
}

func (j *joiner) refuse(span source.Span, what string) {
	j.Unread = append(j.Unread, source.Note{Span: span, Message: fmt.Sprintf("%s has more than %d values", what, MaxSettings)})
}

// boundedArgs returns the launch's arguments, or a hole if they are too many.
func (j *joiner) boundedArgs() []model.Arg {
	if argsSize(j.Launch.Args) <= MaxSettings {
		return j.linuxArgs()
	}
	j.refuse(j.Launch.Anchor, "this command line")
	return []model.Arg{{Text: source.Hole("arguments", source.Span{})}}
}

// decode returns a document's settings, all of them unknown if they are too many.
func (j *joiner) decode(reader schema.Reader, document model.Document) *setting.Setting {
	if nodeSize(document.Node) <= MaxSettings {
		document.Node = j.fieldsWithKeywords(document.Node, "")
		return reader.Decode(document)
	}
	head := headOf(document.Node)
	j.refuse(head.Place(), "this document")
	unknown := setting.NewObject()
	unknown.Open = true
	return unknown
}
