package eks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/frontend/script"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file reads eksctl's ClusterConfig, as pkg/apis/eksctl.io/v1alpha5 and pkg/nodebootstrap of eksctl 99984adb6 do.

const (
	eksctlGroup = "eksctl.io"
	extraConfig = "kubeletExtraConfig"
	override    = "overrideBootstrapCommand"
	// nodeadmOnlySince is the first minor for which there is no image of Amazon Linux 2.
	nodeadmOnlySince catalog.Minor = 33
)

var (
	clusterConfigTop = section{
		place: "ClusterConfig", keys: []string{"nodeGroups", "managedNodeGroups"}, outcome: distribution.Refused, fieldsHome: "an item of nodeGroups",
	}
	unmanagedGroup = section{
		place: "nodeGroups", outcome: distribution.Refused, fieldsHome: extraConfig, others: []string{"tags"},
		keys: []string{extraConfig, override, "preBootstrapCommands", "labels", "taints", "maxPodsPerNode", "clusterDNS", "amiFamily"},
	}
	managedGroup = section{
		place: "managedNodeGroups", outcome: distribution.Refused, fieldsHome: "a NodeConfig in " + override, others: []string{"tags"},
		keys: []string{override, "preBootstrapCommands", "labels", "taints", "maxPodsPerNode", "amiFamily"},
	}
	// deniedExtraFields are refused in kubeletExtraConfig, but not in a NodeConfig of the same group.
	deniedExtraFields = []string{"kind", "apiVersion", "address", "clusterDomain", "authentication", "authorization", "serverTLSBootstrap"}
)

func isClusterConfig(h frontend.Header) bool {
	return h.Group() == eksctlGroup && !strings.HasSuffix(h.Kind, "List")
}

func readClusterConfig(d *frontend.Documents, config *yaml.Node) bool {
	d.CheckHeader(config, "eksctl", "ClusterConfig", eksctlGroup+"/v1alpha5")
	remarks := distribution.Remarks{By: "eksctl"}
	metadata := config.Get("metadata")
	cluster := model.NewCluster(metadata.Get("name").Text(), d.File.Path)
	if version := metadata.Get("version"); version.Is(yaml.Float) {
		// As a number, 1.30 is 1.3.
		cluster.Version = version.Raw
		remarks.Mistyped(keyOf(metadata, "version"), "it in quotes", distribution.MaybeRefused)
	} else if version.Text().Known() {
		cluster.Version = version.Text()
	}
	clusterConfigTop.check(&remarks, config)
	for _, list := range []section{unmanagedGroup, managedGroup} {
		for _, settings := range remarks.Get(config, list.place, yaml.List, distribution.Refused).Elements() {
			if len(settings.Members()) > 0 {
				g := nodeGroup{Documents: d, settings: settings, section: list, remarks: distribution.Remarks{By: remarks.By}}
				g.read(&model.Node{Cluster: cluster, Name: cmp.Or(model.NameIn(settings.Get("name").Text()), list.place), Pool: true})
			}
		}
	}
	s := newStart(d.Reader, d.File, model.Unlaunched, config.Entries[0].Key.Span())
	s.addRemarks(remarks)
	s.addRemarksAlone(d.Reader, &model.Node{Cluster: cluster, Name: "cluster"})
	return true
}

// nodeGroup is an item of nodeGroups or managedNodeGroups that is being read.
type nodeGroup struct {
	*frontend.Documents
	settings *yaml.Node
	section  section
	remarks  distribution.Remarks
}

func (g *nodeGroup) get(key string, kind yaml.Kind) *yaml.Node {
	if !slices.Contains(g.section.keys, key) {
		return nil
	}
	return g.remarks.Get(g.settings, key, kind, distribution.Refused)
}

