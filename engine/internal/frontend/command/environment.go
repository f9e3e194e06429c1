package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// This file is about the environment of a component that takes settings from it, as etcd does.

// Configures reports whether the command gives its component a flag, or a variable that stands for one.
func (c *Command) Configures() bool {
	for name := range c.Env {
		if flag, ok := c.Component.FlagOf(name); ok && flag != "version" && len(catalog.FlagHistory(c.Component, flag)) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(c.Args, func(arg source.Text) bool { return strings.HasPrefix(arg.String(), "-") })
}

// LimitExtent marks the command's launch as a part, if its component may get variables that are not known.
func (c *Command) LimitExtent(launch *model.Launch) {
	switch {
	case c.Component.Descriptor().EnvPrefix == "" || launch.Extent == model.Part:
	case c.EnvOpen:
		launch.Extent, launch.Why = model.Part, "a part of its environment is not known"
	case launch.Container != nil && c.hasStartScript(launch.Container):
		launch.Extent, launch.Why = model.Part, "its image's script may add settings"
	}
}

// hasStartScript reports whether the command is left to an image that may fill in what its user leaves out, as Bitnami's
// does. Those of the etcd project and of Kubernetes hold only the program.
func (c *Command) hasStartScript(container *model.Container) bool {
	registry, _, _ := naming.SplitImage(container.Image)
	isPlain := container.Stock || strings.HasSuffix(registry, "coreos/") || strings.HasSuffix(registry, "etcd-development/")
	return strings.Contains(registry, "bitnami") || !isPlain && c.Program.String() == container.Image.String()
}

// without takes variables out of the environment, and leaves the caller's as it is.
func (c context) without(names []source.Text) context {
	if len(names) > 0 {
		c.Env = maps.Clone(c.Env)
	}
	for _, name := range names {
		if delete(c.Env, name.String()); !name.Known() {
			c.Env, c.EnvOpen = nil, true
		}
	}
	return c
}
