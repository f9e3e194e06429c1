package pod

import (
	"cmp"
	"path"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// mounts lists what a container can see, and says whether there may be more.
func (p *pod) mounts(spec *yaml.Node) (mounts []model.Mount, open bool) {
	if p.volumes == nil {
		p.volumes = map[string]*yaml.Node{}
		volumes := p.spec.Get("volumes")
		p.volumesOpen = volumes != nil && (volumes.Open || volumes.Kind == yaml.Unknown)
		for _, volume := range volumes.Elements() {
			name := volume.Get("name").Text()
			p.volumes[name.String()], p.volumesOpen = volume, p.volumesOpen || name.Len() == 0 || !name.Known()
		}
	}
	list := spec.Get("volumeMounts")
	open = spec.Open || list != nil && (list.Open || list.Kind == yaml.Unknown)
	for _, item := range list.Elements() {
		at := item.Get("mountPath").Text()
		if at.Len() == 0 {
			open = true
			continue
		}
		if hasLostSource(p.volumes[item.Get("name").String()]) {
			continue
		}
		mount := model.Mount{Path: at, ReadOnly: item.Get("readOnly").String() == "true", Span: item.Span()}
		subPath := cmp.Or(item.Get("subPath"), item.Get("subPathExpr")).String()
		mounts = append(mounts, volumeMounts(mount, p.volumes[item.Get("name").String()], subPath)...)
	}
	return mounts, open
}

// volumeMounts completes a mount from its volume. Keys that a volume picks one
// by one become mounts of their own.
func volumeMounts(mount model.Mount, volume *yaml.Node, subPath string) []model.Mount {
	if host := volume.Get("hostPath", "path").String(); host != "" {
		mount.Host = path.Join(host, subPath)
		if subPath == "" {
			mount.HostType = volume.Get("hostPath", "type").Text()
		}
		return []model.Mount{mount}
	}
	sources := []*yaml.Node{volume}
	if projected := volume.Get("projected"); projected != nil {
		sources = projected.Get("sources").Elements()
	}
	var keys []model.Mount
	for _, from := range sources {
		name, items := keysOf(from)
		if name == "" {
			continue
		}
		mount.ReadOnly = true
		if len(items) == 0 && len(sources) == 1 {
			mount.ConfigMap, mount.Key = name, subPath
		}
		for _, item := range items {
			key := mount
			key.ConfigMap, key.Key = name, item.Get("key").String()
			if subPath == "" {
				key.Path = source.Mapped(path.Join(mount.Path.String(), item.Get("path").String()), mount.Path.Span())
			} else if subPath != item.Get("path").String() {
				continue
			}
			keys = append(keys, key)
		}
	}
	return append([]model.Mount{mount}, keys...)
}

// keysOf returns the ConfigMap or Secret behind a volume, and the keys that it picks.
func keysOf(volume *yaml.Node) (name string, items []*yaml.Node) {
	if secret := volume.Get("secret"); secret != nil {
		return model.SecretName(cmp.Or(secret.Get("secretName"), secret.Get("name")).String()), secret.Get("items").Elements()
	}
	return volume.Get("configMap", "name").String(), volume.Get("configMap", "items").Elements()
}
