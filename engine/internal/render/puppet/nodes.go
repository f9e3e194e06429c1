package puppet

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/paths"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
)

// mainManifest is the code that an environment runs for every host, such as site.pp.
type mainManifest struct {
	// deployment has no groups, so that its lookups see each file that may apply.
	*deployment
	// environment holds for all its hosts.
	environment fleet.Hosts
	// top is the code outside any definition, and blocks are the node definitions.
	top, blocks []*definition
	byName      map[string]*definition
	// named are the hosts of the node definitions.
	named []fleet.Group
	// variables are those of Hiera's levels that it sets.
	variables []string
	// settled returns the hosts of each node definition, with the variables that it gives them.
	settled func() []fleet.Hosts

	// classified is by the hosts, runs by those and their node definition, and shared by the node definitions alone.
	classified, runs, shared memo.Map[string, *classification]
}

// readMain reads the module's manifests as an environment's.
func (m *module) readMain() *mainManifest {
	main := &mainManifest{deployment: newDeployment(workload{module: m, hierarchies: m.hiera}), byName: map[string]*definition{}}
	facts := map[string]bool{}
	for _, h := range m.hiera {
		if h.dir == m.dir {
			main.environment = h.environment
		}
		for _, file := range h.files {
			for _, t := range file.hosts {
				facts[t.Fact] = true
			}
		}
	}
	for _, d := range m.code().all {
		if d.kind != nodeKind || len(d.statements) == 0 && d.name == "" {
			continue
		}
		for name := range d.assigners {
			if facts[name] {
				main.variables = append(main.variables, name)
			}
		}
		if d.name == "" {
			main.top = append(main.top, d)
		} else {
			main.addBlock(d)
		}
	}
	main.variables = slices.Compact(slices.Sorted(slices.Values(main.variables)))
	main.settled = sync.OnceValue(func() (settled []fleet.Hosts) {
		for _, d := range main.blocks {
			settled = append(settled, main.withVariables(main.environment, d))
		}
		return settled
	})
	return main
}

func (main *mainManifest) addBlock(d *definition) {
	main.blocks, main.byName[d.name] = append(main.blocks, d), d
	add := func(name string, tests ...fleet.Test) {
		main.named = append(main.named, fleet.Group{Name: name, Hosts: slices.Concat(main.environment, tests, fleet.Hosts{fleet.Is(nodeBlock, d.name)})})
	}
	for _, pattern := range d.hosts {
		if name := pattern.String(); pattern.IsLiteral() {
			main.byName[name] = d
			add(name, fleet.Is(fleet.HostName, name))
		} else {
			add("/"+name+"/", fleet.Test{Fact: fleet.HostName, Pattern: pattern})
		}
	}
	if d.isDefault {
		add("node default")
	}
}

// mainManifests returns those that some hosts may run: the ones beside their Hiera data, or else the nearest site.pp.
func (d *deployment) mainManifests(hosts fleet.Hosts) (mains []*mainManifest) {
	if !d.hasLevels {
		return nil
	}
	for _, main := range d.mains() {
		if hosts.Within(main.environment) != eval.No {
			mains = append(mains, main)
		}
	}
	return mains
}

func (d *deployment) findMains() (mains []*mainManifest) {
	var nearest []*module
	best := -1
	for _, m := range d.module.modules {
		beside := slices.ContainsFunc(d.hierarchies, func(h *hierarchy) bool { return h.dir == m.dir && d.module.sees(h, d.module) })
		if beside && len(m.main().top)+len(m.main().blocks) > 0 {
			mains = append(mains, m.main())
		}
		if shared := paths.SharedStart(d.module.dir, m.dir); shared >= best && slices.ContainsFunc(m.manifests, func(name string) bool { return path.Base(name) == "site.pp" }) {
			if shared > best {
				nearest, best = nil, shared
			}
			nearest = append(nearest, m)
		}
	}
	if len(mains) == 0 && len(nearest) == 1 && len(nearest[0].main().top)+len(nearest[0].main().blocks) > 0 {
		return []*mainManifest{nearest[0].main()}
	}
	return mains
}

