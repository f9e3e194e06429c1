package model

import (
	"cmp"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// NodeID tells a node from all others. What the tree does not name is empty.
type NodeID struct {
	// Cluster and ClusterPath are the cluster's Name and Path.
	Cluster, ClusterPath string
	Name                 string
}

// ID returns the node's identity.
func (n *Node) ID() NodeID {
	if n.Cluster == nil {
		return NodeID{Name: n.Name}
	}
	return NodeID{Cluster: n.Cluster.Name, ClusterPath: n.Cluster.Path, Name: n.Name}
}

// Compare orders nodes by their clusters, and then by name.
func (id NodeID) Compare(other NodeID) int {
	return cmp.Or(cmp.Compare(id.Cluster, other.Cluster), cmp.Compare(id.ClusterPath, other.ClusterPath), cmp.Compare(id.Name, other.Name))
}

// LaunchID tells a launch from all others of a run. It has no position in it, so it stays the same
// when settings are edited. It is also the same on every minor, and in every variant of a template.
type LaunchID struct {
	Node      NodeID
	Component catalog.Component
	// Path and Install are those of the file that starts it.
	Path, Install string
	// Plan numbers that file's plans for the node, from 1. It is zero for a launch that no plan gives.
	Plan int
	// Ordinal counts the earlier launches that have all the rest in common with it.
	Ordinal int
}

// Compare orders launches by their nodes first.
func (id LaunchID) Compare(other LaunchID) int {
	return cmp.Or(
		id.Node.Compare(other.Node), cmp.Compare(id.Component, other.Component), cmp.Compare(id.Path, other.Path),
		cmp.Compare(id.Install, other.Install), cmp.Compare(id.Plan, other.Plan), cmp.Compare(id.Ordinal, other.Ordinal),
	)
}
