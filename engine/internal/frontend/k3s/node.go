package k3s

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// node is a start with its configuration files.
type node struct {
	*model.Node
	start  *model.Launch
	files  []*model.File
	either bool
	// extent and why say how much of the options the tree shows.
	extent   model.Extent
	why      string
	settings *settings
}

func newNode(start *model.Launch) *node {
	return &node{start: start, extent: start.Extent, why: start.Why}
}

// from returns the file that paths are resolved from.
func (n *node) from() *model.File {
	if len(n.files) > 0 && n.start.Container == nil {
		return n.files[0]
	}
	return n.start.From
}

// settingsWith reads some files, the start's own configuration and its command line, in that order.
func (n *node) settingsWith(files []*model.File) *settings {
	foreign := len(n.start.Config) == 1 && n.start.Config[0].Foreign
	s := &settings{product: n.start.Component, either: n.either || foreign, provider: n.start.Provider, values: map[string][]value{}}
	args := n.start.Args
	if len(args) > 0 && roleOf(args[0].String()) != anyRole {
		s.role, args = roleOf(args[0].String()), args[1:]
	}
	for _, file := range files {
		for i, document := range file.Documents {
			if members := document.Node.Members(); i == 0 {
				s.readDocument(document)
			} else if len(members) > 0 && document.Kind == "" && !document.Partial {
				s.remark("skippedOptionFiles", "document", members[0].Key, file.Name)
			}
		}
		s.open = s.open || file.Opaque || file.Broken != nil || file.Caveat == model.Templated
	}
	for _, document := range n.start.Config {
		s.readDocument(document)
	}
	s.readCommandLine(args)
	s.readEnvironment(n.start.Env)
	if s.role == anyRole && slices.ContainsFunc(s.uses, func(u use) bool { return u.option != nil && u.option.role == server }) {
		s.role = server
	}
	return s
}

// launches returns the distribution itself, and the components that it starts.
func (n *node) launches(minor catalog.Minor, _ model.Folders) []*model.Launch {
	target := releaseIn(n.StatedVersion().String())
	if target.minor != minor {
		target = release{minor, math.MaxInt}
	}
	itself := n.itself(minor)
	launches := []*model.Launch{itself}
	for _, component := range n.components() {
		line := commandLine{settings: n.settings, component: component, release: target}
		launches = append(launches, n.launch(&line))
		itself.Remarks = append(itself.Remarks, line.remarks...)
	}
	return launches
}

// components lists those that the node runs. Of a node whose role is not known, it lists those of every node.
func (n *node) components() (components []catalog.Component) {
	s := n.settings
	if len(s.uses) == 0 {
		return nil
	}
	for _, c := range []struct {
		component catalog.Component
		runs      bool
		switches  string
	}{
		{catalog.APIServer, s.role == server, "disable-apiserver"},
		{catalog.ControllerManager, s.role == server, "disable-controller-manager"},
		{catalog.Scheduler, s.role == server, "disable-scheduler"},
		// What k3s gives etcd is a file, of which nothing is modelled but the user's own keys.
		{catalog.Etcd, s.role == server && s.values["etcd-arg"] != nil, "disable-etcd"},
		{catalog.Kubelet, true, "disable-agent"},
		{catalog.KubeProxy, true, "disable-agent|disable-kube-proxy"},
	} {
		if off, _ := s.holds(c.switches); c.runs && !off {
			components = append(components, c.component)
		}
	}
	return components
}

func (n *node) newLaunch(component catalog.Component) *model.Launch {
	return &model.Launch{
		Component: component, Node: n.Node, Launcher: model.Launcher(n.start.Component), Provider: n.start.Provider,
		From: n.from(), Files: slices.Concat(n.start.Files, slices.DeleteFunc(slices.Clone(n.files), func(file *model.File) bool { return slices.Contains(n.start.Files, file) })),
		Anchor: n.start.Anchor, Extent: n.extent, Why: n.why, Dormant: n.start.Dormant, Conditional: n.start.Conditional,
	}
}

// itself returns the launch of the distribution. Its flags are its options, wherever they are given, but for the lists of flags.
func (n *node) itself(minor catalog.Minor) *model.Launch {
	s := n.settings
	launch := n.newLaunch(n.start.Component)
	launch.Launcher, launch.Env = n.start.Launcher, n.start.Env
	launch.Remarks = slices.Concat(n.start.Remarks, s.remarks, s.optionFaults(minor))
	keys := map[string]source.Text{}
	for _, u := range s.uses {
		if u.option != nil && !isArgList(u.name) {
			keys[u.option.name] = source.Mapped("--"+u.option.name, u.key.Span())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		if len(s.values[name]) > 0 {
			launch.Args = append(launch.Args, model.Arg{Text: source.Concat(keys[name], source.Plain("="), s.text(name))})
		}
	}
	if s.open {
		launch.Args = append(launch.Args, model.Arg{Text: source.Hole("options", source.Span{})})
	}
	return launch
}

func (n *node) launch(line *commandLine) *model.Launch {
	s, component := n.settings, line.component
	launch := n.newLaunch(component)
	launch.Traits = model.Traits{StockBinary: true, AddsDashes: true, Linux: s.product == k3s && !s.either || s.role == server}
	launch.Spelling = &model.Spelling{List: string(component) + "-arg", Settings: settingsOfFlags(s.product, component)}
	for _, u := range s.uses {
		if argLists[u.name] == component {
			launch.Anchor = u.key.Span().Or(launch.Anchor)
			// A role's variable stands for the key.
			launch.Spelling.List = cmp.Or(strings.Trim(u.key.Span().String(), `"'+`), launch.Spelling.List)
		}
	}
	line.build(launch)
	if component == catalog.Kubelet {
		launch.Traits.EvictsOn = evictionSignals()
	}
	switch {
	case component == catalog.Etcd:
		launch.Extent, launch.Why = model.Part, string(s.product)+" writes the rest of its configuration"
		launch.Config, launch.Args = []model.Document{etcdFile(launch.Args)}, nil
		if s.values["etcd-image"] != nil {
			_, _, launch.Version = naming.SplitImage(s.text("etcd-image"))
		}
	case component == catalog.Kubelet && line.release.minor >= kubeletFileSince:
		launch.Config = []model.Document{s.kubeletDefaults()}
		launch.Traits.ConfigPlace = "a .conf file in " + source.Display(s.fill("{data-dir}/agent/etc/kubelet.conf.d").String())
	default:
		launch.Traits.ConfigPlace = "a file named by config= in " + launch.Spelling.List
	}
	if outer := n.start.Container; outer != nil {
		launch.Container = &model.Container{Image: source.Hole("image", source.Span{}), Stock: true, Mounts: outer.Mounts, MountsOpen: true}
	} else if s.product == rke2 && component != catalog.Kubelet {
		launch.Container, launch.Traits.MountKey = line.staticPod(launch), string(component)+"-extra-mount"
	}
	return launch
}

// settingsOfFlags maps each flag of a component whose whole value is an option's to that option.
func settingsOfFlags(product, component catalog.Component) map[string]string {
	names := map[string]string{}
	for _, flag := range stockFlags() {
		if name := strings.Trim(flag.value, "{}"); flag.component == component && flag.products.have(product) && optionOf("", name) != nil && flag.value == "{"+name+"}" {
			names[flag.name] = name
		}
	}
	return names
}
