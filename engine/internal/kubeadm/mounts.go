package kubeadm

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/fragment"
	"github.com/kubevet/kubevet/engine/internal/locate"
	"github.com/kubevet/kubevet/engine/internal/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// firstNarrowPKI is when kubeadm stopped mounting all of /etc/pki.
const firstNarrowPKI catalog.Minor = 31

// volume is a mount with the name by which extraVolumes can replace it.
type volume struct {
	name string
	fragment.Mount
}

func hostVolume(name string, dir source.Text, readOnly bool) volume {
	return volume{name: name, Mount: fragment.Mount{Path: dir, Host: dir.String(), ReadOnly: readOnly}}
}

func (r run) container(component catalog.Component, section field) *fragment.Container {
	extra := section.get("extraVolumes")
	container := &fragment.Container{
		Image:      source.Hole("image", source.Span{}),
		Stock:      true,
		MountsOpen: extra.open() || extra.given() && !extra.node.Is(yaml.List),
	}
	volumes := r.builtInVolumes(component)
	for _, item := range extra.node.Elements() {
		name, point, readOnly := item.Get("name").String(), item.Get("mountPath").Text(), item.Get("readOnly")
		if point.Len() == 0 || item.Open {
			container.MountsOpen = true
			continue
		}
		volumes = slices.DeleteFunc(volumes, func(v volume) bool { return v.name == name })
		volumes = append(volumes, volume{name: name, Mount: fragment.Mount{
			Path: point, Host: item.Get("hostPath").String(), ReadOnly: readOnly.String() == "true", Span: readOnly.Span().Or(point.Span()),
		}})
	}
	for _, v := range volumes {
		container.Mounts = append(container.Mounts, v.Mount)
	}
	return container
}

func (r run) builtInVolumes(component catalog.Component) []volume {
	switch component {
	case catalog.APIServer:
		return append(r.certificateVolumes(), r.etcdVolumes()...)
	case catalog.ControllerManager:
		return append(r.certificateVolumes(),
			hostVolume("kubeconfig", source.Plain(controllerManagerConf), true),
			hostVolume("flexvolume-dir", source.Plain("/usr/libexec/kubernetes/kubelet-plugins/volume/exec"), false),
		)
	case catalog.Scheduler:
		return []volume{hostVolume("kubeconfig", source.Plain(schedulerConf), true)}
	default:
		return []volume{
			hostVolume("etcd-data", r.field(clusterKind, "etcd", "local", "dataDir").or("/var/lib/etcd"), false),
			hostVolume("etcd-certs", source.Concat(r.certificates(), source.Plain("/etcd")), false),
		}
	}
}

// certificateVolumes includes the CA folders that kubeadm mounts only if the machine has them.
func (r run) certificateVolumes() []volume {
	volumes := []volume{hostVolume("k8s-certs", r.certificates(), true), hostVolume("ca-certs", source.Plain("/etc/ssl/certs"), true)}
	dirs := []string{"/etc/ca-certificates", "/usr/share/ca-certificates", "/usr/local/share/ca-certificates"}
	if r.minor < firstNarrowPKI {
		dirs = append(dirs, "/etc/pki")
	} else {
		dirs = append(dirs, "/etc/pki/ca-trust", "/etc/pki/tls/certs")
	}
	for _, dir := range dirs {
		volumes = append(volumes, hostVolume(strings.ReplaceAll(dir[1:], "/", "-"), source.Plain(dir), true))
	}
	return volumes
}

// etcdVolumes returns the folders of an external etcd's certificates.
func (r run) etcdVolumes() []volume {
	var volumes []volume
	for _, key := range []string{"caFile", "certFile", "keyFile"} {
		file := r.field(clusterKind, "etcd", "external", key).node.String()
		if dir := path.Dir(file); dir != "." {
			volumes = append(volumes, hostVolume("etcd-"+key, source.Plain(dir), true))
		} else if source.HasHole(file) {
			volumes = append(volumes, hostVolume("etcd-"+key, source.Plain(file), true))
		}
	}
	return volumes
}

// patched reports whether kubeadm may apply a patch to a component: the patch
// folder has one for it, or is not in the tree.
func (r run) patched(component catalog.Component) bool {
	for _, kind := range []string{initKind, joinKind} {
		dir := r.field(kind, "patches", "directory").node.String()
		if dir == "" {
			continue
		}
		patches := r.index.Under(r.From, dir)
		targets := func(patch locate.Entry) bool { return strings.HasPrefix(patch.Rel, string(component)) }
		if len(patches) == 0 || slices.ContainsFunc(patches, targets) {
			return true
		}
	}
	return false
}
