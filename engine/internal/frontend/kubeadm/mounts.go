package kubeadm

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// firstNarrowPKI is when kubeadm stopped mounting all of /etc/pki.
const firstNarrowPKI catalog.Minor = 31

// volume is a mount with the name by which extraVolumes can replace it.
type volume struct {
	name string
	// optional says that kubeadm does not always mount it, or not under this name.
	optional bool
	model.Mount
}

func hostVolume(name string, dir source.Text, readOnly bool) volume {
	return volume{name: name, Mount: model.Mount{Path: dir, Host: dir.String(), ReadOnly: readOnly}}
}

func optional(v volume) volume {
	v.optional = true
	return v
}

// contain gives a launch its container, and returns the extra and the built-in volumes.
func (r run) contain(launch *model.Launch, section field) (volumes []volume) {
	extra := section.get("extraVolumes")
	container := &model.Container{
		Image:      source.Hole("image", source.Span{}),
		Stock:      true,
		MountsOpen: extra.open() || extra.given() && !extra.node.Is(yaml.List),
	}
	launch.Container = container
	builtIn := r.builtInVolumes(launch.Component)
	own := map[string]int{}
	for _, item := range extra.node.Elements() {
		name, point, readOnly := item.Get("name"), item.Get("mountPath").Text(), item.Get("readOnly")
		if point.Len() == 0 || item.Open {
			container.MountsOpen = true
			continue
		}
		if at := slices.IndexFunc(builtIn, func(v volume) bool { return v.name == name.String() }); at >= 0 {
			builtIn[at].Span = name.Span()
			container.Displaced, builtIn = append(container.Displaced, builtIn[at].Mount), slices.Delete(builtIn, at, at+1)
		}
		mount := model.Mount{
			Path: point, Host: item.Get("hostPath").String(), HostType: item.Get("pathType").Text(),
			ReadOnly: readOnly.String() == "true", Span: readOnly.Span().Or(point.Span()),
		}
		if at, repeated := own[name.String()]; repeated {
			volumes[at].Mount = mount
		} else {
			own[name.String()], volumes = len(volumes), append(volumes, volume{name: name.String(), Mount: mount})
		}
	}
	for _, v := range builtIn {
		clash := slices.IndexFunc(volumes, func(extra volume) bool { return extra.Path.String() == v.Path.String() })
		if clash >= 0 && !v.optional {
			launch.Remarks = append(launch.Remarks, model.Remark{
				Kind: "podFaults", Cause: "generated-path", Name: v.Path.String(), Value: v.name, Span: volumes[clash].Path.Span(),
			})
		}
	}
	volumes = append(volumes, builtIn...)
	for _, v := range volumes {
		container.Mounts = append(container.Mounts, v.Mount)
	}
	return volumes
}

func (r run) builtInVolumes(component catalog.Component) []volume {
	switch component {
	case catalog.APIServer:
		return append(r.certificateVolumes(), r.etcdVolumes()...)
	case catalog.ControllerManager:
		return append(r.certificateVolumes(),
			hostVolume("kubeconfig", source.Plain(controllerManagerConf), true),
			optional(hostVolume("flexvolume-dir", source.Plain("/usr/libexec/kubernetes/kubelet-plugins/volume/exec"), false)),
		)
	case catalog.Scheduler:
		return []volume{hostVolume("kubeconfig", source.Plain(schedulerConf), true)}
	default:
		return []volume{
			hostVolume("etcd-data", r.field(ClusterKind, "etcd", "local", "dataDir").or("/var/lib/etcd"), false),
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
		volumes = append(volumes, optional(hostVolume(strings.ReplaceAll(dir[1:], "/", "-"), source.Plain(dir), true)))
	}
	return volumes
}

// etcdVolumes returns the folders of an external etcd's certificates.
func (r run) etcdVolumes() []volume {
	var volumes []volume
	for _, key := range []string{"caFile", "certFile", "keyFile"} {
		file := r.field(ClusterKind, "etcd", "external", key).node.String()
		if dir := path.Dir(file); dir != "." {
			volumes = append(volumes, optional(hostVolume("etcd-"+key, source.Plain(dir), true)))
		} else if source.HasHole(file) {
			volumes = append(volumes, optional(hostVolume("etcd-"+key, source.Plain(file), true)))
		}
	}
	return volumes
}
