package puppet

import (
	"cmp"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// The facts that kubevet works out itself.
const (
	shortName   = "hostname"
	domain      = "domain"
	environment = "environment"
	// nodeBlock is the node definition that a host matches. Like every made-up fact, it has a blank in its name.
	nodeBlock = "the node definition"
)

// spellings are the other names of some facts.
var spellings = map[string][]string{
	fleet.HostName: {"trusted.certname", "clientcert", "certname", "fqdn", "networking.fqdn"},
	shortName:      {"trusted.hostname", "networking.hostname"},
	domain:         {"trusted.domain", "networking.domain"},
	environment:    {"server_facts.environment"},
}

// factName returns one name for the ways to spell a variable in a level, such as ::role and facts.role.
func factName(variable string) string {
	name := strings.TrimPrefix(strings.TrimSpace(variable), "::")
	if name != "facts."+environment {
		name = strings.TrimPrefix(name, "facts.")
	}
	for fact, others := range spellings {
		if slices.Contains(others, name) {
			return fact
		}
	}
	return name
}

// level is one path of a hierarchy.
type level struct {
	// texts lie around the facts.
	texts, facts []string
	// item is the fact that stands for each item of a list, in a mapped path.
	item string
}

var interpolation = regexp.MustCompile(`%\{([^}]*)\}`)

func newLevel(written string) level {
	l := level{texts: interpolation.Split(written, -1)}
	for _, match := range interpolation.FindAllStringSubmatch(written, -1) {
		l.facts = append(l.facts, factName(match[1]))
	}
	return l
}

// levelsOf returns the levels of a hiera.yaml, strongest first.
func levelsOf(dir string, root *yaml.Node) (levels []level) {
	// Version 3 names its folder by the path on the server.
	for _, written := range root.Get(":hierarchy").Elements() {
		levels = append(levels, newLevel(path.Join(dir, path.Base(cmp.Or(root.Get(":yaml", ":datadir").String(), "hieradata")), written.String()+".yaml")))
	}
	for _, entry := range root.Get("hierarchy").Elements() {
		folder := path.Join(dir, cmp.Or(entry.Get("datadir").String(), root.Get("defaults", "datadir").String(), "data"))
		for _, written := range slices.Concat([]*yaml.Node{entry.Get("path"), entry.Get("glob")}, entry.Get("paths").Elements(), entry.Get("globs").Elements()) {
			if written != nil {
				levels = append(levels, newLevel(path.Join(folder, written.String())))
			}
		}
		if mapped := entry.Get("mapped_paths").Elements(); len(mapped) == 3 {
			l := newLevel(path.Join(folder, mapped[2].String()))
			l.item = mapped[1].String()
			levels = append(levels, l)
		}
	}
	return levels
}

// hasOwnBackend reports whether a hiera.yaml has a function of the site's own find data in the tree. What hosts get is then not known.
func hasOwnBackend(root *yaml.Node) bool {
	backend := func(entry *yaml.Node) string {
		return cmp.Or(entry.Get("data_hash"), entry.Get("lookup_key"), entry.Get("data_dig"), entry.Get("hiera3_backend")).String()
	}
	return slices.ContainsFunc(root.Get("hierarchy").Elements(), func(entry *yaml.Node) bool {
		name := cmp.Or(backend(entry), backend(root.Get("defaults")), "yaml_data")
		hasFiles := cmp.Or(entry.Get("path"), entry.Get("paths"), entry.Get("glob"), entry.Get("globs")) != nil
		return hasFiles && !slices.Contains([]string{"yaml_data", "json_data", "eyaml_lookup_key", "sops_lookup_key", "yaml", "eyaml"}, name)
	})
}

// find returns the level's files, and those that it gives only if a fact holds a slash, or if two facts are cut apart in some way.
func (l level) find(tree template.Tree) (sure []*dataFile, unsure []string) {
	anything := source.Hole("any", source.Span{}).String()
	loose := strings.NewReplacer("**/", anything, "*", anything).Replace(strings.Join(l.texts, anything))
	exact := fleet.NewPath(l.texts, l.facts)
	for _, name := range template.Below(tree, path.Dir(source.Literals(loose)[0])) {
		if !source.CouldEqual(loose, name) {
			continue
		}
		hosts, ok := exact.Match(name)
		for i := range hosts {
			hosts[i].List = hosts[i].Fact == l.item
		}
		if ok {
			sure = append(sure, &dataFile{path: name, hosts: hosts, common: len(l.facts) == 0, listed: true, placed: true, example: hosts.AreExamples()})
		} else if len(l.facts) > 0 {
			unsure = append(unsure, name)
		}
	}
	return sure, unsure
}

// unplaced returns a file of which the tree does not tell the hosts. They get no other file of its folder.
func unplaced(name string, listed bool) *dataFile {
	return &dataFile{path: name, hosts: fleet.Hosts{fleet.Is("the file of "+path.Dir(name)+"/", name)}, listed: listed}
}

// filesOf returns the files of some levels in order of precedence. A file that fits several belongs to the one that
// spells out the most of its name. If two with different facts spell out as much, it could be for either.
func filesOf(tree template.Tree, levels []level) (files []*dataFile) {
	type claim struct {
		file *dataFile
		fit  int
	}
	best := map[string]claim{}
	for _, l := range levels {
		found, unsure := l.find(tree)
		for _, name := range unsure {
			found = append(found, unplaced(name, true))
		}
		for _, file := range found {
			fit := 0
			if file.common {
				fit = math.MaxInt
			} else if file.placed {
				fit = len(strings.Join(l.texts, ""))
			}
			switch other, taken := best[file.path]; {
			case !taken || fit > other.fit:
				best[file.path], files = claim{file, fit}, append(files, file)
			case fit == other.fit && file.hosts.Key() != other.file.hosts.Key():
				*other.file = *unplaced(file.path, true)
			}
		}
	}
	return slices.DeleteFunc(files, func(file *dataFile) bool { return best[file.path].file != file })
}
