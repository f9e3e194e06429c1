package kops

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const tool catalog.Component = "kops"

const (
	schedulerKind = "KubeSchedulerConfiguration"
	// kubeletFileSince is the release from which the kubelet has a configuration file.
	kubeletFileSince = 23
	// leaderFlagsSince is the minor from which the scheduler heeds those beside its file.
	leaderFlagsSince = 22
)

// node is the machines of a group. Either of its objects may be missing from the tree.
type node struct {
	*model.Node
	cluster, group *object
	controlPlane   bool
}

func (n *node) objects() []*object {
	return slices.DeleteFunc([]*object{n.cluster, n.group}, func(o *object) bool { return o == nil })
}

func (n *node) plan() *model.Plan {
	plan := &model.Plan{Node: n.Node, From: n.objects()[0].File, Launches: func(minor catalog.Minor, _ model.Folders) []*model.Launch { return n.launches(minor) }}
	if n.group != nil {
		plan.From = n.group.File
	}
	if n.controlPlane {
		plan.Documents = slices.Clone(n.cluster.File.Documents[1:])
	}
	// The sections count towards the limit on a file's values, once for each node that gets them.
	for _, o := range n.objects() {
		for _, component := range n.components() {
			if settings := o.get("spec", sectionNames[component]); settings != nil {
				plan.Documents = append(plan.Documents, model.Document{Node: settings, File: o.File, Partial: true})
			}
		}
	}
	return plan
}

func (n *node) components() []catalog.Component {
	components := []catalog.Component{catalog.Kubelet}
	if n.cluster != nil && n.cluster.get("spec", "kubeProxy", "enabled").String() != "false" {
		components = append(components, catalog.KubeProxy)
	}
	if n.controlPlane {
		components = append(components, catalog.APIServer, catalog.ControllerManager, catalog.Scheduler)
	}
	return components
}

func (n *node) launches(minor catalog.Minor) []*model.Launch {
	d := decoder{minor: minor, releases: releasesFor(minor), remarks: &distribution.Remarks{By: "kOps"}}
	for _, o := range n.objects() {
		d.checkSpec(o)
	}
	var launches []*model.Launch
	for _, component := range n.components() {
		ofCluster := n.clusterSection(d, component)
		all := ofCluster
		if component == catalog.Kubelet {
			all = d.withoutBlanks(n.withGroup(d, ofCluster))
		}
		if n.controlPlane {
			d.checkNamedFiles(n, component, all)
		}
		machines := n.machines(d, component, ofCluster, all.open)
		own := machines.Launches(minor, n.part(d, component, all))
		if launches == nil {
			launches = own[:1]
		} else {
			d.remarks.List = append(d.remarks.List, own[0].Remarks...)
		}
		if n.group != nil {
			own[1].Installed = n.group.assets
		}
		launches = append(launches, d.describe(own[1], all))
	}
	if n.controlPlane {
		launches = append(launches, n.etcdLaunches()...)
	}
	if n.controlPlane || n.cluster == nil {
		for _, o := range n.objects() {
			d.checkRoles(o)
		}
	}
	launches[0].Remarks = d.remarks.List
	return launches
}

// clusterSection returns what the Cluster gives a component.
func (n *node) clusterSection(d decoder, component catalog.Component) section {
	s := d.section(n.cluster, sectionNames[component], component)
	if component == catalog.Kubelet && n.controlPlane {
		s = s.under(d.section(n.cluster, masterKubelet, component))
	}
	s = d.checkRequirements(n.cluster, component, s)
	s.open = s.open || n.cluster == nil
	return s
}

// withGroup lays the group's kubelet over the Cluster's. Taints are united, and a group cannot let anonymous requests in again.
func (n *node) withGroup(d decoder, ofCluster section) section {
	own := d.section(n.group, "kubelet", catalog.Kubelet)
	if given := own.get("anonymousAuth"); given.value.String() == "true" && ofCluster.get("anonymousAuth").value.String() == "false" {
		d.remarks.Denied(given.written, "a group whose Cluster has it false", distribution.Dropped, "")
		own = own.without(given.name)
	}
	lists := []setting{ofCluster.get("taints"), own.get("taints")}
	if entry, found := n.group.get("spec").Entry("taints"); found {
		forms := schemas()[string(catalog.Kubelet)].forms("taints", d.releases)
		lists = append(lists, setting{forms[0], entry.Key, d.checkType(entry, forms)})
	}
	lists = slices.DeleteFunc(lists, func(list setting) bool { return list.value == nil || list.isUnset(list.value) })
	merged := ofCluster.under(own)
	if len(lists) == 0 {
		return merged
	}
	return merged.with(united(lists))
}

// united returns the last of some lists, with the items of all.
func united(lists []setting) setting {
	last := lists[len(lists)-1]
	all, seen := &yaml.Node{Kind: yaml.List, Raw: last.value.Raw}, map[string]bool{}
	for _, list := range lists {
		all.Open = all.Open || !list.value.Is(yaml.List) || list.value.Open
		for _, item := range list.value.Items {
			if !seen[item.String()] {
				all.Items, seen[item.String()] = append(all.Items, item), true
			}
		}
	}
	last.value = all
	return last
}

