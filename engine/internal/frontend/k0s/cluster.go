package k0s

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

//go:embed tables/facts.tsv
var factsTable string

var facts = distribution.Facts(factsTable)

// cluster is a ClusterConfig with the hosts that are known to run it.
type cluster struct {
	*model.Cluster
	// document is the ClusterConfig, which may be unknown, and from the file that holds it.
	document *yaml.Node
	from     *model.File
	anchor   source.Span
	hosts    []host
	// listsHosts says that there are no other hosts, and dynamic that the API may have another ClusterConfig.
	listsHosts, dynamic bool
	// remarks are those of the program that installs k0s.
	remarks distribution.Remarks
}

func newCluster(d *frontend.Documents, name, version source.Text, document *yaml.Node) *cluster {
	c := clusterIn(distribution.FileOf(d.Reader, d.File, version), name, document)
	c.Version = version
	return c
}

func clusterIn(from *model.File, name source.Text, document *yaml.Node) *cluster {
	spec, _ := document.Entry("spec")
	return &cluster{Cluster: model.NewCluster(name, from.Path), document: document, from: from, anchor: spec.Key.Span(), remarks: distribution.Remarks{By: "k0sctl"}}
}

// keep adds the cluster's plans to what a file holds. The file is then about a component.
func (c *cluster) keep(d *frontend.Documents) bool {
	d.Set.Plans = append(d.Set.Plans, c.plans(&d.Set)...)
	return true
}

// plans returns one for each host that differs from those before it. What the ClusterConfig has for no known host gets a plan too.
func (c *cluster) plans(set *model.Set) (plans []*model.Plan) {
	hosts, selected, covered := slices.Clone(c.hosts), map[string]bool{}, role(0)
	selectsAny := false
	for _, h := range hosts {
		if covered |= h.role; h.role&worker != 0 {
			selected[h.profile().String()], selectsAny = true, selectsAny || !h.profile().Known()
		}
	}
	if c.document.Is(yaml.Map) {
		if covered&controller == 0 {
			hosts = append(hosts, host{name: "controller", role: controller, whole: true})
		}
		profiles := decode(c.document, catalog.Newest()).profiles
		if len(profiles) > maxHosts.Max {
			set.Unchecked = append(slices.Clip(set.Unchecked), source.Note{Span: c.anchor, Message: fmt.Sprintf("it has more than %d worker profiles", maxHosts.Max)})
			profiles = nil
		}
		for _, p := range profiles {
			if name := p.name.String(); !selected[name] {
				selected[name], covered = true, covered|worker
				hosts = append(hosts, host{name: "profile " + source.Display(name), role: worker, words: []source.Text{source.Plain("--profile"), p.name}})
				if c.listsHosts && !selectsAny && p.name.Known() && name != "" && name != defaultProfile+"-windows" && name != defaultProfile {
					c.remarks.Add(model.Remark{Kind: "unusedProfiles", Span: p.name.Span(), Name: name})
				}
			}
		}
		if covered&worker == 0 {
			hosts = append(hosts, host{name: "worker", role: worker})
		}
	}
	seen, names := map[likeness]bool{}, map[string]int{}
	for _, h := range hosts {
		if seen[h.likeness()] || !c.document.Is(yaml.Map) && len(h.words)+len(c.remarks.List) == 0 {
			continue
		}
		seen[h.likeness()] = true
		h.name = cmp.Or(h.name, map[role]string{controller: "controller", worker: "worker"}[h.role], "controller+worker")
		if names[h.name]++; names[h.name] > 1 {
			h.name = fmt.Sprintf("%s-%d", h.name, names[h.name])
		}
		plans = append(plans, c.plan(h, len(plans) == 0))
	}
	return plans
}

