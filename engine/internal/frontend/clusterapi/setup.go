package clusterapi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/cloudinit"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/frontend/patch"
	"github.com/kubevet/kubevet/engine/internal/frontend/script"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// The keys of kubeadm's three kinds.
const (
	clusterKey = "clusterConfiguration"
	initKey    = "initConfiguration"
	joinKey    = "joinConfiguration"
)

// setup is how some machines are set up: by an object, by a patch alone, or by a template with its patches.
type setup struct {
	object           *yaml.Node
	kind, apiVersion string
	// open says that a patch may add to the settings, and whole that the object is sent to Kubernetes as it stands.
	open, whole bool
	node        model.Node
	// from stands for the file that kubeadm is given, on the machine that has the object's files.
	from *model.File
	// others are the further files that supply settings, and installed those that lie on the machine besides its own.
	others, installed []*model.File
	// networking is what the Cluster says of kubeadm's field of that name.
	networking *yaml.Node
	// remarks are those that the object does not show by itself.
	remarks []model.Remark
}

func (s *setup) spec() *yaml.Node { return s.object.Get(specPath(s.kind)...) }

func (s *setup) setVersion(version source.Text) {
	if version.Known() {
		s.node.Version = version
	}
}

// read takes the machine's steps in their order, and adds the plans. It returns the file that those start from.
func (s *setup) read(d *frontend.Documents) *model.File {
	spec := s.spec()
	m := d.NewMachine(d.File)
	m.Found = true
	script.ReadCommands(m, "/run/kubeadm/bootCommands", spec.Get("bootCommands"))
	for _, file := range spec.Get("files").Elements() {
		cloudinit.WriteFile(m, file)
	}
	if ignition := spec.Get("ignition", "containerLinuxConfig", "additionalConfig"); ignition != nil {
		nodes, _ := patch.Parse(d, ignition)
		for _, node := range nodes {
			cloudinit.ReadIgnition(m, node)
		}
	}
	script.ReadCommands(m, "/run/kubeadm/preKubeadmCommands", spec.Get("preKubeadmCommands"))
	m.Run(s.command(), "")
	script.ReadCommands(m, "/run/kubeadm/postKubeadmCommands", spec.Get("postKubeadmCommands"))
	m.Finish()

	written := spec
	if written == nil {
		written = s.object
	}
	s.from = m.Generated("/run/kubeadm/kubeadm.yaml", written)
	d.Set.Plans = append(d.Set.Plans, s.plans()...)
	return s.from
}

// command returns the words by which the machine runs kubeadm.
func (s *setup) command() []source.Text {
	verb, key := "join", joinKey
	if s.kind == controlKind || s.kind == controlTemplateKind {
		verb, key = "init", initKey
	}
	words := []source.Text{source.Plain("kubeadm"), source.Plain(verb)}
	for _, phase := range s.spec().Get(key, "skipPhases").Elements() {
		words = append(words, source.Concat(source.Plain("--skip-phases="), phase.Text()))
	}
	return words
}

// plans returns that of kubeadm's run, and another for the settings that workers do not use.
func (s *setup) plans() (plans []*model.Plan) {
	c := s.check()
	used := s.documents(c.spec, s.from, kubeadm.ClusterKind, kubeadm.InitKind, kubeadm.JoinKind)
	if s.kind == configTemplateKind {
		used = s.documents(c.spec, s.from, kubeadm.JoinKind)
		from := *s.from
		from.Caveat = model.Unused
		if unused := s.documents(c.spec, &from, kubeadm.ClusterKind, kubeadm.InitKind); len(unused) > 0 {
			plans = append(plans, s.plan(&from, unused, nil))
		}
	}
	if remarks := slices.Concat(s.remarks, c.List); len(used)+len(remarks) > 0 {
		plans = slices.Insert(plans, 0, s.plan(s.from, used, remarks))
	}
	return plans
}

// documents returns those of some kinds that Cluster API makes of a spec.
func (s *setup) documents(spec *yaml.Node, from *model.File, kinds ...string) (documents []model.Document) {
	for _, kind := range kinds {
		node := spec.Get(strings.ToLower(kind[:1]) + kind[1:])
		if !node.Is(yaml.Map) {
			continue
		}
		if kind == kubeadm.ClusterKind && s.networking != nil {
			node = yaml.Merge(yaml.Nest(s.networking, "networking"), node)
		}
		if s.open || spec.Open {
			node = yaml.Merge(&yaml.Node{Kind: yaml.Map, Open: true}, node)
		}
		documents = append(documents, model.Document{Kind: kind, Node: node, File: from, Partial: true, Foreign: true})
	}
	return documents
}

func (s *setup) plan(from *model.File, documents []model.Document, remarks []model.Remark) *model.Plan {
	node, others, installed := s.node, s.others, s.installed
	node.Pool = s.kind == configTemplateKind || s.kind == controlTemplateKind
	if s.kind == controlKind {
		node.Hosts, _ = strconv.Atoi(s.object.Get("spec", "replicas").String())
	}
	plan := (&kubeadm.Config{Node: &node, From: from, Documents: documents, Provider: model.ClusterAPI, Remarks: remarks}).Plan()
	ofKubeadm := plan.Launches
	plan.Launches = func(minor catalog.Minor, folders model.Folders) []*model.Launch {
		launches := ofKubeadm(minor, withFiles{folders, installed})
		for _, launch := range launches {
			launch.Files, launch.Installed = slices.Concat(launch.Files, others), slices.Concat(launch.Installed, installed)
		}
		return launches
	}
	return plan
}

// withFiles is the folders of a machine that has some more files.
type withFiles struct {
	model.Folders
	files []*model.File
}

// Under implements [model.Folders].
func (w withFiles) Under(from *model.File, dir string) (entries []model.Entry) {
	for _, file := range w.files {
		if rel, below := strings.CutPrefix(file.Install, strings.TrimSuffix(dir, "/")+"/"); below {
			entries = append(entries, model.Entry{Rel: rel, File: file})
		}
	}
	entries = append(entries, w.Folders.Under(from, dir)...)
	slices.SortStableFunc(entries, func(a, b model.Entry) int { return strings.Compare(a.Rel, b.Rel) })
	return slices.CompactFunc(entries, func(a, b model.Entry) bool { return a.Rel == b.Rel })
}
