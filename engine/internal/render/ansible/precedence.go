package ansible

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// origin is a definition that counts, or a value that a task has set.
type origin struct {
	node  *yaml.Node
	value eval.Value
	// fixed says that the project's users cannot change it from an inventory, so that no variant does.
	fixed bool
}

// walk is the search for one variable, from the strongest place to the weakest. Its methods report whether it is over.
type walk struct {
	run  *eval.Run
	name string
	// merges says that it goes on past a map.
	merges bool
	found  []origin
	// unknown says that a definition which counts cannot be told.
	unknown bool
}

func (w *walk) take(o origin) bool {
	w.found = append(w.found, o)
	if o.node == nil {
		return !w.merges || o.value.Kind != eval.Map
	}
	w.run.ReadAt(o.node.Span())
	return !w.merges || o.node.Kind != yaml.Map && o.node.Kind != yaml.String
}

func (w *walk) takeDefinition(d *definition, fixed bool) bool {
	return d != nil && w.take(origin{node: cmp.Or(d.node, &yaml.Node{}), fixed: fixed})
}

// through looks in some variables, in order.
func (w *walk) through(layers ...variables) bool {
	return slices.ContainsFunc(layers, func(layer variables) bool { return w.takeDefinition(layer[w.name], false) })
}

// walk finds a variable in Ansible's order of precedence.
func (v *view) walk(r *eval.Run, name string) *walk {
	w := &walk{run: r, name: name, merges: v.settings.mergesMaps}
	if value, isSet := v.earlier[name]; isSet {
		if r.DependOn(nil); w.take(origin{value: value, fixed: true}) {
			return w
		}
	}
	if node, given := v.given[name]; given && w.take(origin{node: node, fixed: true}) || w.through(v.near) || v.inPassed(w) {
		return w
	}
	places := []func(*walk) bool{v.inParameters, v.inFacts, v.inIncludedVars, v.inTaskVars, v.inRoleVars, v.inPlayVars, v.inInventory, v.inDefaults, v.elsewhere}
	if v.bare {
		places = []func(*walk) bool{v.inFacts, v.inIncludedVars, v.inInventory}
	}
	for _, look := range places {
		if look(w) {
			break
		}
	}
	return w
}

// inParameters looks in the vars of the includes around the call, and beside the names of its roles.
func (v *view) inParameters(w *walk) bool {
	ofInclude := func(c *call) variables {
		switch {
		case (c.module == "include_role" || c.module == "import_role") && c.role != nil && c.role.entry.params[w.name] != nil:
			// A role hands its own parameters on, even over the vars of the task.
			return c.role.entry.params
		case c.isDynamic():
			return c.vars
		}
		return nil
	}
	if w.takeDefinition(v.innermost(w.name, ofInclude), true) {
		return true
	}
	for role := v.call.role; role != nil; role = role.parent {
		if w.takeDefinition(role.entry.params[w.name], true) {
			return true
		}
	}
	return false
}

func (v *view) inTaskVars(w *walk) bool {
	return w.takeDefinition(v.innermost(w.name, func(c *call) variables {
		switch {
		case c.module == roleModule:
			return nil
		case c.isDynamic() && c.applied[w.name] != nil && c != v.call:
			return c.applied
		}
		return c.vars
	}), true)
}

// innermost returns the nearest definition among some variables of the calls around the view's. Ansible never merges those.
func (v *view) innermost(name string, of func(*call) variables) *definition {
	for c := v.call; c != nil && c.module != playModule; c = c.parent {
		if d := of(c)[name]; d != nil {
			return d
		}
	}
	return nil
}

// inRoleVars looks in the call's role, in those that it depends on, in those that lead to it, and in the play's others.
func (v *view) inRoleVars(w *walk) bool {
	exported := func(role *roleUse) bool { return w.through(role.vars...) }
	// The vars beside a role's name win over its own files, but the roles that it leads to get them the other way round.
	inherited := func(role *roleUse) bool { return exported(role) || w.through(role.entry.vars) }
	if role := v.call.role; role != nil && (w.through(role.entry.vars) || exported(role) || fromLast(role.needs, exported) || role.outwards(inherited)) {
		return true
	}
	return v.inShownRoles(w, exported)
}

