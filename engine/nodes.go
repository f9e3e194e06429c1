package engine

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// NodeName names a node and its cluster. A name that the files do not give is empty.
type NodeName struct {
	Cluster string `json:"cluster,omitempty"`
	Node    string `json:"node,omitempty"`
}

// nodeName masks and escapes a node's names, once for each node.
func (p *presenter) nodeName(id model.NodeID) NodeName {
	name, known := p.nodeNames[id]
	if !known {
		name = NodeName{Cluster: p.text(id.Cluster), Node: p.text(id.Name)}
		p.nodeNames[id] = name
	}
	return name
}

// nameNodes tells a finding which nodes have it.
func (p *presenter) nameNodes(finding *Finding, f judge.Finding) {
	ids := slices.Clone(f.Hosts)
	for _, launch := range f.Launches {
		// The node of a template's cluster stands for hosts, which are listed in its place.
		_, listed := slices.BinarySearchFunc(f.Hosts, launch.Node, func(host, node model.NodeID) int {
			return cmp.Or(cmp.Compare(host.Cluster, node.Cluster), cmp.Compare(host.ClusterPath, node.ClusterPath))
		})
		if !listed {
			ids = append(ids, launch.Node)
		}
	}
	slices.SortFunc(ids, model.NodeID.Compare)
	if ids = slices.Compact(ids); len(ids) == 0 {
		return
	}
	first, last := ids[0], ids[len(ids)-1]
	if first.Cluster == last.Cluster && first.ClusterPath == last.ClusterPath {
		finding.Cluster = p.nodeName(first).Cluster
	}
	if len(ids) == 1 {
		finding.Node = p.nodeName(first).Node
		return
	}
	for _, id := range ids {
		if name := p.nodeName(id); name != (NodeName{}) {
			finding.Nodes = append(finding.Nodes, name)
		}
	}
}
