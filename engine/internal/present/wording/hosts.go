package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/model"
)

// maxNames is how many clusters a message names, and how many hosts of each.
const maxNames = 4

// where words sorted hosts, as in "in cluster prod (cp-1 and worker-1) and cluster lab".
// Hosts whose cluster is not known are named only if there are no others.
func where(hosts []model.NodeID) string {
	var clusters, unplaced []string
	for len(hosts) > 0 {
		first := hosts[0]
		var names []string
		for ; len(hosts) > 0 && hosts[0].Cluster == first.Cluster && hosts[0].ClusterPath == first.ClusterPath; hosts = hosts[1:] {
			if hosts[0].Name != "" {
				names = append(names, hosts[0].Name)
			}
		}
		if first.Cluster == "" {
			unplaced = append(unplaced, names...)
			continue
		}
		cluster := "cluster " + first.Cluster
		if len(names) > 0 {
			cluster += " (" + some(names) + ")"
		}
		clusters = append(clusters, cluster)
	}
	if len(clusters) == 0 {
		return "on " + some(slices.Compact(slices.Sorted(slices.Values(unplaced))))
	}
	return "in " + some(clusters)
}

// some lists the first few of some names.
func some(names []string) string {
	if len(names) > maxNames {
		names = append(names[:maxNames-1:maxNames-1], fmt.Sprintf("%d more", len(names)-maxNames+1))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}
