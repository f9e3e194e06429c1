// Package kind is the front end for kind, which writes a kubeadm configuration for each node and patches it.
package kind

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/frontend/runtimes"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const (
	program    = "kind"
	group      = "kind.x-k8s.io"
	apiVersion = group + "/v1alpha4"
	// configPath is where kind puts a node's kubeadm configuration.
	configPath = "/kind/kubeadm.conf"
)

// FrontEnd reads kind's Cluster, and the commands that create one.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words:    slices.Concat([]string{"kind.x-k8", "kind.sigs.k8", "kind.k8", "- role: control-plane"}, createCommands, actions),
		Groups:   []string{group + "/"},
		Keys:     []string{"kubeadmConfigPatches"},
		Nested:   slices.Concat([]string{group}, createCommands, actions),
		Commands: createCommands,
	},
	Shapes: []*frontend.Shape{{
		Match: isCluster, LooksOurs: frontend.Always,
		Read: func(d *frontend.Documents, spec *yaml.Node) bool { return readCluster(d, spec, distribution.Refused) },
		// The program that holds it may have fields of its own.
		ReadNested: func(d *frontend.Documents, spec *yaml.Node) bool {
			return readCluster(d, spec, distribution.MaybeRefused)
		},
	}},
	Parser: func(_ *model.File, headers []frontend.Header) (yaml.Reader, bool) {
		return yaml.Libyaml, isCluster(headers[0])
	},
	ReadInner:  readStep,
	ReadScript: readScript,
	Plan:       planVersions,
}

// applications counts each node, and each patch once for each node that it is applied to.
var applications = &frontend.Limit{Max: 5000, Reason: "it has more than %d nodes and patches of nodes"}

type cluster struct {
	spec *yaml.Node
	// isWhole says that it is no fragment of another document, and isOld that it has an API version before v1alpha4.
	isWhole, isOld bool
	patches        []kindPatch
	// nodes starts with the one that runs kubeadm init.
	nodes []*node
	// remarks are those that hold on every minor.
	remarks distribution.Remarks
}

type node struct {
	*model.Node
	spec         *yaml.Node
	controlPlane bool
	from         *model.File
	patches      []kindPatch
	configs      memo.Map[catalog.Minor, *config]
}

// readCluster gives a run of kubeadm for each node. The outcome is that of a field which kind does not have.
func readCluster(d *frontend.Documents, spec *yaml.Node, outcome distribution.Outcome) bool {
	checkHeader(d, spec)
	h := frontend.HeaderOf(spec)
	c := &cluster{spec: spec, isWhole: h.APIVersion != "" && !spec.Open, isOld: isOld(h), remarks: distribution.Remarks{By: program}}
	if check := (schemaCheck{&c.remarks, outcome}); h.APIVersion == apiVersion {
		check.object(spec, "Cluster")
		if outcome == distribution.Refused {
			check.values(spec)
		}
	}
	if c.patches = c.patchesOf(d, spec); h.APIVersion == "" {
		c.patches = slices.Insert(c.patches, 0, kindPatch{})
	}
	c.readNodes(d)
	if patches := spec.Get("containerdConfigPatches"); len(patches.Elements()) > 0 && spec.Get("containerdConfigPatchesJSON6902") == nil {
		launch := runtimes.KindLaunch(d.Reader, c.nodes[0].from, patches)
		launch.Node, d.Set.Launches = c.nodes[0].Node, append(d.Set.Launches, launch)
	}
	for _, n := range c.nodes {
		d.Set.Plans = append(d.Set.Plans, c.plan(n))
		if plan := c.unusedPlan(n); plan != nil {
			d.Set.Plans = append(d.Set.Plans, plan)
		}
	}
	return true
}

// readNodes reads the nodes. Of the joining ones that state nothing but their role, one stands for all of that role.
func (c *cluster) readNodes(d *frontend.Documents) {
	specs := slices.Clone(c.spec.Get("nodes").Elements())
	if first := slices.IndexFunc(specs, func(spec *yaml.Node) bool { return spec.Get("role").String() != "worker" }); first < 0 {
		specs = slices.Insert(specs, 0, nil)
	} else {
		specs = slices.Concat(specs[first:first+1], specs[:first], specs[first+1:])
	}
	described := &model.Cluster{Name: cmp.Or(model.NameIn(c.spec.Get("name").Text()), "kind"), Path: d.File.Path}
	roles, plain := map[string]int{}, map[string]bool{}
	for i, spec := range specs {
		// As kind does, number the nodes of a role from the second on.
		role := cmp.Or(model.NameIn(spec.Get("role").Text()), "control-plane")
		name := role
		if roles[role]++; roles[role] > 1 {
			name += strconv.Itoa(roles[role])
		}
		if members := len(spec.Members()); i > 0 && (members == 0 || members == 1 && spec.Get("role") != nil) {
			if plain[role] {
				continue
			}
			plain[role] = true
		}
		if !d.Spend(applications, 1+len(c.patches), spec.Span()) && i > 0 {
			break
		}
		m := d.NewMachine(d.File)
		for _, mount := range spec.Get("extraMounts").Elements() {
			if install, host := mount.Get("containerPath").String(), mount.Get("hostPath").String(); install != "" && host != "" {
				d.Set.Binds = append(d.Set.Binds, model.Bind{Machine: m.Name, Install: install, Path: host})
			}
		}
		written := spec.Get("role").Text()
		c.nodes = append(c.nodes, &node{
			Node: &model.Node{Cluster: described, Name: name, Version: nodeImageVersion(spec.Get("image").Text())},
			spec: spec, from: m.Generated(configPath, c.spec), patches: c.patchesOf(d, spec),
			controlPlane: i == 0 || role == "control-plane" && written.Known() && spec.Is(yaml.Map) && (written.Len() > 0 || !spec.Open),
		})
	}
}

