package eks

import (
	_ "embed" // for the table
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const eks catalog.Component = "eks"

// The programs that start the kubelet. That of another image is [model.Unlaunched].
const (
	nodeadm   model.Launcher = "nodeadm"
	bootstrap model.Launcher = "bootstrap.sh"
)

//go:embed facts.tsv
var factsTable string

var facts = distribution.Facts(factsTable)

// maxNodes bounds the nodes that one file may describe.
var maxNodes = &frontend.Limit{Max: 500, Reason: "it describes more than %d nodes of EKS"}

// start is what the user gives the program that starts one kubelet. Its launcher is that program.
type start struct{ *model.Launch }

// newStart returns a start without settings, for a text in a file.
func newStart(r *frontend.Reader, outer *model.File, launcher model.Launcher, anchor source.Span) start {
	from := r.NewMachine(outer).File("/var/lib/cloud/instance/user-data.txt")
	return start{&model.Launch{Component: eks, Launcher: launcher, From: from, Files: []*model.File{outer}, Anchor: anchor}}
}

// keep leaves a start in the set, for what encloses it or for planning.
func (s start) keep(r *frontend.Reader) {
	if r.Spend(maxNodes, 1, s.Anchor) {
		r.Set.Launches = append(r.Set.Launches, s.Launch)
	}
}

// take returns the starts that some reading gives, and takes them out of the set.
func take(r *frontend.Reader, read func()) (starts []start) {
	before := len(r.Set.Launches)
	read()
	var others []*model.Launch
	for _, launch := range r.Set.Launches[before:] {
		if launch.Component == eks {
			starts = append(starts, start{launch})
		} else {
			others = append(others, launch)
		}
	}
	r.Set.Launches = append(r.Set.Launches[:before], others...)
	return starts
}

// merge lays a later start over this one, as nodeadm does with its documents.
func (s start) merge(later start) {
	s.Args, s.Config = append(s.Args, later.Args...), append(s.Config, later.Config...)
	s.Remarks, s.Files = append(s.Remarks, later.Remarks...), append(s.Files, later.Files...)
	s.doubt(later.Extent, later.Why)
}

// doubt says that there may be more settings than the start shows.
func (s start) doubt(extent model.Extent, why string) {
	if extent > s.Extent {
		s.Extent, s.Why = extent, why
	}
}

// addFields adds fields of the kubelet's configuration. Without a file, they are a tool's own.
func (s start) addFields(fields *yaml.Node, file *model.File) {
	for _, document := range distribution.Fields(catalog.Kubelet, fields, file, model.Decoder{}) {
		document.DropIn = s.Launcher == nodeadm
		s.Config = append(s.Config, document)
	}
}

func (s start) addRemarks(remarks distribution.Remarks) {
	s.Remarks = append(s.Remarks, remarks.List...)
}

// gives reports whether one of the flags has a name.
func (s start) gives(flag string) bool {
	return slices.ContainsFunc(s.Args, func(arg model.Arg) bool {
		return arg.String() == "--"+flag || strings.HasPrefix(arg.String(), "--"+flag+"=")
	})
}

// plan turns the starts that nothing has taken into plans.
func plan(site *frontend.Site) {
	site.Plans = slices.Clip(site.Plans)
	for _, launch := range site.Take(eks) {
		site.Plans = append(site.Plans, start{launch}.plan(&model.Node{Name: "node"}))
	}
}

// addPlans gives each of some starts a plan for one node.
func addPlans(r *frontend.Reader, node *model.Node, starts ...start) {
	for _, s := range starts {
		if r.Spend(maxNodes, 1, s.Anchor) {
			r.Set.Plans = append(r.Set.Plans, s.plan(node))
		}
	}
}

// addRemarksAlone gives a start that has nothing but remarks a plan without a kubelet.
func (s start) addRemarksAlone(r *frontend.Reader, node *model.Node) {
	if len(s.Remarks) > 0 && r.Spend(maxNodes, 1, s.Anchor) {
		r.Set.Plans = append(r.Set.Plans, s.on(node).Plan())
	}
}

func (s start) on(node *model.Node) *distribution.Node {
	return &distribution.Node{
		Node: node, Tool: eks, Remarks: distribution.Remarks{By: string(s.Launcher), List: s.Remarks}, OwnVersion: true,
		From: s.From, Files: s.Files, Anchor: s.Anchor, Extent: s.Extent, Why: s.Why, Facts: facts(), Holds: s.holds,
	}
}

func (s start) plan(node *model.Node) *model.Plan {
	part := distribution.Part{Component: catalog.Kubelet, Flags: s.Args, Spelling: s.Spelling, Config: s.Config, ConfigPlace: s.Traits.ConfigPlace}
	if part.ConfigPlace == "" {
		part.ConfigPlace = map[model.Launcher]string{nodeadm: "spec.kubelet.config of the NodeConfig", bootstrap: bootstrapConfig}[s.Launcher]
	}
	if s.Launcher == bootstrap {
		part.Stock = flagsWithFields(s.Args)
	} else if s.Provider == karpenter {
		// Karpenter's NodeConfig would replace the field.
		part.Stock = []string{"max-pods"}
	}
	return s.on(node).Plan(part)
}

// holds tests the conditions that facts.tsv describes.
func (s start) holds(when string) (holds, known bool) {
	switch when {
	case "other-image":
		return s.Launcher == model.Unlaunched, true
	case "drop-in":
		return slices.ContainsFunc(s.Config, func(document model.Document) bool { return document.DropIn }), true
	case "reserved-cpus":
		return s.gives(when), true
	case "own-cgroups":
		// An empty value takes the image's away, which the kubelet's file does not show once it is written again.
		return false, !slices.ContainsFunc(s.Config, func(document model.Document) bool {
			return isEmpty(document.Node.Get("kubeReservedCgroup")) || isEmpty(document.Node.Get("systemReservedCgroup"))
		})
	case "maps-as-flags":
		return s.Provider == karpenter && s.Launcher == bootstrap, true
	}
	return when == string(s.Launcher), true
}

func isEmpty(value *yaml.Node) bool { return value != nil && value.String() == "" }
