package stated

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
)

// statement is a place that says which version some cluster is on.
type statement struct {
	claim
	text source.Text
	path string
}

// claim is all of a statement but its place.
type claim struct {
	of model.Distribution
	// minor is zero for a value that is no number, such as "latest". That only puts a default out of force.
	minor catalog.Minor
	// variable is the handle of its name. It is empty for a number that stands in a use.
	variable string
	weight   weight
	binding  binding
}

// weight is how sure it is that a number is the cluster's version.
type weight uint8

const (
	// byClient is the version of kubectl on a workstation.
	byClient weight = iota
	// bySample stands in a file that people are to copy and edit.
	bySample
	// byName is known only by its variable's name.
	byName
	// byUse is known to reach a place where a version goes.
	byUse
)

// binding is how a value stands to the others of its variable.
type binding uint8

const (
	// local is that of a script which uses it itself, or of a number without a variable.
	local binding = iota
	// yielding is a default.
	yielding
	// overriding is any other.
	overriding
)

// statementsOf returns what a file states.
func (f *flow) statementsOf(r *reading) (found []statement) {
	add := func(c claim, text source.Text) {
		if c.minor = Minor(text.String()); isSample(r.path) {
			c.weight, c.binding = min(c.weight, bySample), local
		}
		found = append(found, statement{c, text, r.path})
	}
	for _, u := range r.uses {
		c := claim{of: cmp.Or(distributionIn(u.String()), u.site.distribution()), weight: byUse}
		switch number := defaultIn(u.Text); {
		case u.site == ofOtherTool:
		case Minor(u.String()) != 0:
			add(c, u.Text)
		case number.Len() > 0:
			c.variable, c.binding = cmp.Or(readsOf(u.String())...), yielding
			add(c, number)
		}
	}
	for i := range r.definitions {
		d := &r.definitions[i]
		if c, ok := f.claimOf(r, d); ok && (Minor(d.value.String()) != 0 || leavesOpen(d) && c.binding == overriding) {
			if add(c, d.value); c.of == model.Upstream && c.weight == byName && liesWithEKS(r.path) {
				// What lies beside it may be of either sort, and what lies further off only of EKS.
				c.of = model.EKS
				add(c, d.value)
			}
		}
	}
	return found
}

func (s site) distribution() model.Distribution {
	switch s {
	case ofKind:
		return model.KindNodes
	case ofEKS:
		return model.EKS
	default:
		return model.Upstream
	}
}

// leavesOpen reports whether a definition gives a variable a moving label, or the value of a template that does not pass the variable on.
func leavesOpen(d *definition) bool {
	value := d.value.String()
	return value == "latest" || value == "stable" || strings.Contains(value, "{{") && !hasNumber(value) && !slices.Contains(readsOf(value), handle(d.name))
}

// claimOf reports what a definition says, if its value is the version of a cluster.
func (f *flow) claimOf(r *reading, d *definition) (claim, bool) {
	c := claim{variable: handle(d.name), weight: byName, binding: overriding}
	site, isUsed := f.sites[d]
	nearSite, isUsedNear := f.nearSites[d]
	switch {
	case d.isDefault || strings.Contains("/"+r.path, "/defaults/"):
		c.binding = yielding
	case isUsedNear && !signs.NamesDocuments(path.Ext(r.path)):
		c.binding = local
	}
	if d.name == openShiftName {
		c.of = model.OpenShift
		return c, !d.value.Literal()
	}
	words := wordsOf(d.name)
	if of := distributionIn(d.value.String()); of != model.Upstream || distributionIn(d.name) != model.Upstream {
		return releaseClaim(c, of, words)
	}
	switch {
	case namesEKSVersion(words):
		if c.of = model.EKS; isUsed && site == ofEKS {
			c.weight = byUse
		}
	case isOtherBlock(d.name) && site != ofEKS, isUsedNear && nearSite == ofOtherTool:
		return c, false
	case isUsed && site != ofOtherTool:
		c.of, c.weight = site.distribution(), byUse
	case listsTools(r.path) && d.name == "kubectl":
		c.weight = byClient
	case !f.named[d] && !Names(d.name) && (len(words) != 1 || roleOf(words[0]) != ofKubernetes), !trustsNames(r.path, d.name):
		return c, false
	case slices.Contains(words, "kind"):
		c.of = model.KindNodes
	}
	return c, true
}

// trustsNames reports whether a name alone is enough in a file. An image may be built for any cluster,
// and a chart's kubeVersion is the one that it is rendered for.
func trustsNames(file, name string) bool {
	base := path.Base(file)
	return !containsFold(base, "dockerfile") && !containsFold(base, "containerfile") && (name != "kubeVersion" || !strings.Contains(base, "values"))
}

// distributionIn returns the one that a name or a release such as v1.31.4+k3s1 is of.
func distributionIn(text string) model.Distribution {
	for _, of := range []model.Distribution{model.K3s, model.RKE2, model.K0s} {
		if containsFold(text, string(of)) {
			return of
		}
	}
	return model.Upstream
}

// releaseClaim is for a value or a name that tells of a distribution. A release shows by its suffix what it is, under any name for a version.
// Without a suffix the name must say it all: k3s_cilium_version is not the cluster's.
func releaseClaim(c claim, of model.Distribution, words []string) (claim, bool) {
	isVersion := func(word string) bool { return roleOf(word) == ofVersion || word == "channel" }
	if c.of = of; of == model.Upstream {
		c.of = distributionIn(strings.Join(words, " "))
		if slices.ContainsFunc(words, func(word string) bool { return word != string(c.of) && word != "install" && !isVersion(word) }) {
			return c, false
		}
	}
	return c, slices.ContainsFunc(words, isVersion) && !slices.ContainsFunc(words, isBound) && !slices.ContainsFunc(words, isIdle)
}

// NamesRelease reports whether a name says that its value is the release of a distribution, as k3s_version does.
func NamesRelease(name string) bool {
	if distributionIn(name) == model.Upstream {
		return false
	}
	_, ok := releaseClaim(claim{}, model.Upstream, wordsOf(name))
	return ok
}

// number returns a statement's version without what surrounds it.
func (s statement) number() source.Text {
	if number := naming.VersionIn(s.text); number.Len() > 0 {
		return number
	}
	return s.text
}
