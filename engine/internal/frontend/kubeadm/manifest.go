package kubeadm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file builds the static pod that kubeadm hands to the patches. A test compares it with kubeadm's own.

const (
	// The flags that kubeadm generates were compared with those of these minors.
	firstComparedCommand, lastComparedCommand catalog.Minor = 24, 34
	// lastSortedCommand is the last minor of which every release sorts the extra arguments among the others.
	lastSortedCommand catalog.Minor = 31
	firstProbePort    catalog.Minor = 34
)

// manifest is a static pod as kubeadm generates it. A value that no rule reads, or that depends on the machine, is unknown.
type manifest struct {
	root *yaml.Node
	// args are the flags in the order of the command, and ordered says that each has its real index.
	args    []model.Arg
	ordered bool
	volumes []volume
}

// object builds a map. The keys in the first argument, which spaces separate, get unknown values.
func object(unknown string, known values) *yaml.Node {
	node := known.node()
	for key := range strings.FieldsSeq(unknown) {
		node.Entries = append(node.Entries, yaml.Entry{Key: source.Plain(key), Value: yaml.NewUnknown(source.Span{})})
	}
	return node
}

func list(items ...*yaml.Node) *yaml.Node { return &yaml.Node{Kind: yaml.List, Items: items} }

func (r run) manifest(launch *model.Launch, section field, volumes []volume) manifest {
	m := manifest{args: slices.Clone(launch.Args), volumes: volumes}
	name := string(launch.Component)
	hasExtra := slices.ContainsFunc(m.args, func(arg model.Arg) bool { return !arg.Generated }) || r.Provider == model.Kind
	m.ordered = launch.Component != catalog.Etcd && r.Provider != model.ClusterAPI && firstComparedCommand <= r.minor && r.minor <= lastComparedCommand &&
		(r.minor <= lastSortedCommand || !hasExtra) && !section.get("extraArgs").open()
	if m.ordered {
		slices.SortStableFunc(m.args, func(a, b model.Arg) int { return cmp.Compare(flagName(a.String()), flagName(b.String())) })
	}
	command := list(text(name))
	for _, arg := range m.args {
		command.Items = append(command.Items, yaml.NewString(arg.Text))
	}
	mounts, sources := volumeLists(volumes)
	probe := object("failureThreshold initialDelaySeconds periodSeconds timeoutSeconds", values{"httpGet": object("host path port scheme", nil)})
	container := values{
		"name": text(name), "image": text("registry.k8s.io/" + name), "command": command, "volumeMounts": mounts,
		"livenessProbe": probe, "startupProbe": probe, "resources": object("", values{"requests": object("cpu", nil)}),
	}
	metadata := values{"name": text(name), "namespace": text("kube-system"), "labels": object("component tier", nil)}
	unknown := yaml.NewUnknown(source.Span{})
	if launch.Component == catalog.APIServer || launch.Component == catalog.Etcd {
		container["readinessProbe"], metadata["annotations"] = unknown, unknown
	}
	if launch.Component == catalog.Etcd {
		container["resources"] = object("requests", nil)
	}
	if r.minor >= firstProbePort {
		container["ports"] = unknown
	}
	if r.field(ClusterKind, "featureGates", "RootlessControlPlane").given() {
		container["securityContext"] = unknown
	}
	if variables := section.get("extraEnvs"); len(variables.node.Elements()) > 0 {
		container["env"] = variables.node
	} else if variables.open() {
		container["env"] = unknown
	}
	spec := object("hostNetwork priority priorityClassName securityContext", values{"containers": list(object("imagePullPolicy", container)), "volumes": sources})
	m.root = object("apiVersion kind status", values{"metadata": object("creationTimestamp", metadata), "spec": spec})
	return m
}

func flagName(word string) string {
	name, _, _ := strings.Cut(word, "=")
	return name
}

// volumeLists returns a pod's volumeMounts and volumes, without those that depend on the machine.
func volumeLists(volumes []volume) (mounts, sources *yaml.Node) {
	mounts, sources = list(), list()
	for _, v := range volumes {
		if v.optional {
			continue
		}
		mount := values{"name": text(v.name), "mountPath": yaml.NewString(v.Path)}
		if v.ReadOnly {
			mount["readOnly"] = &yaml.Node{Kind: yaml.Bool, Value: source.Plain("true")}
		}
		item := object("", mount)
		item.Raw = source.Mapped(v.name, v.Span)
		mounts.Items = append(mounts.Items, item)
		sources.Items = append(sources.Items, object("", values{"name": text(v.name), "hostPath.path": text(v.Host), "hostPath.type": yaml.NewString(v.HostType)}))
	}
	return mounts, sources
}
