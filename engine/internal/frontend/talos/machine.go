package talos

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// setting says where a configuration has the settings of a component: in a section of the first document, or in a document of a kind.
type setting struct {
	component     catalog.Component
	section, kind string
	// configKey takes the fields of its configuration file in the section, and mountKey its mounts.
	configKey, mountKey string
}

var settings = []setting{
	{catalog.APIServer, "cluster.apiServer", "KubeAPIServerConfig", "", "extraVolumes"},
	{catalog.ControllerManager, "cluster.controllerManager", "KubeControllerManagerConfig", "", "extraVolumes"},
	{catalog.Scheduler, "cluster.scheduler", "KubeSchedulerConfig", "config", "extraVolumes"},
	{catalog.Etcd, "cluster.etcd", "", "", ""},
	{catalog.Kubelet, "machine.kubelet", "KubeletConfig", "extraConfig", "extraMounts"},
	{catalog.KubeProxy, "cluster.proxy", "KubeProxyConfig", "", ""},
}

// configKeyIn returns the key that takes the fields of the component's file in its section or its document, or "".
func (s setting) configKeyIn(place string) string {
	if place == s.kind && s.component.ConfigKind() != "" {
		return "config"
	}
	return s.configKey
}

// machine is a recipe with its result.
type machine struct {
	*recipe
	config    *config
	node      *model.Node
	role      role
	installed []*model.File
	// loose reports whether a patch that the recipe does not name may be about a topic.
	loose func(topic) bool
}

func newMachine(r *recipe, loose func(topic) bool) *machine {
	m := &machine{recipe: r, config: r.cook(), loose: loose}
	m.role = cmp.Or(r.role, roleOf(m.config.get("machine", "type").String()))
	m.node = &model.Node{Name: r.name, Cluster: r.cluster, Version: m.imageVersion()}
	if r.cluster == nil && r.base == noBase {
		m.node.Cluster = model.NewCluster(m.config.get("cluster", "clusterName").Text(), path.Dir(r.from.Path))
	}
	return m
}

// given is where the configuration has a component's settings.
type given struct {
	setting
	node *yaml.Node
	// place is the section or the kind, as the user writes it, and key is where it stands.
	place string
	key   source.Span
}

func (g given) isDocument() bool { return g.place == g.kind }

func (m *machine) given(s setting) given {
	entry, _ := entryAt(m.config.ofKind(""), s.section)
	if node := m.config.ofKind(s.kind); node != nil && s.kind != "" && (entry.Key.Span().IsZero() || !node.Get("kind").Span().IsZero()) {
		return given{s, node, s.kind, node.Get("kind").Span()}
	}
	return given{s, m.config.get(strings.Split(s.section, ".")...), s.section, entry.Key.Span()}
}

// imageVersion returns the first version that a component's image states, the kubelet's before the others'.
func (m *machine) imageVersion() (version source.Text) {
	for _, s := range settings {
		if own := m.given(s).version(); own.Len() > 0 && (version.Len() == 0 || s.component == catalog.Kubelet) {
			version = own
		}
	}
	return version
}

func (g given) version() source.Text {
	if !g.component.HasKubernetesVersion() {
		return source.Text{}
	}
	_, version, _ := naming.Image(g.node.Get("image").Text())
	if catalog.MinorIn(version.String()) == 0 {
		return source.Text{}
	}
	return version
}

// runs reports whether the machine starts a component. Of an unknown configuration, only those count that the patches speak of.
func (m *machine) runs(g given) bool {
	switch {
	case m.role == worker && g.component != catalog.Kubelet,
		isTrue(g.node.Get("disabled")), isFalse(g.node.Get("enabled")),
		isTrue(m.config.get("machine", "controlPlane", strings.TrimPrefix(g.section, "cluster."), "disabled")):
		return false
	case m.base == unknownBase || m.role == anyRole:
		return !g.key.IsZero() && g.node.Is(yaml.Map) || len(m.documentsOf(g, catalog.Newest(), distribution.Run{})) > 0 && m.base == unknownBase
	}
	return true
}

// plan returns nil if the machine's files say nothing that could be checked.
func (m *machine) plan() *model.Plan {
	var running []given
	for _, s := range settings {
		if g := m.given(s); m.runs(g) {
			running = append(running, g)
		}
	}
	launches := func(minor catalog.Minor, _ model.Folders) []*model.Launch { return m.launches(minor, running) }
	if len(running) == 0 && len(launches(catalog.Newest(), nil)[0].Remarks) == 0 {
		return nil
	}
	return &model.Plan{Node: m.node, From: m.from, Launches: launches}
}

