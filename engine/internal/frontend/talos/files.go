package talos

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file is about machine.files, the files that Talos writes as it boots.

// readFiles hands the files of a configuration or a patch to the other front ends. It always reports true.
func readFiles(d *frontend.Documents, node *yaml.Node) bool {
	items := node.Get("machine", "files").Elements()
	for _, operation := range node.Elements() {
		if value := operation.Get("value"); strings.HasPrefix(operation.Get("path").String(), "/machine/files") {
			items = append(append(slices.Clip(items), value), value.Elements()...)
		}
	}
	addFiles(d.SharedMachine(), items)
	return true
}

func addFiles(m *frontend.Machine, items []*yaml.Node) {
	for _, item := range items {
		// talhelper takes @ for the path of a file that holds the content.
		if content := item.Get("content").Text(); item.Get("op").String() != "append" && content.Len() > 0 && !strings.HasPrefix(content.String(), "@") {
			m.Add(item.Get("path").String(), content)
		}
	}
}

// installed returns the files that were read from a configuration's machine.files.
func (p *planner) installed(c *config) (files []*model.File) {
	for _, item := range slices.Backward(c.get("machine", "files").Elements()) {
		install, content := path.Clean(item.Get("path").String()), item.Get("content").Text()
		if content.Span().IsZero() {
			continue
		}
		if file := p.embedded[startOf(content)]; file != nil && file.Install == install {
			files = append(files, file)
		} else if name, isPath := strings.CutPrefix(content.String(), "@"); isPath {
			if file := p.Index.At(path.Join(path.Dir(content.Span().File.Path), name)); file != nil {
				placed := *file
				placed.Install = install
				files = append(files, &placed)
			}
		}
	}
	return files
}

// checkFiles remarks on the files that Talos fails to write, which ends the boot.
// Source: siderolabs/talos, WriteUserFiles in internal/app/machined/pkg/runtime/v1alpha1, at 1.12.6.
func checkFiles(remarks *distribution.Remarks, c *config) {
	for _, item := range c.get("machine", "files").Elements() {
		op, install := item.Get("op").Text(), item.Get("path").Text()
		isAllowed := strings.HasPrefix(strings.TrimLeft(install.String(), "/"), "var/") ||
			path.Dir(install.String()) == "/etc/kubernetes/manifests" || install.String() == "/etc/cri/conf.d/20-customization.part"
		remark := model.Remark{Kind: "unwrittenFiles", Span: install.Span(), Name: install.String(), Value: op.String()}
		switch {
		case !op.Known() || !install.Known() || install.Len() == 0 || item.Open:
			continue
		case !slices.Contains([]string{"create", "overwrite", "append"}, op.String()):
			remark.Cause, remark.Span = "op", op.Span().Or(remark.Span)
		case op.String() == "create" && !isAllowed:
			remark.Cause = "folder"
		default:
			continue
		}
		remarks.Add(remark)
	}
}