func (v *view) inDefaults(w *walk) bool {
	defaults := func(role *roleUse) bool { return w.through(role.defaults...) }
	if role := v.call.role; role != nil && (defaults(role) || role.outwards(defaults) || fromLast(role.needs, defaults)) {
		return true
	}
	return v.inShownRoles(w, defaults)
}

// inShownRoles looks in the play's public roles, and in those that they depend on.
func (v *view) inShownRoles(w *walk, look func(*roleUse) bool) bool {
	return fromLast(v.call.play.roles, func(role *roleUse) bool {
		if role.loader != nil && (role.loader.order >= v.call.order || role.defines(w.name) && !v.isLoaded(w.run, role.loader)) {
			return false
		}
		return look(role) || fromLast(role.needs, look)
	})
}

// isLoaded reports whether an include may have run. Once it has on one host, the roles that it loads are there for all.
func (v *view) isLoaded(r *eval.Run, include *call) bool {
	return v.call.isWithin(include) || v.reaches(r, include, func(condition string) bool { return !v.picksHosts(condition) }) != eval.No
}

// outwards looks in the roles that lead to a role, nearest first.
func (u *roleUse) outwards(look func(*roleUse) bool) bool {
	return u.parent != nil && (look(u.parent) || u.parent.outwards(look))
}

func (v *view) inPlayVars(w *walk) bool {
	return slices.ContainsFunc(v.call.play.files, func(l *loader) bool { return v.inLoaded(w, l, nil) }) || w.through(v.call.play.vars...)
}

// inInventory looks in the variables of the host and its groups. Those of a group or host that it may or may
// not be each apply in a variant of their own, unless they agree and there are no others.
func (v *view) inInventory(w *walk) bool {
	v.asked[w.name] = true
	if len(v.offered[w.name]) == 0 {
		return false
	}
	layers := v.census.layersOf(v.member, v.call.play)
	if v.member != nil && len(v.possible) == 0 {
		return w.through(layers...)
	}
	key := choiceKey{cluster: v.cluster, name: w.name}
	if v.member == nil {
		key.play = v.call.play
	}
	c := v.choices.Get(key, func() *choice {
		others := slices.DeleteFunc(slices.Clone(v.offered[w.name]), func(d *definition) bool {
			return v.member == nil && slices.ContainsFunc(layers, func(layer variables) bool { return layer[w.name] == d }) || !v.mayGet(d)
		})
		return newChoice(others, v.member == nil && len(others) == len(v.offered[w.name]), v.member == nil)
	})
	return c.pick(w) || w.through(layers...)
}

// mayGet reports whether the host may be the one, or in the group, that a definition of the inventory is for.
func (h *host) mayGet(d *definition) bool {
	name := d.subject
	if d.file.part == groupVars {
		name, _ = subject(d.file)
	}
	if h.member == nil {
		return d.file.part != groupVars || h.reachesHosts(d.file)
	}
	return slices.ContainsFunc(h.possible, func(group string) bool { return source.CouldEqual(group, name) }) && !h.has(name)
}

// elsewhere looks, for a variable that nothing reaches, in the places that may reach it in a way that is not in view.
// For a known host those are only the files that nothing loads. Each applies in a variant.
func (v *view) elsewhere(w *walk) bool {
	if len(w.found) > 0 {
		return true
	}
	var byRank [4][]*definition
	for _, d := range v.definitions[w.name] {
		switch part, loaded := d.file.part, v.loaded[d.file.path]; {
		case part == groupVars || part == inventoryFile:
		case v.member != nil && !v.literal && (part != varsFile || loaded || slices.Contains(v.roles, d.file.owner)):
		case part == varsFile && loaded && strings.Contains(d.file.path, "vars/main"):
			byRank[0] = append(byRank[0], d)
		case part == defaultsFile && loaded:
			byRank[1] = append(byRank[1], d)
		case d.file.holdsVariables():
			byRank[2] = append(byRank[2], d)
		default:
			byRank[3] = append(byRank[3], d)
		}
	}
	for rank, peers := range byRank {
		if v.member != nil && !v.literal && len(peers) > 0 {
			return v.choices.Get(choiceKey{name: w.name}, func() *choice { return newChoice(peers, false, false) }).pick(w) || v.inKubespray(w)
		}
		if len(peers) > 0 {
			w.unknown = !agree(peers) || rank == len(byRank)-1 && !v.literal
			return w.unknown || w.takeDefinition(peers[0], false)
		}
	}
	return v.inKubespray(w)
}
