// Package effective joins a command line and the files that it names into the
// configuration that a component runs with.
package effective

import (
	"cmp"
	"slices"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/cmdline"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
)

// The sections of [Component.Root], named as in the rule input.
const (
	Flags       = "flags"
	Config      = "config"
	Gates       = "gates"
	Documents   = "documents"
	Kubeconfigs = "kubeconfigs"
	Container   = "container"
	Env         = "env"
	Facts       = "facts"
)

// Component is the effective configuration of one launch on one minor.
type Component struct {
	Name  catalog.Component
	Minor catalog.Minor
	// Etcd is the version of an etcd, and zero for any other component.
	Etcd   model.EtcdVersion
	Launch *model.Launch
	// ID is the launch's, and is set by the pipeline.
	ID model.LaunchID
	// Node is where it runs, and is set by the pipeline too.
	Node model.Node
	// Root holds what is given, by section. Defaults appear only in the input.
	Root *setting.Setting
	// Files are all that supply settings, the launch's own among them.
	Files []*model.File
	// Named are those of them that its settings name.
	Named []*model.File
	// ConfigFile is the file that holds the main configuration document, if the tree has one.
	ConfigFile *model.File
	// Why completes "open because ...". It is empty for a closed component.
	Why string
	// Unread are the parts of it that are past a limit.
	Unread []source.Note
	// Peers are the other components of its machine or plan.
	Peers map[catalog.Component]*Component
	// Fellows are the other components of its cluster, the peers among them.
	Fellows map[catalog.Component][]Fellow
	// Target is the whole range of minors that the user set, or zero.
	Target struct{ From, To catalog.Minor }

	index     *locate.Index
	onWindows bool
	defaults  defaults
	shared    [views]struct {
		once     sync.Once
		settings map[string]any
	}
}

// joiner holds what the steps of [Join] share.
type joiner struct {
	*Component
	facts setting.Facts
	line  cmdline.Line
	flags *setting.Setting
}

// Join works out a launch's effective configuration.
func Join(launch *model.Launch, minor catalog.Minor, index *locate.Index) *Component {
	c := &Component{Name: launch.Component, Minor: minor, Launch: launch, index: index.Preferring(launch.Installed)}
	if c.Name == catalog.Etcd {
		c.Etcd = etcdVersion(launch, minor, index)
	}
	return c.join()
}

func (c *Component) join() *Component {
	launch := c.Launch
	c.Root, c.Files = setting.NewObject(), slices.Clone(launch.Files)
	j := joiner{Component: c, facts: setting.NewFacts()}
	c.Root.Fields[Facts] = j.facts.Setting
	j.use(launch.From)
	for _, file := range launch.Patches {
		j.claim(file)
	}
	j.joinFlags()
	j.joinConfig()
	j.joinDocuments()
	j.joinGates()
	j.joinFiles()
	j.noteNames()
	j.notePhases()
	j.noteGatedSettings()
	j.noteDisallowedFields()
	j.noteCloudProvider()
	j.describeLaunch()
	return c
}

// Section returns a section of the root, or nil if the component has none.
func (c *Component) Section(name string) *setting.Setting { return c.Root.Fields[name] }

// Closed reports whether every file that supplies the settings is in the tree.
func (c *Component) Closed() bool { return c.Why == "" }

func (j *joiner) use(file *model.File) {
	if file != nil && !slices.Contains(j.Files, file) {
		j.Files = append(j.Files, file)
	}
}

// open records the first reason why the component is not closed.
func (j *joiner) open(why string) { j.Why = cmp.Or(j.Why, source.Display(why)) }
