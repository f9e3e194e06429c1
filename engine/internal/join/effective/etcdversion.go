package effective

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
)

// OwnMinor is the minor by which the component's flags and gates are looked up: that of etcd, or else that of Kubernetes.
func (c *Component) OwnMinor() catalog.Minor {
	if c.Name == catalog.Etcd {
		return catalog.NearestEtcd(c.Etcd.Minor)
	}
	return c.Minor
}

// Release is the release of the component's own product.
func (c *Component) Release() catalog.Release {
	if c.Name == catalog.Etcd {
		return c.Etcd.Release()
	}
	return c.Name.Release(c.Minor)
}

// OnEtcd returns an etcd as it would be on another of its own minors.
func (c *Component) OnEtcd(minor catalog.Minor) *Component {
	other := &Component{
		Name: c.Name, Minor: c.Minor, Etcd: model.EtcdVersion{Minor: minor, Patch: -1, Origin: model.EtcdAssumed},
		Launch: c.Launch, ID: c.ID, Node: c.Node, Peers: c.Peers, Fellows: c.Fellows, Target: c.Target, index: c.index,
	}
	other.join()
	if rivals := c.Root.Get(Facts, "rivalManifests"); rivals != nil {
		other.Section(Facts).Fields["rivalManifests"] = rivals
	}
	return other
}

// etcdVersion finds the version of a launch of etcd that goes with a minor of Kubernetes. The first of these counts: the launch's
// own files, what its launcher ships, what the tree states nearest to it, and as a guess what kubeadm ships.
func etcdVersion(launch *model.Launch, minor catalog.Minor, index *locate.Index) model.EtcdVersion {
	own := launch.Version
	if container := launch.Container; container != nil && own.Len() == 0 {
		if _, name, tag := naming.SplitImage(container.Image); strings.Contains(name, string(catalog.Etcd)) {
			own = tag
		}
	}
	if version, ok := statedEtcd(own); ok {
		return version
	}
	if shipped := catalog.ShippedEtcd(string(launch.Launcher), minor); len(shipped) > 0 && own.Len() == 0 {
		return model.EtcdVersion{Minor: shipped[0], Patch: -1, Origin: model.EtcdShipped, Others: shipped[1:]}
	}
	// A tag such as latest is not what any variable says.
	if own.Len() == 0 || !own.Known() {
		if version, ok := statedEtcd(index.Versions.NearestEtcd(launch.From.Path)...); ok {
			return version
		}
	}
	version := model.EtcdVersion{Minor: catalog.ShippedEtcd(string(model.ByKubeadm), minor)[0], Patch: -1, Origin: model.EtcdAssumed}
	for other := catalog.EtcdMinors().From; other <= catalog.EtcdMinors().To; other++ {
		if other != version.Minor {
			version.Others = append(version.Others, other)
		}
	}
	return version
}

// statedEtcd reads some statements of a version, of which the first is the most likely.
func statedEtcd(texts ...source.Text) (version model.EtcdVersion, ok bool) {
	for _, text := range texts {
		minor, patch, isVersion := catalog.EtcdVersionIn(text.String())
		switch {
		case !isVersion:
		case ok:
			version.Others = append(version.Others, minor)
		case text.Span().IsZero():
			version, ok = model.EtcdVersion{Minor: minor, Patch: -1, Origin: model.EtcdShipped}, true
		default:
			version, ok = model.EtcdVersion{Minor: minor, Patch: patch, Origin: model.EtcdStated, Stated: text.Span()}, true
		}
	}
	return version, ok
}

// measuredFacts are the kinds of fact that rest on the tables of one release.
var measuredFacts = []string{
	"unknownFlags", "removedFlags", "mistypedFlags", "disallowedValues", "valuelessFlags", "strayArgs", "unknownGates", "removedGates", "lockedGates", "mistypedFields",
}

// ReleaseDoubt says why a finding that blames a setting may not hold on a version of etcd that the catalog lacks. It is zero if there is no such reason.
func (c *Component) ReleaseDoubt(blamed []string) model.Doubt {
	if c.Etcd.Origin != model.EtcdStated || c.Etcd.Measured() || len(blamed) < 2 || blamed[0] != Facts || !slices.Contains(measuredFacts, blamed[1]) {
		return model.Doubt{}
	}
	return model.Doubt{Kind: model.UnmeasuredEtcd, Detail: strings.TrimPrefix(c.Etcd.Stated.String(), "v")}
}

// laterPatch returns the patch release that brings a flag, if the stated one is older, and else 0.
func (c *Component) laterPatch(flag string) int {
	if first := catalog.FirstEtcdPatch(flag, c.Etcd.Minor); c.Etcd.Origin == model.EtcdStated && 0 <= c.Etcd.Patch && c.Etcd.Patch < first {
		return first
	}
	return 0
}
