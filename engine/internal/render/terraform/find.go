package terraform

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/paths"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// Find returns a project for each group of modules that call each other and may configure a component, and one for the
// templates that none of them names.
func Find(tree template.Tree, vars template.Vars) (projects []template.Project) {
	l := newLayout(tree)
	var found []*project
	for _, p := range parallel.Map(l.groups(), func(group []*unit) *project { return newProject(l, group, vars) }) {
		if len(p.clusters) > 0 {
			found, projects = append(found, p), append(projects, p)
		}
	}
	if strays := findStrays(tree, vars, found); strays != nil {
		projects = append(projects, strays)
	}
	return projects
}

// unit is the files of a module, a terragrunt.hcl, or a tfvars file for a module elsewhere, before they are parsed.
type unit struct {
	dir   string
	files []string
	// calls are the units that it seems to call, and variables the names that it seems to declare.
	calls     []*unit
	variables map[string]bool
	matters   bool
}

// layout is the units of a tree.
type layout struct {
	tree    template.Tree
	units   []*unit
	modules map[string]*unit
	// tfvars holds the files of values for each module.
	tfvars map[*unit][]string
	// parsed holds their bodies, since many clusters may share one.
	parsed template.Parsed[*hcl.Body]
	// named holds the files that may be about a component, by their base names.
	named map[string][]string
	// relevant lists the same in order.
	relevant []string
}

func isModuleFile(name string) bool {
	return slices.Contains([]string{".tf", ".tofu"}, path.Ext(strings.TrimSuffix(name, ".json")))
}

func isValuesFile(name string) bool { return path.Ext(strings.TrimSuffix(name, ".json")) == ".tfvars" }

// isHCL reports whether a file is one of those that are parsed as modules or their values.
func isHCL(name string) bool {
	return isModuleFile(name) || isValuesFile(name) || path.Base(name) == terragruntFile
}

func newLayout(tree template.Tree) *layout {
	l := &layout{tree: tree, modules: map[string]*unit{}, tfvars: map[*unit][]string{}, named: map[string][]string{}}
	var values []string
	for _, name := range tree.Paths() {
		switch dir := path.Dir(name); {
		case !isHCL(name) || signs.ContainsAny("/"+name, []string{"/.terraform/", "/.terragrunt-cache/"}):
		case isValuesFile(name):
			values = append(values, name)
		case !isModuleFile(name):
			l.units = append(l.units, &unit{dir: dir, files: []string{name}})
		case path.Ext(name) == ".tf" && template.Has(tree, strings.TrimSuffix(name, ".tf")+".tofu"):
			// OpenTofu takes the other in its place.
		case l.modules[dir] == nil:
			l.modules[dir] = &unit{dir: dir, files: []string{name}}
			l.units = append(l.units, l.modules[dir])
		default:
			l.modules[dir].files = append(l.modules[dir].files, name)
		}
	}
	if len(l.units)+len(values) == 0 {
		return l
	}
	for _, name := range tree.Paths() {
		if tree.Relevant(name) && !isHCL(name) {
			l.relevant, l.named[path.Base(name)] = append(l.relevant, name), append(l.named[path.Base(name)], name)
		}
	}
	parallel.Map(l.units, func(u *unit) bool { return l.skim(u) })
	l.assign(values)
	return l
}

var (
	sourceLine   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^source"?\s*[=:]\s*"([.$].*)"`) })
	variableLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^variable\s+"?([\w-]+)`) })
)

// skim finds what a unit calls and declares, and whether it matters, without parsing it.
func (l *layout) skim(u *unit) bool {
	u.variables = map[string]bool{}
	for _, name := range u.files {
		file, err := l.tree.Read(name)
		if err != nil {
			continue
		}
		u.matters = u.matters || l.mentions(file.Content) || readsFiles(file.Content) && l.mayRead(u.dir, file.Content)
		for _, match := range matchesAt(file.Content, "source", sourceLine()) {
			if callee := l.callee(u.dir, match); callee != nil && callee != u {
				u.calls = append(u.calls, callee)
			}
		}
		for _, match := range matchesAt(file.Content, "variable", variableLine()) {
			u.variables[match] = true
		}
	}
	if own := l.modules[u.dir]; own != nil && own != u {
		u.calls = append(u.calls, own)
	}
	return u.matters
}

// matchesAt returns the group of a pattern wherever it matches the rest of a line from some word on.
func matchesAt(content, word string, pattern *regexp.Regexp) (groups []string) {
	const longest = 500
	for at := strings.Index(content, word); at >= 0; at = strings.Index(content, word) {
		line, _, _ := strings.Cut(content[at:min(len(content), at+longest)], "\n")
		if match := pattern.FindStringSubmatch(line); match != nil {
			groups = append(groups, match[1])
		}
		content = content[at+len(word):]
	}
	return groups
}

func (l *layout) callee(dir, source string) *unit {
	source, _, _ = strings.Cut(source, `",`)
	for _, folder := range calledFolders(dir, source) {
		if u := l.modules[folder]; u != nil {
			return u
		}
	}
	return nil
}

// mentions reports whether some source has a word of a front end, or of the resources and modules that are known here.
func (l *layout) mentions(content string) bool {
	return l.tree.Signs().Mentions(content) || signs.ContainsAny(content, ownWords)
}

// ownWords are the parts of names by which Terraform's resources and arguments tell of a component.
var ownWords = []string{
	"talos_machine", "rke_cluster", "rancher2_cluster", "kind_cluster", "bootstrap_extra_args", "bootstrap_additional_options",
	"apiserver_", "api_server_", "kube_api", "controller_manager_", "extra_args",
}

func readsFiles(content string) bool {
	return signs.ContainsAny(content, []string{"file(", "filebase64(", "provisioner"})
}

// mayRead reports whether a file that may be about a component lies below a folder, or is named in a text.
func (l *layout) mayRead(dir, content string) bool {
	return dir == "." && len(l.relevant) > 0 || len(paths.Below(l.relevant, dir)) > 0 || len(l.namedIn(content)) > 0
}

// namedIn returns the files that may be about a component and whose base names end a quoted string.
func (l *layout) namedIn(content string) (files []string) {
	for part := range strings.SplitSeq(content, `"`) {
		if named := l.named[part[strings.LastIndexByte(part, '/')+1:]]; len(named) > 0 {
			files = append(files, named[:min(len(named), maxNamesakes)]...)
		}
	}
	return files
}

// maxNamesakes bounds the files of one name that are looked at to tell whether a text names a component's.
const maxNamesakes = 32

// groups returns the units that matter, each group with all the units that call them or that they call.
func (l *layout) groups() (groups [][]*unit) {
	linked := map[*unit][]*unit{}
	for _, u := range l.units {
		for _, callee := range u.calls {
			linked[u], linked[callee] = append(linked[u], callee), append(linked[callee], u)
		}
	}
	taken := map[*unit]bool{}
	for _, first := range l.units {
		if !first.matters || taken[first] {
			continue
		}
		group := map[*unit]bool{}
		for queue := []*unit{first}; len(queue) > 0; queue = queue[1:] {
			if u := queue[0]; !taken[u] {
				taken[u], group[u], queue = true, true, append(queue, linked[u]...)
			}
		}
		groups = append(groups, slices.SortedFunc(maps.Keys(group), func(a, b *unit) int { return cmp.Compare(a.files[0], b.files[0]) }))
	}
	return groups
}
