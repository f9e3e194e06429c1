package model

import (
	"slices"
	"strings"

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
	// Unsettled is the evidence, if it allows other minors than that of Range.
	Unsettled *Evidence
	// Readable are the minors that can read the launch's documents, if the version is unknown and that rules some out.
	Readable catalog.Range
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
	// TreeVersion is stated by the nearest of the tree's other files.
	TreeVersion
)

// Distribution is a kind of cluster whose version is chosen apart from that of any other kind in the same tree.
type Distribution string

// The distributions. One that is a component has that name.
const (
	Upstream  Distribution = ""
	KindNodes Distribution = "kind"
	K3s       Distribution = "k3s"
	RKE2      Distribution = "rke2"
	K0s       Distribution = "k0s"
	OpenShift Distribution = "openshift"
	EKS       Distribution = "eks"
)

// Evidence is what a tree says of the version that one of its files is for.
type Evidence struct {
	// Texts state one minor each. The first is the most likely.
	Texts []source.Text
	// OfClient says that they are versions of kubectl, which may be a minor older or newer than its cluster.
	OfClient bool
}

// Version returns the version that the evidence gives, which is unknown if there is none.
func (e Evidence) Version() Version {
	if len(e.Texts) == 0 {
		return Version{}
	}
	version := StatedVersion(e.Texts[0], TreeVersion)
	if len(e.Texts) > 1 || e.OfClient {
		version.Unsettled = &e
	}
	return version
}

// Stated lists the minors that are stated, in order.
func (e *Evidence) Stated() []catalog.Minor {
	minors := make([]catalog.Minor, len(e.Texts))
	for i, text := range e.Texts {
		minors[i] = catalog.MinorIn(text.String())
	}
	slices.Sort(minors)
	return minors
}

// String lists the minors that are stated, as in "1.30 and 1.33".
func (e *Evidence) String() string {
	var names []string
	for _, minor := range e.Stated() {
		names = append(names, minor.String())
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// Allows reports whether a minor of the catalog is, or stands in for, one that the cluster may be on.
func (e *Evidence) Allows(minor catalog.Minor) bool {
	return slices.ContainsFunc(e.Stated(), func(stated catalog.Minor) bool {
		allowed := catalog.Range{From: stated, To: stated}
		if e.OfClient {
			allowed = catalog.Range{From: stated - 1, To: stated + 1}
		}
		return allowed.Nearest().From <= minor && minor <= allowed.Nearest().To
	})
}

// Earliest returns the first minor that is stated or chosen, or zero.
func (v Version) Earliest() catalog.Minor {
	if v.Unsettled != nil {
		return v.Unsettled.Stated()[0]
	}
	return v.From
}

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
