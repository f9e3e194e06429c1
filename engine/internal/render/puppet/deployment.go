package puppet

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// workload is what a project evaluates on each node.
type workload struct {
	module      *module
	hierarchies []*hierarchy
	// keys returns the Hiera keys that bear on the jobs, and deciders the definitions that do.
	keys     func() []string
	deciders func() []*definition
	jobs     func(*view) []fleet.Job
	// version returns the one that the code is given, or empty text.
	version   func(*view) source.Text
	rest      func(*view, catalog.Minor) template.Rendering
	unchecked func() []source.Error
	// allFilesApply says that any file with one of the keys is taken to have hosts, though no level names them.
	allFilesApply bool
}

func (w workload) clusters() []template.Cluster {
	return fleet.Clusters(func(withGroups bool) fleet.Fleet { return newDeployment(w).fleet(withGroups) })
}

// deployment is a workload with the hosts that Hiera's levels and the node definitions name.
type deployment struct {
	workload
	// hasLevels says that some level names hosts. Otherwise the node definitions are not looked at.
	hasLevels bool
	mains     func() []*mainManifest
	fullNames func() map[string]string
	// grouped are the files that some group is evaluated with.
	grouped   map[*dataFile]bool
	ungrouped memo.Map[hierarchyKey, []*dataFile]
}

func newDeployment(w workload) *deployment {
	d := &deployment{workload: w, grouped: map[*dataFile]bool{}}
	d.mains, d.fullNames = sync.OnceValue(d.findMains), sync.OnceValue(d.findFullNames)
	return d
}

// namesHosts reports whether a file shows that some hosts exist. One for an operating system does not.
func (file *dataFile) namesHosts() bool {
	return (file.placed || file.common) && slices.ContainsFunc(file.hosts, func(t fleet.Test) bool { return fleet.KindOf(t.Fact) != fleet.OfPlatform })
}

func (d *deployment) fleet(withGroups bool) fleet.Fleet {
	var f fleet.Fleet
	var files []*dataFile
	for _, h := range d.hierarchies {
		if d.module.sees(h, d.module) {
			files = append(files, h.files...)
			if h.environment != nil && d.module.liesIn(h.dir) {
				f.All = h.environment
			}
		}
	}
	files = slices.DeleteFunc(files, func(file *dataFile) bool { return file.example || f.All.Within(file.hosts) != eval.Maybe })
	relevant := sync.OnceValue(d.relevantFiles)
	if d.hasLevels = withGroups && slices.ContainsFunc(files, (*dataFile).namesHosts); d.hasLevels || withGroups && d.allFilesApply {
		f.Groups, f.Open = d.groups(f.All, files, relevant())
	}
	f.Possible = sync.OnceValue(func() (groups []fleet.Group) {
		for _, file := range files {
			if (!withGroups || !file.namesHosts()) && !d.grouped[file] && relevant()[file] {
				groups = append(groups, fleet.Group{Hosts: file.hosts, Files: []string{file.path}})
			}
		}
		return groups
	})
	// What is on no node may get any file.
	anywhere := newDeployment(d.workload).viewOf(f.All, nil)
	f.Rest = func(target catalog.Minor) template.Rendering { return d.rest(anywhere, target) }
	f.Unchecked = func(catalog.Minor) []source.Error { return d.unchecked() }
	f.Profile = func(hosts fleet.Hosts) fleet.Profile {
		v := d.viewOf(hosts, d.classify(hosts))
		jobs := d.jobs(v)
		return fleet.Profile{Key: v.key(jobs), Jobs: jobs, Version: func() (source.Text, bool) {
			if version := d.version(v); version.Len() > 0 {
				return version, d.module.isDefault(version)
			}
			return v.storedVersion(), false
		}}
	}
	return f
}

// candidate is a group that may get the module.
type candidate struct {
	fleet.Group
	// own are the tests that name it, without what follows from them.
	own   fleet.Hosts
	files []*dataFile
}

// candidates returns the hosts of some files and of the node definitions, each once.
func (d *deployment) candidates(all fleet.Hosts, files []*dataFile) (candidates []*candidate) {
	byKey := map[string]*candidate{}
	add := func(own fleet.Hosts, name string) *candidate {
		hosts, possible := all.And(own...)
		if possible {
			hosts, possible = d.settle(hosts)
		}
		key := hosts.Key()
		if !possible {
			return &candidate{}
		}
		if byKey[key] == nil {
			byKey[key] = &candidate{Group: fleet.Group{Hosts: hosts, Name: name}, own: own}
			candidates = append(candidates, byKey[key])
		}
		return byKey[key]
	}
	for _, main := range d.mainManifests(all) {
		for _, named := range main.named {
			add(named.Hosts, named.Name)
		}
	}
	for _, file := range files {
		if file.namesHosts() || d.allFilesApply {
			c := add(file.hosts, file.hostsName())
			c.files, c.Files = append(c.files, file), append(c.Files, file.path)
		}
	}
	return candidates
}

