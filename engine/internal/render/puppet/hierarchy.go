package puppet

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// hierarchy is the Hiera data of an environment or a module.
type hierarchy struct {
	dir string
	// reach is the folder whose modules it serves: the nearest that holds both it and its data.
	reach string
	// files are in order of precedence.
	files []*dataFile
	// environment holds for all its hosts, if its folder is one of several environments.
	environment fleet.Hosts
	byHosts     *fleet.Index
	mentions    *mentions[*dataFile]
	versions    func() []versionKey
	parsed      template.Parsed[*yaml.Node]
	// fault says why its hiera.yaml cannot be read.
	fault *source.Error
}

// data returns a file's data, or why it is not checked.
func (h *hierarchy) data(tree template.Tree, file *dataFile) (*yaml.Node, *source.Error) {
	root, fault := h.parsed.Get(tree, file.path, template.FirstDocument)
	if fault == nil {
		return root, nil
	}
	reason := template.Unreadable("data", "YAML", fault)
	if content, err := tree.Read(file.path); err == nil && source.IsSealed(content.Content) {
		return nil, nil
	}
	if !file.listed || !isYAML(file.path) {
		reason = template.Doubtful(reason)
	}
	return nil, &reason
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".eyaml"}, path.Ext(name))
}

type dataFile struct {
	path      string
	hierarchy *hierarchy
	// rank is its place among the hierarchy's files.
	rank int
	// hosts are those that it applies to.
	hosts fleet.Hosts
	// common says that these are all the hierarchy's, and placed that a level's path tells their facts.
	common, placed bool
	// example says that its name is that of no real hosts.
	example bool
	// listed says that Hiera is known to read the file.
	listed bool
}

// findHierarchies reads each hiera.yaml. Without one, it goes by the customary folders.
func (s *site) findHierarchies() {
	byDir, faults := map[string]*hierarchy{}, map[string]*source.Error{}
	for _, name := range s.tree.Paths() {
		if path.Base(name) != "hiera.yaml" {
			continue
		}
		h := s.configured(name)
		if faults[h.dir] = h.fault; len(h.files) > 0 {
			byDir[h.dir] = h
			s.claim(h.files)
		}
	}
	customary := map[string][]*dataFile{}
	for _, name := range s.tree.Paths() {
		if dir, file, ok := s.customary(name); ok && byDir[dir] == nil && !s.owned[name] {
			customary[dir] = append(customary[dir], file)
		}
	}
	for dir, files := range customary {
		common := slices.DeleteFunc(slices.Clone(files), func(f *dataFile) bool { return !f.common })
		byDir[dir] = &hierarchy{dir: dir, files: append(slices.DeleteFunc(files, func(f *dataFile) bool { return f.common }), common...)}
		s.claim(byDir[dir].files)
	}
	for dir, fault := range faults {
		if fault != nil {
			byDir[dir] = cmp.Or(byDir[dir], &hierarchy{dir: dir})
			byDir[dir].fault, s.owned[fault.Span.File.Path] = fault, true
		}
	}
	for _, h := range byDir {
		s.index(h)
	}
	// The data of an environment wins over that of the modules within it.
	s.hiera = slices.SortedFunc(maps.Values(byDir), func(a, b *hierarchy) int {
		return cmp.Or(len(a.dir)-len(b.dir), strings.Compare(a.dir, b.dir))
	})
}

func (s *site) claim(files []*dataFile) {
	for _, file := range files {
		s.owned[file.path] = true
	}
}

func (s *site) customary(name string) (dir string, file *dataFile, ok bool) {
	if !isYAML(name) {
		return "", file, false
	}
	dir, ok = above(name, "hieradata")
	// Without a hierarchy, only this folder is surely read, and in it only the usual suffix.
	listed := ok && path.Ext(name) != ".yml"
	if !ok {
		dir, ok = above(name, "data", "hiera")
		ok = ok && (s.has(path.Join(dir, "hiera.yaml")) || s.has(path.Join(dir, "manifests/init.pp")) || s.has(path.Join(dir, "manifests/site.pp")))
	}
	if !ok {
		return "", nil, false
	}
	_, below, _ := strings.Cut(strings.TrimPrefix(name, dir+"/"), "/")
	first, _, _ := strings.Cut(strings.TrimSuffix(below, path.Ext(below)), "/")
	if slices.Contains([]string{"common", "default", "defaults", "global"}, first) {
		return dir, &dataFile{path: name, common: true, listed: listed}, ok
	}
	return dir, unplaced(name, listed), ok
}

func (s *site) configured(config string) *hierarchy {
	h := &hierarchy{dir: path.Dir(config)}
	var root *yaml.Node
	root, h.fault = h.parsed.Get(s.tree, config, template.FirstDocument)
	h.files = filesOf(s.tree, levelsOf(h.dir, root))
	if hasOwnBackend(root) {
		for i, file := range h.files {
			if !file.common {
				h.files[i] = unplaced(file.path, true)
			}
		}
	}
	return h
}

// index makes a hierarchy ready for lookups, once it has its files.
func (s *site) index(h *hierarchy) {
	h.reach = h.dir
	if path.Base(path.Dir(h.dir)) == "environments" {
		h.environment = fleet.Hosts{fleet.Is(environment, path.Base(h.dir))}
	}
	hosts := make([]fleet.Hosts, len(h.files))
	for i, file := range h.files {
		for h.reach != "." && !strings.HasPrefix(file.path, h.reach+"/") {
			h.reach = path.Dir(h.reach)
		}
		// No hosts pass the tests of a file for another environment.
		file.hosts = slices.Concat(h.environment, file.hosts)
		file.hierarchy, file.rank, hosts[i] = h, i, file.hosts
	}
	h.byHosts = fleet.NewIndex(hosts)
	h.mentions = newMentions(h.files, func(file *dataFile) []*source.File { return s.readable(file.path) })
	h.versions = sync.OnceValue(func() []versionKey { return s.findVersions(h) })
}
