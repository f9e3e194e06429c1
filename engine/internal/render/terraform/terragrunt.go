package terraform

import (
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// terragruntFile describes one use of a module. It is read as a root module with one call.
const terragruntFile = "terragrunt.hcl"

func (m *module) loadTerragrunt(tree template.Tree) {
	body := m.parse(tree, m.files[0])
	if body == nil || body.Get("inputs") == nil {
		return
	}
	call := &block{
		address: callKind + ".unit", kind: callKind, name: source.Mapped("unit", body.Get("inputs").Span()), body: &hcl.Body{Span: body.Span},
		inputs: body.Get("inputs"), source: ".",
	}
	for _, b := range body.Blocks {
		switch b.Type.String() {
		case "locals":
			m.declare(b)
		case "include":
			call.moreInputs = true
		case "terraform":
			if given := quoted(b.Body.Get("source")); given != "" {
				call.source = given
			}
		}
	}
	m.blocks, m.blockAt[call.address] = append(m.blocks, call), call
}

// calledFolders returns the folders that a call's source may mean, nearest first. In Terragrunt, a function at the start
// gives the file's folder or one above it.
func calledFolders(dir, given string) (folders []string) {
	switch {
	case given == "." || given == ".." || strings.HasPrefix(given, "./") || strings.HasPrefix(given, "../"):
		return []string{path.Join(dir, given)}
	case !strings.HasPrefix(given, "${get_") && !strings.HasPrefix(given, "${dirname("):
		return nil
	}
	for rest := given[strings.LastIndexByte(given, '}')+1:]; ; dir = path.Dir(dir) {
		if folders = append(folders, path.Join(dir, rest)); dir == "." {
			return folders
		}
	}
}