// hostsName is what a finding calls a file's hosts: their name, or else their facts, as in "role worker".
func (file *dataFile) hostsName() string {
	var facts []string
	for _, t := range file.hosts {
		switch {
		case strings.Contains(t.Fact, " "):
			return "the hosts of " + file.path
		case fleet.KindOf(t.Fact) == fleet.OfHost:
			return t.Pattern.String()
		case fleet.KindOf(t.Fact) != fleet.OfCluster || len(file.hosts) == 1:
			facts = append(facts, strings.TrimPrefix(path.Ext("."+t.Fact), ".")+" "+t.Pattern.String())
		}
	}
	return strings.Join(facts, " with ")
}

// groups returns the hosts that surely get some job, and those that are given values and may get one.
// open says that a cluster has files, but is neither.
func (d *deployment) groups(all fleet.Hosts, files []*dataFile, relevant map[*dataFile]bool) (groups []fleet.Group, open bool) {
	var kept, idle []*candidate
	for _, c := range d.candidates(all, files) {
		gets := eval.No
		for _, job := range d.jobs(&view{deployment: d, classes: d.classify(c.Hosts)}) {
			gets = max(gets, job.Gets)
		}
		if gets == eval.Yes || gets == eval.Maybe && slices.ContainsFunc(c.files, func(file *dataFile) bool { return relevant[file] }) {
			kept = append(kept, c)
		} else if gets == eval.Maybe {
			idle = append(idle, c)
		}
	}
	fact := d.clusterFact(all, kept)
	isCluster := func(c *candidate) bool {
		_, has := c.own.Value(fact)
		return has && !slices.ContainsFunc(c.own, func(t fleet.Test) bool { return !fleet.KindOf(t.Fact).NamesCluster() })
	}
	var clusters, implied []fleet.Group
	for _, c := range kept {
		for _, file := range c.files {
			d.grouped[file] = true
		}
		name, has := c.Hosts.Value(fact)
		if isCluster(c) {
			c.Cluster = clusterName(c.own, all)
			clusters = append(clusters, c.Group)
			continue
		}
		if groups = append(groups, c.Group); has && !slices.ContainsFunc(implied, func(g fleet.Group) bool { return g.Cluster == name }) {
			hosts, _ := all.And(fleet.Is(fact, name))
			implied = append(implied, fleet.Group{Hosts: hosts, Cluster: name, Implied: true})
		}
	}
	// A cluster goes before its parts.
	slices.SortStableFunc(clusters, func(a, b fleet.Group) int { return len(a.Hosts) - len(b.Hosts) })
	return slices.Concat(clusters, implied, groups), slices.ContainsFunc(idle, isCluster)
}

// clusterName joins the values that tell a cluster from the others.
func clusterName(own, all fleet.Hosts) string {
	var values []string
	for _, t := range own {
		if _, common := all.Value(t.Fact); !common && !slices.Contains(values, t.Pattern.String()) {
			values = append(values, t.Pattern.String())
		}
	}
	return strings.Join(values, "/")
}

// clusterFact returns the fact whose values are the clusters, or "". One whose files state versions goes first.
func (d *deployment) clusterFact(all fleet.Hosts, candidates []*candidate) string {
	versioned := map[string]bool{}
	for _, h := range d.hierarchies {
		for _, stored := range h.versions() {
			if hosts := stored.file.hosts; len(hosts) > 0 {
				versioned[hosts[len(hosts)-1].Fact] = true
			}
		}
	}
	var facts []string
	for _, c := range candidates {
		for _, t := range c.Hosts {
			if _, common := all.Value(t.Fact); !common && t.GivesValue() && fleet.KindOf(t.Fact).NamesCluster() {
				facts = append(facts, t.Fact)
			}
		}
	}
	rank := func(fact string) int {
		if versioned[fact] {
			return 0
		}
		return 1
	}
	if len(facts) == 0 {
		return ""
	}
	return slices.MinFunc(facts, func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(fleet.KindOf(a), fleet.KindOf(b))) })
}
