// Package kubekey evaluates roles that have Ansible's layout and Go's templates, as those of KubeKey 4 do.
//
// Each task that renders a template about a component is a job, and so is each such template that no task names. The
// values are the defaults of all the roles, and over them those of a Config. What an inventory or a host gives is unknown.
package kubekey

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const configGroup = "kubekey.kubesphere.io"

// project is a folder with roles.
type project struct {
	tree template.Tree
	vars template.Vars
	dir  string
	// byFolder lists the roles' files by the folder of the role that they lie in, such as tasks.
	byFolder map[string][]string
	// templates are those that may configure a component.
	templates []string
	configs   []*yaml.Node
	owned     map[string]bool
	// wholes identify the job of a template in all clusters.
	wholes    memo.Map[string, source.Span]
	documents template.Parsed[*yaml.Node]
	parsed    template.Parsed[*gotemplate.File]
}

// Find returns the folders whose roles configure a component with Go templates.
func Find(tree template.Tree, vars template.Vars) (found []template.Project) {
	dirs := map[string]bool{}
	for _, name := range tree.Paths() {
		if dir, inner, ok := cutRoles(name); ok && folderOf(inner) == "templates" && !dirs[dir] && !jinja.HasSuffix(name) && tree.Relevant(name) {
			file, err := tree.Read(name)
			dirs[dir] = err == nil && gotemplate.Shows(file.Content) && tree.Signs().MayConfigure(file.Content)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		if !dirs[dir] {
			continue
		}
		if p := newProject(tree, vars, dir); !p.hasJinja() {
			p.findConfigs()
			found = append(found, p)
		}
	}
	return found
}

func cutRoles(name string) (dir, inner string, found bool) {
	dir, inner, found = strings.Cut("/"+name, "/roles/")
	return path.Clean(strings.TrimPrefix(dir, "/")), inner, found
}

// folderOf returns the folder of a role that a path below roles/ lies in. Roles may lie within each other.
func folderOf(inner string) string {
	for _, folder := range strings.Split(path.Dir(inner), "/")[1:] {
		if slices.Contains([]string{"templates", "tasks", "defaults", "vars", "meta", "files"}, folder) {
			return folder
		}
	}
	return ""
}

func newProject(tree template.Tree, vars template.Vars, dir string) *project {
	p := &project{tree: tree, vars: vars, dir: dir, byFolder: map[string][]string{}, owned: map[string]bool{}}
	for _, name := range template.Below(tree, path.Join(dir, "roles")) {
		_, inner, _ := cutRoles(name)
		folder := folderOf(inner)
		p.byFolder[folder], p.owned[name] = append(p.byFolder[folder], name), folder != "files"
		if folder == "templates" && template.Configures(tree, name, name) {
			p.templates = append(p.templates, name)
		}
	}
	for _, name := range template.Below(tree, path.Join(dir, "playbooks")) {
		p.owned[name] = true
	}
	return p
}

// hasJinja reports whether the roles are Ansible's after all, and only carry a Go template for another program.
func (p *project) hasJinja() bool {
	inGo, inJinja := 0, 0
	for _, name := range slices.Concat(p.byFolder["tasks"], p.byFolder["templates"]) {
		switch file, err := p.tree.Read(name); {
		case jinja.HasSuffix(name):
			return true
		case err != nil:
		case gotemplate.Shows(file.Content):
			inGo++
		case jinja.HasTags(file.Content):
			inJinja++
		}
	}
	return inJinja >= inGo
}

// findConfigs reads the tree's objects of the kind Config.
func (p *project) findConfigs() {
	for _, name := range p.tree.Paths() {
		if !p.tree.Relevant(name) || p.owned[name] {
			continue
		}
		if file, err := p.tree.Read(name); err == nil && strings.Contains(file.Content, configGroup+"/") {
			config, _ := p.document(name)
			if signs.GroupOf(config.Get("apiVersion").String()) == configGroup && config.Get("kind").String() == "Config" && config.Get("spec").Is(yaml.Map) {
				p.configs, p.owned[name] = append(p.configs, config), true
			}
		}
	}
}

func (p *project) document(name string) (*yaml.Node, *source.Error) {
	return p.documents.Get(p.tree, name, yaml.ParseDocument)
}

func (p *project) Dir() string { return p.dir }

func (p *project) Owns(path string) bool { return p.owned[path] }

// Clusters returns one for each Config, or else one with the defaults.
func (p *project) Clusters() (clusters []template.Cluster) {
	configs := p.configs
	if len(configs) == 0 {
		configs = []*yaml.Node{nil}
	}
	var coverage eval.Coverage
	for nth, config := range configs {
		var cluster template.Cluster
		if config != nil {
			cluster.Path = config.Span().File.Path
			cluster.Name, cluster.Files = strings.TrimSuffix(path.Base(cluster.Path), path.Ext(cluster.Path)), []string{cluster.Path}
		}
		eval.Begin(catalog.Newest(), p.jobs(eval.Watching(gotemplate.Language(), &cluster.Version), config.Get("spec"), 0))
		cluster.Render = func(target catalog.Minor) template.Rendering {
			coverage.Start(nth)
			return eval.Begin(target, p.jobs(gotemplate.Language(), config.Get("spec"), target)).Branches(&coverage)
		}
		clusters = append(clusters, cluster)
	}
	return clusters
}
