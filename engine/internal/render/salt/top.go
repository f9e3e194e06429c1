package salt

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const baseEnvironment = "base"

// listing is a name in a top file, or under a pillar's "include".
type listing struct {
	environment, target, how, name string
	order                          int
	// options are those of an include.
	options *yaml.Node
	// when holds for the minions whose Jinja leaves the name in the file.
	when fleet.Hosts
}

func (l listing) same(other listing) bool {
	return l.environment == other.environment && l.target == other.target && l.name == other.name
}

// assignment gives a state or pillar file to some minions.
type assignment struct {
	file  string
	hosts fleet.Hosts
	// environment is that of the top file's section, and target is as it is written there.
	environment, target string
	// listsSeveral says that the target has other minions too.
	listsSeveral bool
	// roots are the folders of the environment.
	roots []string
	// key is where the pillar's values go, if not at the top, and defaults are its Jinja's variables.
	key      string
	defaults *yaml.Node
}

// listings returns the names that a file lists for any minion. It returns false if the file cannot be evaluated.
func (p *project) listings(name string, extract func(*yaml.Node) []listing) (all []listing, ok bool) {
	outcomes := fleet.Outcomes(p.language, template.Whole(name), func(r *eval.Run) []listing {
		m := p.newMinion(name, nil)
		m.loaded = new(r.Unknown("pillar", source.Span{}))
		rendered, ok := m.render(r, name)
		if !ok || !rendered.plain {
			r.Abandon()
		}
		return extract(m.document(r, name, rendered))
	})
	if len(outcomes) == 0 {
		return nil, false
	}
	usual := outcomes[0].Value
	all = slices.Clone(usual)
	for _, outcome := range outcomes[1:] {
		if len(outcome.Condition) == 0 {
			continue
		}
		var when fleet.Hosts
		for _, atom := range outcome.Condition {
			when = append(when, testOf(atom))
		}
		for i, l := range all {
			if slices.ContainsFunc(usual, l.same) && !slices.ContainsFunc(outcome.Value, l.same) {
				all[i].when = append(slices.Clip(l.when), when[len(when)-1].Negated())
			}
		}
		at := 0
		for _, l := range outcome.Value {
			if slices.ContainsFunc(usual, l.same) {
				at = slices.IndexFunc(all, l.same) + 1
			} else {
				l.when = when
				all, at = slices.Insert(all, at, l), at+1
			}
		}
	}
	return all, true
}

// topListings returns the names of a top file, with the targets of each environment in their order.
func topListings(root *yaml.Node) (all []listing) {
	for _, environment := range root.Members() {
		first := len(all)
		for _, target := range environment.Value.Members() {
			l := listing{environment: environment.Key.String(), target: target.Key.String(), how: "compound"}
			items := target.Value.Elements()
			if target.Value.Is(yaml.String) {
				items = []*yaml.Node{target.Value}
			}
			for _, item := range items {
				order, _ := strconv.Atoi(item.Get("order").String())
				l.how, l.order = cmp.Or(item.Get("match").String(), l.how), cmp.Or(order, l.order)
			}
			for _, item := range items {
				if l.name = item.String(); l.name != "" && !item.Is(yaml.Map) {
					all = append(all, l)
				}
			}
		}
		slices.SortStableFunc(all[first:], func(a, b listing) int { return cmp.Compare(a.order, b.order) })
	}
	return all
}

func includeListings(root *yaml.Node) (all []listing) {
	for _, item := range root.Get("include").Elements() {
		for _, entry := range item.Members() {
			all = append(all, listing{name: entry.Key.String(), options: entry.Value})
		}
		if !item.Is(yaml.Map) {
			all = append(all, listing{name: item.String()})
		}
	}
	return all
}

// readTops returns what some top files assign among some files, those of the base environment first.
func (p *project) readTops(tops, files []string) (all []assignment) {
	for _, top := range tops {
		listings, ok := p.listings(top, topListings)
		if !ok {
			return nil
		}
		dir := path.Dir(top)
		for _, l := range listings {
			a := assignment{environment: l.environment, target: l.target, roots: rootsOf(dir, l.environment)}
			switch {
			case source.HasHole(l.environment):
				a.environment = baseEnvironment
			case l.environment != baseEnvironment:
			case slices.ContainsFunc(tops, func(outer string) bool { return outer != top && within(dir, path.Dir(outer)) }):
				// Salt reads no such file as a top file.
				continue
			case len(tops) > 1:
				// Each is that of another master.
				a.environment = path.Base(dir)
			}
			matched := p.match(l.target, l.how)
			for _, hosts := range matched {
				a.hosts, a.listsSeveral = hosts, len(matched) > 1
				all = append(all, p.resolve(a, l, files)...)
			}
		}
	}
	rank := func(a assignment) int {
		if a.environment == baseEnvironment {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b assignment) int { return rank(a) - rank(b) })
	return all
}

