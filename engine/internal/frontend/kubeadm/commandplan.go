package kubeadm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// planSite gives a plan to each run of kubeadm, and then to the patches that no plan applies.
func planSite(site *frontend.Site) {
	var plans []*model.Plan
	var named []folderUse
	ofFile := plansByFile(site.Plans)
	for _, start := range site.Take(catalog.Kubeadm) {
		c := &invocation{Launch: start, latest: readCommandLine(start.Args, catalog.Newest())}
		c.findConfig(site, ofFile)
		plan := c.plan()
		if plans = append(plans, plan); !c.latest.setsUpNode() {
			named = append(named, folderUse{folder: folderAt(site.Index, start.From, c.latest.patches().String()), version: plan.Node.StatedVersion()})
		}
	}
	if len(plans) > 0 {
		site.Plans = slices.Concat(site.Plans, plans)
	}
	planPatches(site, named)
}

// plansByFile returns the plans of the files that hold kubeadm's own documents.
func plansByFile(plans []*model.Plan) map[*model.File]*model.Plan {
	ofFile := map[*model.File]*model.Plan{}
	for _, plan := range plans {
		if isConfiguration(plan.From) {
			ofFile[plan.From] = plan
		}
	}
	return ofFile
}

func isConfiguration(file *model.File) bool {
	return slices.ContainsFunc(file.Documents, func(document model.Document) bool { return document.Group == Group })
}

// invocation is one run of kubeadm in a script or a unit.
type invocation struct {
	*model.Launch
	// latest is its command line on the newest minor. That settles what must be the same on all.
	latest commandLine
	// config is the plan of the file that --config names, if the tree has it. byName says that only the file's name ties the two.
	config *model.Plan
	byName bool
}

func (c *invocation) findConfig(site *frontend.Site, ofFile map[*model.File]*model.Plan) {
	name := c.latest.value("config").String()
	if name == "/dev/stdin" {
		c.config = onlyUnnamed(c.From, ofFile)
		return
	}
	// A script looks among the files that it writes, and then on the machine that it lies on.
	for _, from := range []*model.File{c.From, c.Files[0]} {
		match := site.Index.Find(from, name, isConfiguration)
		if c.config = ofFile[match.File]; c.config != nil {
			file := match.File
			onMachine := file.Install != "" && file.Machine == from.Machine
			beside := file.Path == path.Join(path.Dir(from.Path), name) && !path.IsAbs(name) || file.Embedded && file.Path == from.Path
			c.byName = !onMachine && !beside
		}
		if match.File != nil || match.Ambiguous {
			return
		}
	}
}

// onlyUnnamed returns the plan of the one configuration that a script hands to a program, or nil.
func onlyUnnamed(from *model.File, ofFile map[*model.File]*model.Plan) (only *model.Plan) {
	for file, plan := range ofFile {
		if file.Path != from.Path || file.Name != "" {
			continue
		}
		if only != nil {
			return nil
		}
		only = plan
	}
	return only
}

func (c *invocation) plan() *model.Plan {
	from, version := c.From, c.latest.version()
	if from.Caveat == model.Conditional && catalog.MinorIn(version.String()) != 0 {
		// Whatever the condition is about, the command says which version it is for.
		from = new(*from)
		from.Caveat = model.NoCaveat
	}
	plan := &model.Plan{Node: c.node(version), From: from}
	switch {
	case c.latest.setsUpNode():
		plan.Documents = c.latest.documents(from, c.Anchor)
	case c.config != nil:
		// Only a release that reads the file gets as far as the flags' effects.
		plan.Documents = slices.DeleteFunc(slices.Clone(c.config.Documents), func(document model.Document) bool { return c.byName || document.Group != Group })
	}
	plan.Launches = func(minor catalog.Minor, folders model.Folders) []*model.Launch {
		line := readCommandLine(c.Args, minor)
		config := &Config{Node: plan.Node, From: from, Documents: line.documents(from, c.Anchor), Remarks: slices.Concat(c.Remarks, c.lackingKind(minor), c.missingVersion(line))}
		launches := []*model.Launch{run{Config: config, minor: minor, folders: folders}.itself()}
		if c.latest.setsUpNode() && line.setsUpNode() {
			launches = config.Launches(minor, folders)
		}
		for _, launch := range launches {
			launch.Anchor, launch.Traits.FlagsOnly = c.Anchor, launch.Component == catalog.Kubeadm
		}
		tool := launches[0]
		tool.Command, tool.Args, tool.Traits.AddsDashes = line.command, line.args, false
		tool.Files = append(tool.Files, slices.DeleteFunc(slices.Clone(c.Files), func(file *model.File) bool { return file == c.From })...)
		return launches
	}
	return plan
}

