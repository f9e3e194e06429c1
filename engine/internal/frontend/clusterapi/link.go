package clusterapi

import (
	"cmp"
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/paths"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file joins objects by their references, across files.

// linker gives the objects of a site the plans of the clusters that use them.
type linker struct {
	*frontend.Site
	named map[objectName][]*model.Object
	// onMachine has the site's files by their machines.
	onMachine map[string][]*model.File
	// replaced has the machines whose plans give way, and plans the new ones.
	replaced map[string]bool
	plans    []*model.Plan
	// versions has those of the clusters that a machine is in, one for each minor.
	versions map[string][]source.Text
	// work is that of [scope].
	work int
}

// objectName is a kind and a name, in one file or, if the path is empty, in any.
type objectName struct{ kind, name, path string }

func kindOf(object *model.Object) string { return object.Node.Get("kind").String() }

func nameOf(object *model.Object) source.Text { return object.Node.Get("metadata", "name").Text() }

func link(site *frontend.Site) {
	if !slices.ContainsFunc(site.Objects, func(object *model.Object) bool { return len(object.Generated) > 0 }) {
		return
	}
	l := linker{Site: site, named: map[objectName][]*model.Object{}, onMachine: map[string][]*model.File{}, replaced: map[string]bool{}, versions: map[string][]source.Text{}}
	for _, file := range site.Files {
		l.onMachine[file.Machine] = append(l.onMachine[file.Machine], file)
	}
	for _, object := range site.Objects {
		for _, path := range []string{"", object.File.Path} {
			name := objectName{kindOf(object), nameOf(object).String(), path}
			l.named[name] = append(l.named[name], object)
		}
	}
	l.linkClasses()
	l.linkReferences()
	l.linkSecrets()
	site.Plans = slices.Concat(slices.DeleteFunc(slices.Clone(site.Plans), func(plan *model.Plan) bool { return l.replaced[plan.From.Machine] }), l.plans)
	site.Launches = l.withVersions(site.Launches)
}

// maxNamesakes is how many objects of one kind and name are compared to find the nearest.
const maxNamesakes = 256

// find returns the object of a kind and name that another means: the one in its own file, or else the only nearest.
func (l *linker) find(from *model.Object, kind, name, namespace string) (found *model.Object) {
	candidates := l.named[objectName{kind, name, from.File.Path}]
	if len(candidates) == 0 && (from.File.Built || signs.SampleKind(from.File.Path) == "" || signs.IsExample(from.File.Path)) {
		candidates = l.named[objectName{kind, name, ""}]
	}
	if name == "" || len(candidates) > maxNamesakes {
		return nil
	}
	namespace = cmp.Or(namespace, from.Node.Get("metadata", "namespace").String())
	best := -1
	for _, candidate := range candidates {
		own := candidate.Node.Get("metadata", "namespace").String()
		if own != namespace && own != "" && namespace != "" && !source.HasHole(own+namespace) {
			continue
		}
		if near := nearness(from, candidate); near > best {
			best, found = near, candidate
		} else if near == best {
			found = nil
		}
	}
	return found
}

// nearness grows with the folders that two objects' files share. Of those that share as many, one in the same folder is nearer.
func nearness(a, b *model.Object) int {
	near := 2 * paths.SharedStart(a.File.Path, b.File.Path)
	if path.Dir(a.File.Path) == path.Dir(b.File.Path) {
		near++
	}
	return near
}

func (l *linker) follow(from *model.Object, reference *yaml.Node) *model.Object {
	return l.find(from, reference.Get("kind").String(), reference.Get("name").String(), reference.Get("namespace").String())
}

// isSetup reports whether an object has kubeadm's settings, and was read.
func isSetup(object *model.Object) bool { return object != nil && object.Generated[object.Node] != nil }

// linkReferences gives a control plane its Cluster, and a bootstrap configuration the machines that refer to it.
func (l *linker) linkReferences() {
	users := map[*model.Object][]*model.Object{}
	for _, object := range l.Objects {
		reference := cmp.Or(object.Node.Get("spec", "controlPlaneRef"), machineSpec(object).Get("bootstrap", "configRef"))
		target := l.find(object, cmp.Or(reference.Get("kind").String(), configTemplateKind), reference.Get("name").String(), reference.Get("namespace").String())
		if isSetup(target) {
			users[target] = append(users[target], object)
		}
	}
	for _, target := range l.Objects {
		// One that lies further off than another most likely means a namesake that the tree lacks.
		nearest := 0
		for _, user := range users[target] {
			nearest = max(nearest, paths.SharedStart(path.Dir(user.File.Path), path.Dir(target.File.Path)))
		}
		done := map[model.NodeID][]catalog.Minor{}
		for _, user := range users[target] {
			if user.File.Built || paths.SharedStart(path.Dir(user.File.Path), path.Dir(target.File.Path)) == nearest {
				l.use(target, user, done)
			}
		}
	}
}

func machineSpec(object *model.Object) *yaml.Node {
	return cmp.Or(object.Node.Get("spec", "template", "spec"), object.Node.Get("spec"))
}

// use adds the plans of an object for a Cluster or some machines, unless others of that cluster have the same minor.
func (l *linker) use(target, user *model.Object, done map[model.NodeID][]catalog.Minor) {
	s := setupOf(target)
	if kindOf(user) == clusterKind {
		s.node.Cluster, s.networking = model.NewCluster(nameOf(user), user.File.Path), networkingOf(user.Node)
	} else {
		name := cmp.Or(user.Node.Get("spec", "clusterName"), target.Node.Get("metadata", "labels", clusterLabel)).Text()
		s.node.Cluster = model.NewCluster(name, cmp.Or(l.find(user, clusterKind, name.String(), ""), user).File.Path)
		s.setVersion(machineSpec(user).Get("version").Text())
	}
	id, minor := s.node.ID(), catalog.MinorIn(s.node.Version.String())
	if slices.Contains(done[id], minor) {
		return
	}
	if done[id] = append(done[id], minor); len(done[id]) > 1 {
		s.node.Name += "/" + source.Display(nameOf(user).String())
	}
	if user.File.Path != target.File.Path {
		s.others = []*model.File{user.File}
	}
	l.replace(s, s.from)
}

// networkingOf returns kubeadm's networking as Cluster API fills it in from a Cluster, or nil.
func networkingOf(cluster *yaml.Node) (networking *yaml.Node) {
	network := cluster.Get("spec", "clusterNetwork")
	set := func(key string, value source.Text) {
		if value.Len() > 0 {
			networking = yaml.WithEntry(cmp.Or(networking, &yaml.Node{Kind: yaml.Map}), source.Mapped(key, value.Span()), yaml.NewString(value))
		}
	}
	for _, pair := range [][2]string{{"podSubnet", "pods"}, {"serviceSubnet", "services"}} {
		var blocks []source.Text
		if list := network.Get(pair[1], "cidrBlocks"); list != nil && !list.Open {
			for _, block := range list.Items {
				blocks = append(blocks, block.Text())
			}
		}
		set(pair[0], source.Join(blocks, ","))
	}
	set("dnsDomain", network.Get("serviceDomain").Text())
	return networking
}

// linkSecrets gives their files from Secrets to the objects that nothing refers to.
func (l *linker) linkSecrets() {
	for _, object := range l.Objects {
		if !isSetup(object) || l.replaced[object.Generated[object.Node].Machine] {
			continue
		}
		s := setupOf(object)
		if l.noteVersion(s.from, s.node.Version); len(l.secretFiles(s)) > 0 {
			s.node.Cluster = model.NewCluster(object.Node.Get("metadata", "labels", clusterLabel).Text(), object.File.Path)
			l.replace(s, s.from)
		}
	}
}

// secretFiles returns the files whose content is a key of a Secret in the tree, at their paths.
func (l *linker) secretFiles(s *setup) (files []*model.File) {
	for _, file := range s.spec().Get("files").Elements() {
		secret, install := file.Get("contentFrom", "secret"), path.Clean(file.Get("path").String())
		if secret == nil || file.Get("encoding") != nil || file.Get("append").String() == "true" {
			continue
		}
		mount := model.Mount{Path: source.Plain(install), ConfigMap: model.SecretName(secret.Get("name").String()), Key: secret.Get("key").String()}
		key := l.Index.Through(s.from, &model.Container{Mounts: []model.Mount{mount}}, install, nil).File
		if key != nil && key.Machine == model.ConfigMapMachine(mount.ConfigMap) {
			installed := *key
			installed.Machine, installed.Install, installed.Name = s.from.Machine, install, path.Base(install)
			files = append(files, &installed)
		}
	}
	return files
}

// replace adds the plans of a setup, in place of those that were made for some parts of it alone.
func (l *linker) replace(s *setup, parts ...*model.File) []*model.Plan {
	for _, from := range parts {
		l.replaced[from.Machine] = true
		l.noteVersion(from, s.node.Version)
	}
	s.installed = append(l.secretFiles(s), s.installed...)
	plans := s.plans()
	l.plans = append(l.plans, plans...)
	return plans
}

func (l *linker) noteVersion(from *model.File, version source.Text) {
	minor := catalog.MinorIn(version.String())
	if minor != 0 && !slices.ContainsFunc(l.versions[from.Machine], func(other source.Text) bool { return catalog.MinorIn(other.String()) == minor }) {
		l.versions[from.Machine] = append(l.versions[from.Machine], version)
	}
}

// withVersions gives what a machine's own files and commands start, such as its kubelet's unit, the versions of its clusters.
func (l *linker) withVersions(launches []*model.Launch) (all []*model.Launch) {
	for _, launch := range launches {
		versions := l.versions[launch.From.Machine]
		if len(versions) == 0 || launch.Version.Len() > 0 || launch.Container != nil || !signs.IsKubernetes(launch.Component) {
			all = append(all, launch)
			continue
		}
		for _, version := range versions {
			onVersion := *launch
			onVersion.Version = version
			all = append(all, &onVersion)
		}
	}
	return all
}
