package puppet

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// hierarchy is the Hiera data of an environment or a module.
type hierarchy struct {
	dir string
	// reach is the folder whose modules it serves: the nearest that holds both it and its data.
	reach string
	// files are in order of precedence.
	files    []dataFile
	mentions *mentions[dataFile]
	parsed   template.Parsed[*yaml.Node]
	// fault says why its hiera.yaml cannot be read.
	fault *source.Error
}

// data returns a file's data, or why it is not checked.
func (h *hierarchy) data(tree template.Tree, file dataFile) (*yaml.Node, *source.Error) {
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
	path string
	// common says that the file applies to every host.
	common bool
	// listed says that Hiera is known to read the file.
	listed bool
}

// findHierarchies reads each hiera.yaml of version 5. Without one, it goes by the customary folders.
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
	customary := map[string][]dataFile{}
	for _, name := range s.tree.Paths() {
		if dir, file, ok := s.customary(name); ok && byDir[dir] == nil && !s.owned[name] {
			customary[dir] = append(customary[dir], file)
		}
	}
	for dir, files := range customary {
		common := slices.DeleteFunc(slices.Clone(files), func(f dataFile) bool { return !f.common })
		byDir[dir] = &hierarchy{dir: dir, files: append(slices.DeleteFunc(files, func(f dataFile) bool { return f.common }), common...)}
		s.claim(byDir[dir].files)
	}
	for dir, fault := range faults {
		if fault != nil {
			byDir[dir] = cmp.Or(byDir[dir], &hierarchy{dir: dir})
			byDir[dir].fault, s.owned[fault.Span.File.Path] = fault, true
		}
	}
	for _, h := range byDir {
		h.reach = h.dir
		for _, file := range h.files {
			for h.reach != "." && !strings.HasPrefix(file.path, h.reach+"/") {
				h.reach = path.Dir(h.reach)
			}
		}
		h.mentions = newMentions(h.files, func(file dataFile) []*source.File { return s.readable(file.path) })
	}
	// The data of an environment wins over that of the modules within it.
	s.hiera = slices.SortedFunc(maps.Values(byDir), func(a, b *hierarchy) int {
		return cmp.Or(len(a.dir)-len(b.dir), strings.Compare(a.dir, b.dir))
	})
}

func (s *site) claim(files []dataFile) {
	for _, file := range files {
		s.owned[file.path] = true
	}
}

func (s *site) customary(name string) (dir string, file dataFile, ok bool) {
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
	_, below, _ := strings.Cut(strings.TrimPrefix(name, dir+"/"), "/")
	first, _, _ := strings.Cut(strings.TrimSuffix(below, path.Ext(below)), "/")
	return dir, dataFile{name, slices.Contains([]string{"common", "default", "defaults", "global"}, first), listed}, ok
}

// wildcard matches what a level's path does not spell out.
var wildcard = regexp.MustCompile(`%\{[^}]*\}|\*\*/|\*`)

func (s *site) configured(config string) *hierarchy {
	h := &hierarchy{dir: path.Dir(config)}
	var root *yaml.Node
	root, h.fault = h.parsed.Get(s.tree, config, template.FirstDocument)
	listed := map[string]bool{}
	for _, level := range root.Get("hierarchy").Elements() {
		folder := path.Join(h.dir, cmp.Or(level.Get("datadir").String(), root.Get("defaults", "datadir").String(), "data"))
		for _, written := range slices.Concat([]*yaml.Node{level.Get("path"), level.Get("glob")}, level.Get("paths").Elements(), level.Get("globs").Elements()) {
			if written == nil {
				continue
			}
			whole := path.Join(folder, written.String())
			pattern := wildcard.ReplaceAllLiteralString(whole, source.Hole("any", source.Span{}).String())
			for _, name := range template.Below(s.tree, path.Dir(source.Literals(pattern)[0])) {
				if !listed[name] && source.CouldEqual(pattern, name) {
					listed[name], h.files = true, append(h.files, dataFile{name, !strings.Contains(whole, "%{"), true})
				}
			}
		}
	}
	return h
}