// plan returns that of a host. The first one reports what is amiss in the whole cluster.
func (c *cluster) plan(h host, first bool) *model.Plan {
	node := &model.Node{Cluster: c.Cluster, Name: h.name}
	from := cmp.Or(h.from, c.from)
	return &model.Plan{Node: node, OwnVersion: true, From: from, Launches: func(minor catalog.Minor, _ model.Folders) []*model.Launch {
		config := decode(c.document, minor)
		if config.List = slices.Concat(config.List, c.remarks.List); !first {
			config.List = nil
		}
		var parts []distribution.Part
		if h.role&controller != 0 {
			parts = config.controlPlane(h, c.from)
		}
		if !c.document.Is(yaml.Map) {
			// Only a flag that the host gives is worth a component.
			parts = slices.DeleteFunc(parts, func(part distribution.Part) bool {
				return !slices.ContainsFunc(part.Flags, func(flag model.Arg) bool { return !flag.Span().IsZero() })
			})
		}
		if h.role&worker != 0 {
			parts = append(parts, config.kubelet(h, c.from))
			c.checkProfile(h.profile(), config)
		}
		n := distribution.Node{
			Node: node, Tool: k0s, Remarks: config.Remarks, From: from, Files: append([]*model.File{c.from}, h.files...), Anchor: h.anchor.Or(c.anchor),
			Facts: facts(), Value: config.value, Holds: func(when string) (bool, bool) { return c.holds(when, config, h) },
		}
		launches := n.Launches(minor, parts...)
		if kubelet := launches[len(launches)-1]; h.role&worker != 0 {
			// k0s has workers on Windows too, whose own profile is default-windows.
			if kubelet.Traits.Linux = h.role != worker || !strings.Contains(h.profile().String(), "win"); !h.whole {
				kubelet.Extent, kubelet.Why = model.Likely, "k0s may be started with more options"
			}
		}
		return launches
	}}
}

// checkProfile remarks on the name of a profile that the ClusterConfig lacks.
func (c *cluster) checkProfile(name source.Text, config *config) {
	names := []string{defaultProfile, defaultProfile + "-windows"}
	for _, p := range config.profiles {
		names = append(names, p.name.String())
	}
	if config.moreProfiles || !name.Known() || name.Len() == 0 || slices.Contains(names, name.String()) {
		return
	}
	// k0sctl may be given a second file, and a script's command may be for another cluster.
	outcome := distribution.MaybeRefused
	if c.listsHosts && !c.dynamic && len(config.profiles) > 0 {
		outcome = distribution.Refused
	}
	meant, _ := suggest.Nearest(name.String(), slices.Values(names))
	config.Add(model.Remark{Kind: "missingProfiles", Span: name.Span(), Name: name.String(), Cause: string(outcome), Suggestion: meant})
}

// lastConflicts holds the last patch of each minor that is known to pass --anonymous-auth whatever the authentication file says.
// v1.36.3+k0s.1 is the first release that leaves the flag out if the file has an anonymous field.
var lastConflicts = map[catalog.Minor]int{33: 13, 34: 10, 35: 7, 36: 2}

// holds tests a condition of the facts.
func (c *cluster) holds(when string, config *config, h host) (holds, known bool) {
	switch when {
	case "profile-in-view":
		return true, config.hasProfile(h.profile())
	case "etcd":
		return config.runsEtcd()
	case "dual-stack":
		return config.isOn("network", "dualStack", "enabled")
	case "ipv4":
		pods := config.value("network.podCIDR")
		isDual, _ := config.isOn("network", "dualStack", "enabled")
		return !isDual, isDual || pods.Len() > 0 && pods.Known() && !strings.Contains(pods.String(), ":")
	}
	if config.at("api", "extraArgs", "authentication-config") == nil {
		return false, true
	}
	// What is left depends on the content of the file, which the join reads.
	patch, stated := c.patchOn(config.minor)
	last, listed := lastConflicts[config.minor]
	return false, when == "backported" && (!listed || !stated) || stated && patch <= last
}

// patchOn returns the patch of the stated release, if that is of a minor.
func (c *cluster) patchOn(minor catalog.Minor) (patch int, stated bool) {
	var major, own int
	_, err := fmt.Sscanf(strings.TrimPrefix(c.Version.String(), "v"), "%d.%d.%d", &major, &own, &patch)
	return patch, err == nil && own == int(minor)
}
