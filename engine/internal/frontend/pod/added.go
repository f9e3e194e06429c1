package pod

import (
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// readAdded checks the flags that a step adds to a manifest that is named after a component of the control plane.
func readAdded(r *frontend.Reader, file *model.File) bool {
	extension := path.Ext(file.Name)
	component := naming.Program(strings.TrimSuffix(file.Name, extension))
	if !signs.NamesDocuments(extension) && extension != ".manifest" || component.Descriptor().Role != catalog.ControlPlaneDaemon ||
		strings.Contains(file.Text.String(), "apiVersion:") {
		return false
	}
	file.Format, file.Component = model.Documents, component
	r.MakeHoles(file)
	args := &yaml.Node{Kind: yaml.List}
	for _, line := range file.Text.Split("\n") {
		line, _ = frontend.AfterHoles(line)
		if strings.HasPrefix(line.String(), "- ") {
			line = line.From(len("- ")).TrimSpace()
		}
		if strings.HasPrefix(line.String(), "image:") {
			return true // the flags may be another container's
		}
		if !strings.HasPrefix(strings.TrimLeft(line.String(), `"'`), "--") {
			continue
		}
		list, _ := yaml.ParseDocument(source.Concat(source.Plain("- "), line)) // a line that does not parse is only a part of one
		for _, item := range list.Elements() {
			if frontend.IsAddedFlag(component, item.Text()) {
				// What follows may be the flag's value.
				args.Items = append(args.Items, item, yaml.NewUnknown(source.Span{}))
			}
		}
	}
	container := yaml.Nest(args, "args")
	if ReadPartial(r, file, yaml.Nest(&yaml.Node{Kind: yaml.List, Items: []*yaml.Node{container}}, "containers")) {
		file.Ours = true
		r.Keep(file)
	}
	return true
}