// machines describes the node to one component, as the conditions of the facts are about its own section.
func (n *node) machines(d decoder, component catalog.Component, ofCluster section, open bool) *distribution.Node {
	objects := n.objects()
	machines := &distribution.Node{
		Node: n.Node, Tool: tool, Remarks: distribution.Remarks{By: d.remarks.By}, Releases: d.releases,
		From: objects[0].File, Anchor: objects[0].anchor(),
		Holds: func(when string) (bool, bool) {
			if name, isOwn := strings.CutPrefix(when, ":"); isOwn {
				given := ofCluster.get(name).value != nil
				return given, given || !ofCluster.open
			}
			return n.cluster.has(strings.Split(when, ".")...)
		},
		Value: func(name string) source.Text {
			key, isFolder := strings.CutPrefix(name, "folder:")
			if !isFolder {
				return n.cluster.get("spec", name).Text()
			}
			if file := ofCluster.get(key).value.String(); path.IsAbs(file) || file == "-" {
				return source.Plain(path.Dir(file))
			}
			return source.Text{}
		},
	}
	for _, o := range objects {
		machines.Files = append(machines.Files, o.File)
	}
	for _, fact := range facts() {
		if fact.Component == component {
			fact.Unconfirmed = fact.Unconfirmed || open && fact.Effect != distribution.ForcesField && fact.Name != "config"
			machines.Facts = append(machines.Facts, fact)
		}
	}
	switch {
	case n.cluster == nil:
		machines.Extent, machines.Why = model.Part, "the Cluster of this InstanceGroup is not in the tree"
	case open:
		machines.Extent, machines.Why = model.Part, "a part of spec."+sectionNames[component]+" is not known"
	case n.cluster.get("spec", "kubernetesVersion") == nil && frontend.LiesAmongPatches(n.cluster.File.Place):
		machines.Extent, machines.Why = model.Part, "this Cluster is a patch"
	}
	return machines
}

// part writes a section as flags and fields.
func (n *node) part(d decoder, component catalog.Component, s section) distribution.Part {
	part := distribution.Part{Component: component, Anchor: s.anchor, ConfigPlace: "spec." + sectionNames[component], Spelling: d.spelling(component, s)}
	if image := s.get("image").value; image != nil {
		part.Image = image.Value
		_, part.Version, _ = naming.Image(image.Value)
	}
	fields := &yaml.Node{Kind: yaml.Map}
	for _, given := range s.settings {
		switch {
		case component == catalog.Scheduler && d.minor < leaderFlagsSince && strings.HasPrefix(given.flag, "leader-elect"):
			// The scheduler ignores these beside its file, and kOps has no other way to pass them.
		case given.flag != "":
			part.Flags = append(part.Flags, given.args()...)
		case given.field != "":
			fields = yaml.Merge(fields, given.fields())
		}
	}
	fields.Open = s.open
	file := cmp.Or(n.cluster, n.group).File
	if component == catalog.Scheduler {
		part.Config = slices.Clone(file.Documents[1:])
	}
	if component == catalog.Scheduler || component == catalog.Kubelet && (d.minor >= kubeletFileSince || len(fields.Entries) > 0) {
		part.Config = append(part.Config, distribution.Fields(component, fields, file, model.Decoder{})...)
	}
	return part
}

// spelling names each flag and field after its key. Of two keys for one, that which is given counts.
func (d decoder) spelling(component catalog.Component, s section) *model.Spelling {
	spelling := &model.Spelling{Settings: map[string]string{}, Fields: map[string]string{}}
	keys, flags := schemas()[string(component)].keys(d.releases), catalog.Flags(component, d.minor)
	// No message should ask for a key that has given way to another.
	keys = slices.DeleteFunc(keys, func(k *key) bool { return k.name == "admissionControl" || k.name == "experimentalAllowedUnsafeSysctls" })
	for _, given := range s.settings {
		keys = append(keys, given.key)
	}
	for _, k := range keys {
		if k.flag != "" {
			spelling.Settings[k.flag] = k.name
		}
		if field := cmp.Or(k.field, flags[k.flag].Field); field != "" && (k.field != "" || component != catalog.Scheduler || strings.HasPrefix(field, "leader")) {
			spelling.Fields[field] = k.name
		}
	}
	for name, flag := range flags {
		if key := spelling.Fields[flag.Field]; key != "" && spelling.Settings[name] == "" {
			spelling.Settings[name] = key
		}
	}
	return spelling
}

// describe adds to a launch what its user can and cannot change.
func (d decoder) describe(launch *model.Launch, s section) *model.Launch {
	launch.Traits.FixedKeys = true
	if launch.Container != nil {
		launch.Traits.MountedFolder = "/srv/kubernetes/" + string(launch.Component)
	}
	// kOps chooses between a flag and its field, and between a flag and a successor that has no key.
	for _, given := range s.settings {
		flag := catalog.Flags(launch.Component, d.minor)[given.flag]
		if flag.Field != "" || flag.Replacement != "" && launch.Spelling.Settings[flag.Replacement] == "" {
			launch.Stock = append(launch.Stock, given.flag)
		}
	}
	return launch
}
