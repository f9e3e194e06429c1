package model

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// Version is the Kubernetes version that a launch is checked for, with the evidence for it.
// The zero Version is unknown.
type Version struct {
	catalog.Range
	Origin VersionOrigin
	// Stated is where a file states it. It is nowhere if no file does.
	Stated source.Span
	// Target is the whole range that the user set, of which Range may be a part.
	Target catalog.Range
}

// VersionOrigin is what gives a version.
type VersionOrigin uint8

// The origins.
const (
	// AssumedVersion is that of a launch whose version nothing states.
	AssumedVersion VersionOrigin = iota
	// UserVersion comes from an option or the settings.
	UserVersion
	// ClusterVersion is stated for a whole cluster, or for a whole project of templates.
	ClusterVersion
	// NodeVersion is stated by a node's own files, as in an image's tag.
	NodeVersion
)

// ChosenVersion returns the version that the user set.
func ChosenVersion(target catalog.Range) Version {
	return Version{Range: target, Origin: UserVersion, Target: target}
}

// StatedVersion reads an image's tag, a kubernetesVersion or a label such as stable-1.34.
func StatedVersion(text source.Text, origin VersionOrigin) Version {
	minor := catalog.MinorIn(text.String())
	if minor == 0 {
		return Version{}
	}
	return Version{Range: catalog.Range{From: minor, To: minor}, Origin: origin, Stated: text.Span()}
}

// OutsideCatalog reports whether the catalog has none of the version's minors, so that another
// has to stand in. That is so for an unknown version too.
func (v Version) OutsideCatalog() bool { return v.To < catalog.Oldest() || v.From > catalog.Newest() }

// KubernetesVersion returns the version that is stated for the node: its own, or else its cluster's.
func (n *Node) KubernetesVersion() Version {
	if n.Version.Len() > 0 {
		return StatedVersion(n.Version, NodeVersion)
	}
	return StatedVersion(n.StatedVersion(), ClusterVersion)
}

// KubernetesVersion returns the version that the launch's own files state. That of another product does not count.
func (l *Launch) KubernetesVersion() Version {
	if !l.Component.HasKubernetesVersion() {
		return Version{}
	}
	return StatedVersion(l.Version, NodeVersion)
}
