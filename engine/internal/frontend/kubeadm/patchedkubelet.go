package kubeadm

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// writtenKubeletFields returns what kubeadm writes into the kubelet's file on some release or machine, even if nothing
// sets it. Source: kubeadm init phase kubelet-start on 1.24, 1.31 and 1.34.
func writtenKubeletFields() *yaml.Node {
	return object("apiVersion kind authentication authorization containerRuntimeEndpoint cpuManagerReconcilePeriod crashLoopBackOff "+
		"evictionPressureTransitionPeriod fileCheckFrequency healthzPort httpCheckFrequency imageMaximumGCAge imageMinimumGCAge logging "+
		"memorySwap nodeStatusReportFrequency nodeStatusUpdateFrequency resolvConf runtimeRequestTimeout shutdownGracePeriod "+
		"shutdownGracePeriodCriticalPods streamingConnectionIdleTimeout syncFrequency volumeStatsAggPeriod", nil)
}

// patchKubelet lays patches over the documents of a kubelet's configuration. If it has none, that is the cluster's, which is not known.
// The documents stay, without what the patches remove, since kubeadm decodes them first.
func (r run) patchKubelet(launch *model.Launch, files patchFolder) {
	base := writtenKubeletFields()
	base.Open = len(launch.Config) == 0 || r.Provider == model.ClusterAPI || r.field(KubeletKind).hidden
	for _, document := range launch.Config {
		for _, entry := range document.Node.Members() {
			// kubeadm leaves out what is empty.
			if value := entry.Value; value.Open || len(value.Entries)+len(value.Items) > 0 || value.String() != "" {
				base = yaml.Merge(base, &yaml.Node{Kind: yaml.Map, Entries: []yaml.Entry{entry}})
			}
		}
		base.Open = base.Open || document.Node.Open
	}
	p := patching{node: base}
	p.apply(files)
	launch.Remarks = append(launch.Remarks, p.remarks...)
	if !p.node.Is(yaml.Map) {
		p.node = &yaml.Node{Kind: yaml.Map, Open: true}
	}
	launch.Config = slices.Clone(launch.Config)
	for i, document := range launch.Config {
		launch.Config[i].Node = remaining(document.Node, base, p.node)
	}
	layer := changed(base, p.node)
	layer.Open = p.node.Open
	launch.Config = append(launch.Config, model.Document{APIVersion: KubeletAPIVersion, Kind: KubeletKind, Node: layer, File: files[len(files)-1], Partial: true, Patch: true})
}

// remaining returns a map without the keys that were there before the patches, and are not after them.
func remaining(node, before, after *yaml.Node) *yaml.Node {
	if !node.Is(yaml.Map) || !after.Is(yaml.Map) || before == after {
		return node
	}
	kept := *node
	kept.Entries = nil
	for _, entry := range node.Entries {
		if key := entry.Key.String(); before.Get(key) == nil || after.Get(key) != nil {
			entry.Value = remaining(entry.Value, before.Get(key), after.Get(key))
			kept.Entries = append(kept.Entries, entry)
		}
	}
	return &kept
}

// changed returns the part of a map that the patches have set. A list is taken whole.
func changed(before, after *yaml.Node) *yaml.Node {
	part := &yaml.Node{Kind: yaml.Map, Flow: after.Flow, Raw: after.Raw}
	for _, entry := range after.Entries {
		old := before.Get(entry.Key.String())
		if entry.Value == old || entry.Value.Is(yaml.Unknown) && entry.Value.Span().IsZero() && old != nil {
			continue
		}
		if value := entry.Value; value.Kind == yaml.Map {
			entry.Value = changed(old, value)
			// What kubeadm writes there is not known, but it is what the kubelet would assume.
			entry.Value.Open = value.Open && !old.Is(yaml.Unknown)
		}
		part.Entries = append(part.Entries, entry)
	}
	return part
}

// loneKubelet is the kubelet of a node of which only the patches are known.
func (r run) loneKubelet() *model.Launch {
	launch := &model.Launch{
		Component: catalog.Kubelet, Node: r.Node, From: r.From, Patches: r.patches, Anchor: startOf(r.From.Text),
		Extent: model.Part, Why: "its command line is not in the tree",
	}
	r.patchKubelet(launch, r.patches)
	return launch
}