// rootsOf returns the folders in which an environment's files may be, by the usual layouts: one of its name
// in or beside the top file's, and then those of the base environment.
func rootsOf(dir, environment string) []string {
	base := []string{dir, path.Join(dir, baseEnvironment), path.Join(dir, "..", baseEnvironment)}
	if environment == baseEnvironment || environment == path.Base(dir) {
		return base
	}
	return append([]string{path.Join(dir, environment), path.Join(dir, "..", environment)}, base...)
}

// resolve returns an assignment for each of some sorted files that a name stands for. If a
// grain is part of the name, as in clusters.{{ grains.cluster }}, each file is for other minions.
func (p *project) resolve(a assignment, l listing, files []string) (found []assignment) {
	hosts, possible := a.hosts.And(l.when...)
	if !possible {
		return nil
	}
	texts := source.Literals(l.name)
	for i, text := range texts {
		texts[i] = strings.ReplaceAll(text, ".", "/")
	}
	stem := strings.Join(texts, "*")
	for _, root := range a.roots {
		candidates := []string{path.Join(root, stem+".sls"), path.Join(root, stem, "init.sls")}
		if !strings.Contains(stem, "*") {
			if at := slices.IndexFunc(candidates, func(name string) bool { return isAmong(name, files) }); at >= 0 {
				a.file, a.hosts = candidates[at], hosts
				return []assignment{a}
			}
			continue
		}
		for _, suffix := range []string{".sls", "/init.sls"} {
			whole := slices.Clone(texts)
			whole[0] = strings.TrimPrefix(root+"/", "./") + whole[0]
			whole[len(whole)-1] += suffix
			pattern := fleet.NewPath(whole, factsIn(l.name))
			for _, name := range files {
				if own, matches := pattern.Match(name); matches && !own.AreExamples() && (suffix != ".sls" || path.Base(name) != "init.sls") {
					if a.hosts, possible = hosts.And(own...); possible {
						a.file = name
						found = append(found, a)
					}
				}
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// factsIn returns the fact that each hole of a name stands for. What is computed from the minion's ID names a minion too.
func factsIn(name string) (facts []string) {
	for {
		start, end := source.FindHole(name)
		if start < 0 {
			return facts
		}
		hole := strings.Trim(source.Display(name[start:end]), "${}")
		switch grain, isGrain := strings.CutPrefix(hole, "grains."); {
		case isGrain:
			facts = append(facts, grainFact(grain))
		case strings.Contains(hole, "grains.id"):
			facts = append(facts, "the changed.hostname")
		case hole == saltenv:
			facts = append(facts, saltenv)
		default:
			facts = append(facts, "the "+hole)
		}
		name = name[end:]
	}
}

// withIncludes puts before each pillar file those that it includes, as its own values win over theirs.
func (p *project) withIncludes(assignments []assignment) (all []assignment) {
	included := map[string][]listing{}
	seen := map[[3]string]bool{}
	var add func(a assignment, depth int)
	add = func(a assignment, depth int) {
		key := [3]string{a.file, a.hosts.Key(), a.environment}
		if seen[key] || depth > eval.MaxDepth || len(seen) > maxAssignments {
			return
		}
		seen[key] = true
		if _, done := included[a.file]; !done {
			included[a.file] = p.includesOf(a.file)
		}
		for _, l := range included[a.file] {
			inner := a
			inner.key = strings.Trim(a.key+":"+l.options.Get("key").String(), ":")
			inner.defaults = l.options.Get("defaults")
			inner.roots, l.name = startOf(l.name, a.file, a.roots)
			for _, found := range p.resolve(inner, l, p.pillars) {
				found.roots = a.roots
				add(found, depth+1)
			}
		}
		all = append(all, a)
	}
	for _, a := range assignments {
		add(a, 0)
	}
	if len(seen) > maxAssignments {
		return nil
	}
	return all
}

// maxAssignments bounds the pairs of a pillar file and its minions. Past it, the top file is not followed.
const maxAssignments = 100_000

func (p *project) includesOf(name string) []listing {
	file, err := p.tree.Read(name)
	if err != nil || !strings.Contains(file.Content, "include") {
		return nil
	}
	if !jinja.HasTags(file.Content) {
		root, _ := template.SoleDocument(file.Text())
		return includeListings(root)
	}
	listings, _ := p.listings(name, includeListings)
	return listings
}

// separate makes the environment a fact of the minions, for each that targets all of them. Such an environment
// can only be meant for the minions that are set to it. The others go by their targets, as base does.
func separate(lists ...[]assignment) {
	exclusive := map[string]bool{}
	for _, a := range slices.Concat(lists...) {
		if a.environment != baseEnvironment && a.target == "*" {
			exclusive[a.environment] = true
		}
	}
	for _, list := range lists {
		for i, a := range list {
			if exclusive[a.environment] {
				list[i].hosts = append(fleet.Hosts{fleet.Is(saltenv, a.environment)}, a.hosts...)
			}
		}
	}
}
