package k3s

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// staticPod returns the container in which RKE2 runs a component, once the launch has its arguments.
func (c *commandLine) staticPod(launch *model.Launch) *model.Container {
	container := &model.Container{Image: source.Hole("image", source.Span{}), Stock: true, MountsOpen: c.open || launch.Extent != model.Whole}
	mount := func(host, inside source.Text, readOnly bool) {
		container.Mounts = append(container.Mounts, model.Mount{Path: inside, Host: host.String(), ReadOnly: readOnly, Span: inside.Span()})
	}
	for _, stock := range stockMounts() {
		if slices.Contains(stock.components, string(c.component)) && c.release.has(stock.since) {
			mount(c.fill(stock.folder), c.fill(stock.folder), false)
		}
	}
	for _, arg := range launch.Args {
		switch name, given, _ := arg.Cut("="); {
		case !name.Known(), name.String() == "--kubeconfig" && !arg.Generated:
			// RKE2 also mounts the files that a kubeconfig names.
			container.MountsOpen = true
		case name.String() == "--audit-log-path":
			folder := source.Plain(path.Dir(given.String()))
			mount(folder, folder, false)
		case path.IsAbs(given.String()) || source.StartsWithHole(given.String()) && !arg.Generated:
			mount(given, given, false)
		}
	}
	for _, extra := range c.values[string(c.component)+"-extra-mount"] {
		switch parts := extra.Split(":"); {
		case !extra.Known():
			container.MountsOpen = true
		case len(parts) == 2, len(parts) == 4, len(parts) == 3 && strings.EqualFold(parts[2].String(), "rw"):
			mount(parts[0], parts[1], false)
		case len(parts) == 3 && strings.EqualFold(parts[2].String(), "ro"):
			mount(parts[0], parts[1], true)
		default:
			c.remark("mount", extra.Text, string(c.component)+"-extra-mount")
		}
	}
	return container
}
