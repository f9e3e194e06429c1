package salt

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// saltenv is the fact that holds a minion's environment.
const saltenv = "saltenv"

// minions are those in any of some sets.
type minions []fleet.Hosts

var everyMinion = minions{nil}

// maxSets bounds what "and" makes of two targets. Past it, it is not known whom they match.
const maxSets = 1000

func (m minions) and(others minions) (both minions, ok bool) {
	if len(m) > 1 && len(others) > 1 && len(m)*len(others) > maxSets {
		return nil, false
	}
	for _, a := range m {
		for _, b := range others {
			if hosts, possible := a.And(b...); possible {
				both = append(both, hosts)
			}
		}
	}
	return both, true
}

func (m minions) not() (rest minions, ok bool) {
	rest = everyMinion
	for _, hosts := range m {
		var outside minions
		for _, test := range hosts {
			outside = append(outside, fleet.Hosts{test.Negated()})
		}
		if rest, ok = rest.and(outside); !ok {
			return nil, false
		}
	}
	return rest, true
}

// engines are the matchers that a compound target calls by a letter.
var engines = map[string]string{
	"G": "grain", "P": "grain_pcre", "I": "pillar", "J": "pillar_pcre", "L": "list", "E": "pcre", "N": "nodegroup", "S": "ipcidr", "R": "range",
}

// matcher reads targets.
type matcher struct {
	nodegroups func() map[string]*yaml.Node
	// words are what is left of a compound target.
	words []string
	// budget is the number of words that may still be read, which ends node groups that hold each other.
	budget *int
}

const maxWords = 10_000

// match returns the minions of a target.
func (p *project) match(target, how string) minions {
	if found, ok := (&matcher{nodegroups: p.nodegroups, budget: new(maxWords)}).match(target, how, 0); ok {
		return found
	}
	return minions{{fleet.Unknowable(how + " " + target)}}
}

func (m *matcher) match(target, how string, depth int) (minions, bool) {
	switch {
	case how == "compound":
		inner := &matcher{m.nodegroups, strings.Fields(target), m.budget}
		found, ok := inner.either(depth)
		return found, ok && len(inner.words) == 0
	case target == "*" && how == "glob", target == source.Hole("grains.id", source.Span{}).String():
		return everyMinion, true
	case source.HasHole(target):
		return minions{{fleet.Unknowable(how + " " + target)}}, true
	}
	switch how {
	case "glob":
		return minions{{{Fact: fleet.HostName, Pattern: fleet.Glob(target)}}}, true
	case "pcre":
		return minions{{{Fact: fleet.HostName, Pattern: fleet.Regexp("^(?:" + target + ")")}}}, true
	case "list":
		var listed minions
		for name := range strings.SplitSeq(target, ",") {
			listed = append(listed, fleet.Hosts{fleet.Is(fleet.HostName, strings.TrimSpace(name))})
		}
		return listed, true
	case "grain", "grain_pcre", "pillar", "pillar_pcre":
		return minions{{dataTest(target, how)}}, true
	case "nodegroup":
		if group := m.nodegroups()[target]; group != nil {
			return m.match(nodegroupTarget(group), "compound", depth+1)
		}
	}
	return minions{{fleet.Unknowable(how + " " + target)}}, true
}

// dataTest reads a target such as roles:master. A key in the plural is taken to hold a list.
func dataTest(target, how string) fleet.Test {
	at := strings.LastIndex(target, ":")
	if at < 0 {
		return fleet.Unknowable(how + " " + target)
	}
	key, value := strings.ReplaceAll(target[:at], ":", "."), target[at+1:]
	test := fleet.Test{Fact: grainFact(key), Pattern: fleet.Glob(value), List: strings.HasSuffix(key, "s") && key != "os"}
	if strings.HasSuffix(how, "_pcre") {
		test.Pattern = fleet.Regexp("^(?:" + value + ")")
	}
	if strings.HasPrefix(how, "pillar") {
		test.Fact = "the pillar." + key
	}
	return test
}

func grainFact(grain string) string {
	switch grain {
	case "id":
		return fleet.HostName
	case "host":
		return "hostname"
	}
	return grain
}

func (m *matcher) accept(word string) bool {
	found := len(m.words) > 0 && m.words[0] == word
	if found {
		m.words = m.words[1:]
	}
	return found
}

func (m *matcher) either(depth int) (found minions, ok bool) {
	for more := true; more; more = m.accept("or") {
		next, ok := m.both(depth)
		if found = append(found, next...); !ok {
			return nil, false
		}
	}
	return found, true
}

func (m *matcher) both(depth int) (found minions, ok bool) {
	found = everyMinion
	// A "not" after a word implies an "and".
	for more := true; more; more = m.accept("and") || len(m.words) > 0 && m.words[0] == "not" {
		next, ok := m.operand(depth)
		if !ok {
			return nil, false
		}
		if found, ok = found.and(next); !ok {
			return nil, false
		}
	}
	return found, true
}

func (m *matcher) operand(depth int) (minions, bool) {
	switch *m.budget--; {
	case len(m.words) == 0 || *m.budget < 0 || depth > eval.MaxDepth:
		return nil, false
	case m.accept("not"):
		if found, ok := m.operand(depth + 1); ok {
			return found.not()
		}
		return nil, false
	case m.accept("("):
		found, ok := m.either(depth + 1)
		return found, ok && m.accept(")")
	}
	word := m.words[0]
	m.words = m.words[1:]
	if letter, target, found := strings.Cut(word, "@"); found && len(letter) <= 2 {
		return m.match(target, engines[letter], depth)
	}
	return m.match(word, "glob", depth)
}

// nodegroupTarget returns a node group as a compound target. It is one already, or a list of its words, or a list of minions.
func nodegroupTarget(group *yaml.Node) string {
	if !group.Is(yaml.List) {
		return group.String()
	}
	var words []string
	for _, item := range group.Elements() {
		words = append(words, item.String())
	}
	if slices.ContainsFunc(words, func(word string) bool {
		return strings.ContainsAny(word, "@*( ") || slices.Contains([]string{"and", "or", "not"}, word)
	}) {
		return strings.Join(words, " ")
	}
	return "L@" + strings.Join(words, ",")
}

// findNodegroups reads those of the master's configuration, if that is in the tree.
func (p *project) findNodegroups() map[string]*yaml.Node {
	groups := map[string]*yaml.Node{}
	var configs template.Parsed[*yaml.Node]
	for _, name := range p.tree.Paths() {
		if path.Base(name) == "master" || path.Base(path.Dir(name)) == "master.d" && path.Ext(name) == ".conf" {
			root, _ := configs.Get(p.tree, name, template.SoleDocument)
			for _, entry := range root.Get("nodegroups").Members() {
				groups[entry.Key.String()] = entry.Value
			}
		}
	}
	return groups
}

// testOf returns a condition of Jinja as a test.
func testOf(atom model.Atom) fleet.Test {
	grain, isGrain := strings.CutPrefix(atom.Subject, "grains.")
	if !isGrain || atom.Relation != model.Equal && atom.Relation != model.NotEqual || !strings.HasPrefix(atom.Object, "'") {
		return fleet.Unknowable(atom.String())
	}
	test := fleet.Is(grainFact(grain), strings.Trim(atom.Object, "'"))
	test.Not = atom.Relation == model.NotEqual
	return test
}