func (m *machine) launches(minor catalog.Minor, running []given) []*model.Launch {
	node := distribution.Node{
		Node: m.node, Tool: talos, From: m.from, Anchor: m.anchor, Facts: facts(), Releases: m.releasesOn(minor),
		Remarks: distribution.Remarks{By: m.config.remarks.By, List: slices.Clone(m.config.remarks.List)},
	}
	for _, l := range m.layers {
		if l.file != nil && l.matters() {
			node.Files = append(node.Files, l.file)
		}
	}
	m.remark(&node.Remarks, minor, node.Releases)
	launches := node.Launches(minor)
	node.Remarks.List = nil
	for _, g := range running {
		node.Extent, node.Why = m.extentOf(g.component)
		node.Value = func(name string) source.Text { return m.value(g, name, minor) }
		node.Holds = func(when string) (bool, bool) { return m.holds(g, when) }
		both := node.Launches(minor, m.part(g, minor, node.Releases))
		both[1].Installed = m.installed
		launches[0].Remarks, launches = append(launches[0].Remarks, both[0].Remarks...), append(launches, both[1])
	}
	return launches
}

func (m *machine) extentOf(component catalog.Component) (model.Extent, string) {
	switch isLoose := m.loose(topic{component, "settings"}); {
	case m.base == unknownBase && isLoose:
		return model.Part, "other patches may be applied with this one"
	case m.base == unknownBase:
		return model.Likely, "the configuration that it patches is not known"
	case m.hasUnknownLayer():
		return model.Likely, "one of its patches was not read"
	case isLoose:
		return model.Likely, "other patches of the tree may be applied to it"
	}
	return model.Whole, ""
}

func (m *machine) part(g given, minor catalog.Minor, releases distribution.Run) distribution.Part {
	part := distribution.Part{
		Component: g.component, Anchor: g.key, Image: g.node.Get("image").Text(), Version: g.version(),
		Config: m.documentsOf(g, minor, releases),
	}
	if g.component == catalog.Etcd {
		if _, _, part.Version = naming.SplitImage(part.Image); part.Image.Len() == 0 {
			part.Version = source.Plain(etcdOf(releases))
		}
	}
	if key := g.configKeyIn(g.place); key != "" {
		part.ConfigPlace = below(g.place, key)
	}
	args := follow(g.node, "extraArgs")
	part.FlagMap(below(g.place, "extraArgs"), asStrings(args, releases))
	if part.Spelling.Map != nil {
		part.Spelling.Map = args
	}
	if g.component == catalog.KubeProxy {
		part.Spelling.Settings = map[string]string{"proxy-mode": "mode"}
	} else if g.component != catalog.Kubelet {
		part.Spelling.Settings = map[string]string{"cluster-cidr": "podSubnets", "service-cluster-ip-range": "serviceSubnets"}
	}
	if !g.isDocument() && g.mountKey != "" {
		part.MountKey = below(g.place, g.mountKey)
		part.Mounts, part.MountsOpen = mountsIn(follow(g.node, g.mountKey))
	}
	part.MountsOpen = part.MountsOpen || m.hasUnknownLayer() || m.loose(topic{g.component, g.mountKey})
	return part
}

// asStrings returns a map of flags as Talos decodes it: each scalar is the text that is written, whatever YAML makes of it.
func asStrings(args *yaml.Node, releases distribution.Run) *yaml.Node {
	if !args.Is(yaml.Map) {
		if args != nil {
			return yaml.NewUnknown(args.Span())
		}
		return nil
	}
	decoded := *args
	decoded.Entries = slices.Clone(args.Entries)
	for i, entry := range decoded.Entries {
		switch value := entry.Value; {
		case value.Is(yaml.Bool), value.Is(yaml.Int), value.Is(yaml.Float):
			if !strings.ContainsAny(value.Raw.String(), "&*! ") {
				decoded.Entries[i].Value = yaml.NewString(value.Raw)
			}
		case (value.Is(yaml.Null) || value.Is(yaml.String) && value.String() == "") && releases.Meets(distribution.Run{First: listArgsSince}):
			decoded.Entries[i].Value = yaml.NewUnknown(value.Span())
		}
	}
	return &decoded
}

// mountsIn reads extraVolumes or extraMounts.
func mountsIn(list *yaml.Node) (mounts []model.Mount, open bool) {
	for _, item := range list.Elements() {
		inside, host := cmp.Or(item.Get("mountPath"), item.Get("destination")), cmp.Or(item.Get("hostPath"), item.Get("source"))
		readOnly := isTrue(item.Get("readonly")) || slices.ContainsFunc(item.Get("options").Elements(), func(option *yaml.Node) bool { return option.String() == "ro" })
		if open = open || inside.String() == ""; inside.String() != "" {
			mounts = append(mounts, model.Mount{Path: inside.Text(), Host: host.String(), ReadOnly: readOnly, Span: inside.Span()})
		}
	}
	return mounts, open || list != nil && (!list.Is(yaml.List) || list.Open)
}
