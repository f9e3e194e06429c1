package salt

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
)

// highstate is what a project's top files give its minions.
type highstate struct {
	*project
	// all holds for all its minions.
	all fleet.Hosts
	// data are the pillar's assignments, weakest first. There are none if no top file tells them.
	data    []assignment
	byHosts *fleet.Index
	// stateTargets are the minions that lead to each of the project's states.
	stateTargets [][]stateTarget
	// loose are the pillar files that give values which a component may use, and that no node gets.
	loose    []assignment
	contents memo.Map[string, pillarContent]
}

type stateTarget struct {
	assignment
	// truth is Maybe if a condition lies on the way.
	truth eval.Truth
}

// pillarContent is what a pillar file has to do with the components.
type pillarContent struct{ relevant, statesVersion bool }

func (p *project) readHighstate() *highstate {
	h := &highstate{project: p, data: p.withIncludes(p.readTops(p.pillarTops, p.pillars))}
	states := p.readTops(p.stateTops, p.allStates)
	separate(h.data, states)
	// A project that is the folder of one environment has no minions of another.
	if own := path.Base(p.dir); own != baseEnvironment && len(states) > 0 && !slices.ContainsFunc(states, func(a assignment) bool { return a.environment != own }) {
		h.all = fleet.Hosts{fleet.Is(saltenv, own)}
	}
	hosts := make([]fleet.Hosts, len(h.data))
	for i, a := range h.data {
		hosts[i] = a.hosts
	}
	h.byHosts = fleet.NewIndex(hosts)
	h.followStates(states)
	return h
}

// followStates finds the targets that lead to each state.
func (h *highstate) followStates(assignments []assignment) {
	h.stateTargets = make([][]stateTarget, len(h.states))
	reached := map[[2]string]map[string]eval.Truth{}
	for _, a := range assignments {
		key := [2]string{a.file, a.roots[0]}
		if reached[key] == nil {
			reached[key] = h.included(a)
		}
		for name, truth := range reached[key] {
			if at, matters := slices.BinarySearch(h.states, name); matters {
				h.stateTargets[at] = append(h.stateTargets[at], stateTarget{a, truth})
			}
		}
	}
}

// included returns a state and those that it includes. One that is named by a file with conditions is included perhaps.
func (h *highstate) included(a assignment) map[string]eval.Truth {
	reached := map[string]eval.Truth{a.file: eval.Yes}
	for queue := []string{a.file}; len(queue) > 0; queue = queue[1:] {
		truth := reached[queue[0]]
		if file, err := h.tree.Read(queue[0]); err != nil || !strings.Contains(file.Content, "include") {
			continue
		} else if strings.Contains(file.Content, "endif") {
			truth = eval.Maybe
		}
		for _, name := range h.listed(queue[0], a.roots...) {
			if reached[name] < truth {
				reached[name], queue = truth, append(queue, name)
			}
		}
	}
	return reached
}

// gets tells for each state whether some minions get it. One that no top file leads to may be applied by hand.
func (h *highstate) gets(hosts fleet.Hosts) []eval.Truth {
	truths := make([]eval.Truth, len(h.states))
	for i, targets := range h.stateTargets {
		if len(targets) == 0 {
			truths[i] = eval.Maybe
		}
		for _, target := range targets {
			if truths[i] = max(truths[i], min(target.truth, hosts.Within(target.hosts))); truths[i] == eval.Yes {
				break
			}
		}
	}
	return truths
}

func (h *highstate) content(a assignment) pillarContent {
	return h.contents.Get(a.file+"\n"+a.key, func() (content pillarContent) {
		var version source.Text
		eval.Evaluate(eval.Watching(h.language, &version), func(r *eval.Run) {
			m := h.newMinion(a.file, nil)
			m.loaded = new(eval.NewMap(source.Span{}))
			values := m.assigned(r, a)
			r.Inputs("pillar.", values)
			// A branch that is not taken here may hold any key.
			file, err := h.tree.Read(a.file)
			content.relevant = err != nil || strings.Contains(file.Content, "endif") || values.Missing() ||
				slices.ContainsFunc(values.Map.Entries(), func(e eval.Entry) bool { return h.mentions(e.Key.String()) })
		})
		return pillarContent{content.relevant || version.Len() > 0, version.Len() > 0}
	})
}

// targeted is the minions of a target, with the pillar files that are assigned to just them.
type targeted struct {
	assignment
	pillars []assignment
}

// targets returns the different sets of minions that the top files name.
func (h *highstate) targets() (targets []*targeted) {
	byKey := map[string]*targeted{}
	add := func(a assignment) *targeted {
		key := a.hosts.Key()
		if byKey[key] == nil {
			byKey[key] = &targeted{assignment: a}
			if h.all.Within(a.hosts) == eval.Maybe {
				targets = append(targets, byKey[key])
			}
		}
		return byKey[key]
	}
	for _, a := range h.data {
		t := add(a)
		t.pillars = append(t.pillars, a)
	}
	for _, target := range slices.Concat(h.stateTargets...) {
		add(target.assignment)
	}
	return targets
}