// node returns the node that the command runs on. Only kubeadm init says which cluster that is in.
func (c *invocation) node(version source.Text) *model.Node {
	name := model.NameIn(c.latest.value("node-name"))
	switch {
	case c.config != nil:
		node := *c.config.Node
		if version.Len() > 0 || c.latest.command.Within("kubeadm upgrade") {
			// The file may state the version that the cluster is upgraded from.
			node = model.Node{Name: node.Name, Version: version}
		}
		return &node
	case c.latest.command == catalog.KubeadmInit && c.latest.setsUpNode():
		cluster := model.NewCluster(source.Text{}, c.From.Path)
		cluster.Version = version
		return &model.Node{Cluster: cluster, Name: cmp.Or(name, "control-plane")}
	}
	return &model.Node{Name: cmp.Or(name, c.From.Path), Version: version}
}

// When the commands began to take only a kind of their own from --config, and when kubeadm upgrade began to refuse a file without it.
const (
	firstResetKind    catalog.Minor = 28
	firstUpgradeKind  catalog.Minor = 30
	firstUpgradeCheck catalog.Minor = 32
)

// neededKinds lists those of which a command's configuration file must have one.
func neededKinds(command catalog.Command, minor catalog.Minor) []string {
	switch {
	case command.Within(catalog.KubeadmInit):
		return []string{InitKind, ClusterKind}
	case command.Within(catalog.KubeadmJoin):
		return []string{JoinKind}
	case command == "kubeadm reset" && minor >= firstResetKind:
		return []string{"ResetConfiguration"}
	case (command == upgradeApply || command == upgradePlan || command == "kubeadm upgrade node") && minor >= firstUpgradeKind:
		return []string{upgradeKind}
	}
	return nil
}

// lackingKind remarks on a configuration file that has none of the kinds that the command needs.
func (c *invocation) lackingKind(minor catalog.Minor) []model.Remark {
	needed := neededKinds(c.latest.command, minor)
	if needed == nil || c.config == nil || c.config.From.Edited || c.config.From.Broken != nil || c.config.From.Caveat >= model.Templated {
		return nil
	}
	if slices.ContainsFunc(c.config.From.Documents, func(document model.Document) bool {
		return slices.Contains(needed, document.Kind) || document.Node.Open || document.Partial || len(catalog.APIVersions(document.Kind)) == 0
	}) {
		return nil
	}
	_, config := c.latest.last("config")
	remark := model.Remark{Kind: "lackingKinds", Span: config.key.Span(), Name: strings.Join(needed, " or "), Value: config.value.String()}
	remark.Related = []source.Note{{Span: startOf(c.config.From.Text), Message: "this is the file"}}
	if needed[0] == upgradeKind && minor < firstUpgradeCheck {
		remark.Cause = "ignored"
	} else if c.byName {
		remark.Cause = "name"
	}
	return []model.Remark{remark}
}

// missingVersion remarks on an upgrade that says nowhere which version it is to.
func (c *invocation) missingVersion(line commandLine) []model.Remark {
	if line.command != upgradeApply || line.open || line.hasConfig() || line.uses[operand] != nil {
		return nil
	}
	return []model.Remark{{Kind: "missingOperands", Span: c.Anchor, Name: "version"}}
}