// configOf returns what kind writes for a node. It must not be changed.
func (c *cluster) configOf(n *node, minor catalog.Minor) *config {
	return n.configs.Get(minor, func() *config {
		written := c.template(n, minor)
		written.apply(c.patches)
		written.apply(n.patches)
		return written
	})
}

// documentsOf returns what a node's components come from. One that joins downloads all but its JoinConfiguration from the first.
func (c *cluster) documentsOf(n *node, minor catalog.Minor) map[string]*yaml.Node {
	documents := maps.Clone(c.configOf(c.nodes[0], minor).documents)
	if n == c.nodes[0] {
		delete(documents, kubeadm.JoinKind)
		return documents
	}
	documents[kubeadm.JoinKind] = c.configOf(n, minor).documents[kubeadm.JoinKind]
	maps.DeleteFunc(documents, func(kind string, _ *yaml.Node) bool {
		return kind == kubeadm.InitKind || kind == kubeadm.ProxyKind || kind == kubeadm.ClusterKind && !n.controlPlane
	})
	return documents
}

func runOf(n *node, from *model.File, documents map[string]*yaml.Node, minor catalog.Minor) *kubeadm.Config {
	run := &kubeadm.Config{Node: n.Node, From: from, Provider: model.Kind}
	for _, kind := range documentKinds {
		if document := documents[kind]; document != nil {
			run.Documents = append(run.Documents, model.Document{APIVersion: writtenVersion(kind, minor), Kind: kind, Node: document, File: from, Partial: true})
		}
	}
	return run
}

func (c *cluster) plan(n *node) *model.Plan {
	newest := c.documentsOf(n, catalog.Newest())
	if stated := newest[kubeadm.ClusterKind].Get("kubernetesVersion").Text(); n.Version.Len() == 0 && stated.Known() {
		n.Version = stated
	}
	// A patch that names an older API version may name a folder of patches too.
	documents := runOf(n, n.from, newest, catalog.Newest()).Documents
	if older := runOf(n, n.from, c.documentsOf(n, firstV1beta4-1), firstV1beta4-1).Documents; len(kubeadm.PatchDirs(older)) > len(kubeadm.PatchDirs(documents)) {
		documents = older
	}
	return &model.Plan{Node: n.Node, From: n.from, Documents: documents, Launches: func(minor catalog.Minor, folders model.Folders) []*model.Launch {
		documents := c.documentsOf(n, minor)
		run := runOf(n, n.from, documents, minor)
		if run.Disk = c.diskOf(n, minor); c.hasStockUnit(n) {
			run.UnitFlags = unitFlags
		}
		run.Remarks = slices.Concat(c.configOf(n, minor).remarks, c.unapplied(n, minor), c.overridden(n, minor))
		if n == c.nodes[0] {
			run.Remarks = slices.Concat(run.Remarks, c.remarks.List, c.familyRemarks(minor))
		}
		if minor >= firstV1beta3 && (n.controlPlane || minor >= kubeadm.FirstKubeletPatch) {
			run.Remarks = append(run.Remarks, absentPatchFolder(n, cmp.Or(documents[kubeadm.InitKind], documents[kubeadm.JoinKind]), run.Disk)...)
		}
		return run.Launches(minor, folders)
	}}
}

// unusedPlan makes a run of the patches that a node gets nothing from, so that their names are checked. It is nil if there are none on any minor.
func (c *cluster) unusedPlan(n *node) *model.Plan {
	kinds := map[string]bool{}
	for _, minor := range []catalog.Minor{firstV1beta3 - 1, firstV1beta3, firstV1beta4} {
		for _, p := range c.unused(n, minor) {
			kinds[p.kind] = true
		}
	}
	if len(kinds) == 0 {
		return nil
	}
	from := *n.from
	from.Caveat = model.Unused
	return &model.Plan{
		Node: n.Node, From: &from,
		Applies: func(minor catalog.Minor) bool { return len(c.unused(n, minor)) > 0 },
		Launches: func(minor catalog.Minor, folders model.Folders) []*model.Launch {
			documents := map[string]*yaml.Node{}
			for kind := range kinds {
				// What the patches lack may come from others.
				documents[kind] = &yaml.Node{Kind: yaml.Map, Open: true}
			}
			for _, p := range c.unused(n, minor) {
				documents[p.kind], _ = merge(documents[p.kind], p.asMerge(), minor, true)
			}
			return runOf(n, &from, documents, minor).Launches(minor, folders)
		},
	}
}