// settle adds to some hosts what follows from their facts: the parts of their name, their node definition, and the
// variables that the main manifest gives them. It returns false if there can be no such hosts.
func (d *deployment) settle(hosts fleet.Hosts) (settled fleet.Hosts, ok bool) {
	if short, known := hosts.Value(shortName); known && d.fullNames()[short] != "" {
		if hosts, ok = hosts.And(fleet.Is(fleet.HostName, d.fullNames()[short])); !ok {
			return nil, false
		}
	}
	name, named := hosts.Value(fleet.HostName)
	if named {
		short, rest, qualified := strings.Cut(name, ".")
		parts := fleet.Hosts{fleet.Is(shortName, short)}
		if qualified {
			parts = append(parts, fleet.Is(domain, rest))
		}
		if hosts, ok = hosts.And(parts...); !ok {
			return nil, false
		}
	}
	mains := d.mainManifests(hosts)
	if len(mains) != 1 {
		return hosts, true
	}
	blocks := mains[0].blocksOf(hosts)
	switch {
	case len(mains[0].blocks) == 0:
		return mains[0].withVariables(hosts, nil), true
	case len(blocks) != 1:
		return hosts, true
	case named:
		hosts, _ = hosts.And(fleet.Is(nodeBlock, blocks[0].name))
	}
	return mains[0].withVariables(hosts, blocks[0]), true
}

// findFullNames returns the hosts that the tree names, by the first labels of their names. One that two share gives "".
func (d *deployment) findFullNames() map[string]string {
	names := map[string]string{}
	add := func(hosts fleet.Hosts) {
		name, named := hosts.Value(fleet.HostName)
		short, _, _ := strings.Cut(name, ".")
		if other, taken := names[short]; taken && other != name {
			name = ""
		}
		if named {
			names[short] = name
		}
	}
	for _, main := range d.mainManifests(nil) {
		for _, named := range main.named {
			add(named.Hosts)
		}
	}
	for _, h := range d.hierarchies {
		for _, file := range h.files {
			add(file.hosts)
		}
	}
	return names
}

// blocksOf returns the node definitions that some hosts may match. A name goes before an expression, and that before the default.
func (main *mainManifest) blocksOf(hosts fleet.Hosts) (blocks []*definition) {
	if name, known := hosts.Value(nodeBlock); known && main.byName[name] != nil {
		return []*definition{main.byName[name]}
	}
	name, named := hosts.Value(fleet.HostName)
	// Unless it checks names strictly, Puppet also tries a name without its last labels.
	for name = strings.ToLower(name); name != ""; name = name[:max(0, strings.LastIndex(name, "."))] {
		if main.byName[name] != nil {
			return []*definition{main.byName[name]}
		}
	}
	var fallback []*definition
	for i, d := range main.blocks {
		matches := eval.No
		for _, pattern := range d.hosts {
			matches = max(matches, hosts.Within(fleet.Hosts{{Fact: fleet.HostName, Pattern: pattern}}))
		}
		switch {
		case named && matches == eval.Yes:
			return append(blocks, d)
		case matches == eval.No && !d.isDefault, hosts.Within(main.settled()[i]) == eval.No:
		case matches == eval.No:
			fallback = append(fallback, d)
		default:
			blocks = append(blocks, d)
		}
	}
	return append(blocks, fallback...)
}

// withVariables adds the variables of Hiera's levels that the code surely gives some hosts. One may come from the data of another.
func (main *mainManifest) withVariables(hosts fleet.Hosts, block *definition) fleet.Hosts {
	for range main.variables {
		more, ok := hosts.And(main.run(hosts, block).variables...)
		if !ok || len(more) == len(hosts) {
			break
		}
		hosts = more
	}
	return hosts
}