func (g *nodeGroup) read(node *model.Node) {
	g.section.check(&g.remarks, g.settings)
	m := g.NewMachine(g.File)
	written := take(g.Reader, func() {
		script.ReadCommands(m, "", g.get("preBootstrapCommands", yaml.List))
		m.Settle()
	})
	command := g.get(override, yaml.String).Text()
	data := readUserData(m, command)
	m.Finish()

	s := newStart(g.Reader, g.File, g.launcher(node, command), g.settings.Entries[0].Key.Span())
	if g.section.place == unmanagedGroup.place {
		s.Traits.ConfigPlace = extraConfig
	}
	s.addSetting("node-labels", "labels", g.labels()...)
	s.addSetting("register-with-taints", "taints", g.taints()...)
	fields := g.extraFields()
	switch {
	case s.Launcher == nodeadm:
		g.addForNodeadm(s, fields)
		if isScript(command) {
			at := keyOf(g.settings, override).Span()
			if len(data.others) > 0 {
				at = data.others[0].Anchor
			}
			s.Remarks, data.others = append(s.Remarks, ineffective(notNodeConfig, at, "")), nil
		}
	case s.Launcher == bootstrap && command.Len() > 0:
		// The command takes the place of eksctl's script, which is what passes these on.
		if fields != nil && !fields.Is(yaml.Unknown) && !strings.Contains(command.String(), "eksctl/kubelet-extra") && !strings.Contains(command.String(), "KUBELET_EXTRA_CONFIG") {
			g.remarks.Denied(keyOf(g.settings, extraConfig), "a group with "+override, distribution.MaybeDropped, extraArgsOption)
		}
		s.addFields(fields, g.File)
		s.doubt(model.Likely, override+" starts the kubelet")
	case s.Launcher == bootstrap:
		s.addFields(fields, g.File)
		if pods := g.maxPods(); pods != nil {
			s.addSetting("max-pods", "maxPodsPerNode", pods.Text())
		}
	default:
		s.doubt(model.Part, "its image is not known to kubevet")
	}
	if g.settings.Get("launchTemplate") != nil {
		s.doubt(model.Likely, "its launch template may have user data")
	}
	data.others = append(data.others, written...)
	others := s.adopt(data, g.settings.Get("amiFamily").String())
	s.addRemarks(g.remarks)
	addPlans(g.Reader, node, append([]start{s}, others...)...)
}

// launcher returns the program that the group's image has. The default image has changed with eksctl's releases.
func (g *nodeGroup) launcher(node *model.Node, command source.Text) model.Launcher {
	family := g.settings.Get("amiFamily").Text()
	switch name := strings.ToLower(family.String()); {
	case name == "amazonlinux2023":
		return nodeadm
	case name == "amazonlinux2", strings.HasPrefix(name, "ubuntu"):
		return bootstrap
	case name != "" && family.Known():
		return model.Unlaunched
	case isScript(command) && (name != "" || g.settings.Get("ami") != nil || catalog.MinorIn(node.Cluster.Version.String()) < nodeadmOnlySince):
		return bootstrap
	}
	return nodeadm
}

// extraFields returns kubeletExtraConfig without what eksctl refuses.
func (g *nodeGroup) extraFields() *yaml.Node {
	fields := g.get(extraConfig, yaml.Map)
	family := g.settings.Get("amiFamily").String()
	if name := strings.ToLower(family); fields.Is(yaml.Map) && (strings.HasPrefix(name, "bottlerocket") || strings.HasPrefix(name, "windows")) {
		g.remarks.Denied(keyOf(g.settings, extraConfig), "a group whose amiFamily is "+family, distribution.Refused, "")
		return nil
	}
	for _, name := range deniedExtraFields {
		if entry, found := fields.Entry(name); found {
			g.remarks.Denied(entry.Key, extraConfig, distribution.Refused, "")
			fields = yaml.WithEntry(fields, entry.Key, nil)
		}
	}
	return fields
}

// maxPods returns maxPodsPerNode, if the group sets it.
func (g *nodeGroup) maxPods() *yaml.Node {
	switch pods := g.settings.Get("maxPodsPerNode"); {
	case pods == nil, pods.Is(yaml.Null), pods.String() == "0":
	case pods.Is(yaml.Int) || !pods.Text().Known():
		return pods
	default:
		g.remarks.Mistyped(keyOf(g.settings, "maxPodsPerNode"), "a whole number", distribution.Refused)
	}
	return nil
}

// addForNodeadm adds the fields of the NodeConfigs that eksctl makes.
func (g *nodeGroup) addForNodeadm(s start, fields *yaml.Node) {
	if entry, found := fields.Entry("clusterDNS"); found {
		g.remarks.Denied(entry.Key, extraConfig, distribution.MaybeDropped, "the group's own clusterDNS")
	}
	pods := g.maxPods()
	if entry, found := fields.Entry("maxPods"); found && pods.Is(yaml.Int) && entry.Value.String() != pods.String() {
		g.remarks.Denied(entry.Key, extraConfig+" beside maxPodsPerNode", distribution.MaybeDropped, "")
	}
	s.addFields(fields, g.File)
	if pods != nil {
		if !pods.Is(yaml.Int) {
			pods = yaml.NewUnknown(pods.Span())
		}
		s.addFields(yaml.Nest(pods, "maxPods"), nil)
	}
}