// groups returns the targets that surely get some state, and those that are given values and may get one.
func (h *highstate) groups(wanted bool) (f fleet.Fleet) {
	var clusters, possible []fleet.Group
	assignees := map[string]map[string]bool{}
	for _, a := range h.data {
		if assignees[a.file] == nil {
			assignees[a.file] = map[string]bool{}
		}
		assignees[a.file][a.environment+"\n"+a.target] = true
	}
	for _, t := range h.targets() {
		g := fleet.Group{Name: t.name()}
		g.Hosts, _ = h.all.And(t.hosts...)
		relevant := slices.DeleteFunc(slices.Clone(t.pillars), func(a assignment) bool { return !h.content(a).relevant })
		for _, a := range t.pillars {
			switch {
			case len(assignees[a.file]) > 1:
			case h.content(a).statesVersion:
				g.Files = slices.Insert(g.Files, 0, a.file)
			default:
				g.Files = append(g.Files, a.file)
			}
		}
		g.Cluster = h.clusterName(t, g.Files)
		gets := slices.Max(append(h.gets(g.Hosts), eval.No))
		switch {
		case gets == eval.Maybe && len(relevant) == 0:
			f.Open = f.Open || g.Cluster != ""
		case !wanted || !slices.ContainsFunc(t.hosts, func(test fleet.Test) bool { return fleet.KindOf(test.Fact) != fleet.OfPlatform }):
			possible, h.loose = append(possible, g), append(h.loose, relevant...)
		case gets == eval.No:
			h.loose = append(h.loose, relevant...)
		case g.Cluster != "":
			clusters = append(clusters, g)
		default:
			f.Groups = append(f.Groups, g)
		}
	}
	for _, name := range h.pillars {
		if a := (assignment{file: name}); len(h.data) > 0 && assignees[name] == nil && h.content(a).relevant {
			h.loose = append(h.loose, a)
		}
	}
	// A cluster goes before its parts.
	narrowness := func(g fleet.Group) (n int) {
		for _, test := range g.Hosts {
			if n++; test.Fact == fleet.HostName {
				n += len(test.Pattern.String())
			}
		}
		return n
	}
	slices.SortStableFunc(clusters, func(a, b fleet.Group) int { return narrowness(a) - narrowness(b) })
	f.All, f.Groups, f.Possible = h.all, append(clusters, f.Groups...), func() []fleet.Group { return possible }
	return f
}

// name is what a finding calls the minions.
func (t *targeted) name() string {
	var facts []string
	for _, test := range t.hosts {
		switch {
		case test.GivesValue() && fleet.KindOf(test.Fact) == fleet.OfHost:
			return test.Pattern.String()
		case test.GivesValue() && test.Fact != saltenv:
			facts = append(facts, test.Fact+":"+test.Pattern.String())
		}
	}
	if t.target == "*" {
		return cmp.Or(strings.Join(facts, " and "), "the minions of "+t.file)
	}
	return source.Display(t.target)
}

// isOneMinion reports whether the target names a minion, other than in a list of several.
func (t *targeted) isOneMinion() bool {
	return !t.listsSeveral && slices.ContainsFunc(t.hosts, func(test fleet.Test) bool { return test.GivesValue() && fleet.KindOf(test.Fact) == fleet.OfHost })
}

// clusterName returns the name of a target that is a cluster, or "". An environment is one, and so are
// the minions of a grain such as cluster, and several minions whose own pillar states a version.
func (h *highstate) clusterName(t *targeted, own []string) string {
	var values []string
	for _, test := range t.hosts {
		if test.GivesValue() && fleet.KindOf(test.Fact).NamesCluster() && h.all.Within(fleet.Hosts{test}) != eval.Yes {
			values = append(values, test.Pattern.String())
		}
	}
	switch {
	case len(values) > 0:
		return strings.Join(slices.Compact(values), "/")
	case t.environment != baseEnvironment:
		return t.environment
	case len(own) == 0 || t.isOneMinion():
		return ""
	}
	words := strings.Split(strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(own[0], t.roots[0]+"/"), ".sls"), "/init"), "/")
	isFolder := func(word string) bool { return fleet.KindOf(strings.TrimSuffix(word, "s")).NamesCluster() }
	if at := slices.IndexFunc(words[:len(words)-1], isFolder); at >= 0 {
		return words[at+1]
	}
	if !slices.ContainsFunc(t.pillars, func(a assignment) bool { return a.file == own[0] && h.content(a).statesVersion }) {
		return ""
	}
	// The file may be prod/kubernetes.sls or kubernetes/prod.sls.
	isProduct := func(word string) bool { return strings.Contains(word, "kube") || word == "k8s" }
	return words[max(0, slices.IndexFunc(words, func(word string) bool { return !isProduct(word) }))]
}

// view is the highstate as some minions see it.
type view struct {
	*highstate
	hosts fleet.Hosts
	// grains are those that they are known to have. Their IDs are left unknown, so that minions with equal values are evaluated once.
	grains fleet.Hosts
	// assigned are their pillar files, weakest first.
	assigned []assignment
	// optional are the files that each apply in a variant of their own.
	optional []assignment
}

func (h *highstate) viewOf(hosts fleet.Hosts) *view {
	v := &view{highstate: h, hosts: hosts, optional: h.loose}
	v.grains = slices.DeleteFunc(hosts.Values(), func(t fleet.Test) bool { return strings.Contains(t.Fact, " ") || t.Fact == saltenv })
	seen := map[[2]string]bool{}
	for _, i := range h.byHosts.Around(hosts) {
		// A file that is listed twice is merged once.
		if a := h.data[i]; !seen[[2]string{a.file, a.key}] {
			seen[[2]string{a.file, a.key}], v.assigned = true, append(v.assigned, a)
		}
	}
	return v
}

// key is equal for minions that get the same.
func (v *view) key(gets []eval.Truth) string {
	parts := []string{v.hosts.Values().Key(), fmt.Sprintf("%d", gets)}
	for _, a := range v.assigned {
		parts = append(parts, a.file, a.key)
	}
	return strings.Join(parts, "\n")
}
