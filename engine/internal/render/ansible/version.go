package ansible

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/stated"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// versionUses are the expressions that stand where a version of Kubernetes goes.
type versionUses struct {
	// byPlace holds those of a task file by its path, and all others by the folder of their role or playbook.
	byPlace map[string][]source.Text
	// variables holds the names in them.
	variables map[string]bool
	// named lists the variables whose own names say that they are the version, the plainest first.
	named []string
}

func (p *project) findVersionUses() versionUses {
	uses := versionUses{byPlace: map[string][]source.Text{}, variables: map[string]bool{}}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		f := p.files[name]
		if f.part == templateFile && !p.tree.Relevant(name) || p.isSample(name) && f.part != templateFile {
			continue
		}
		content, err := p.tree.Read(name)
		if err != nil {
			continue
		}
		place := f.owner
		if f.part == taskFile || f.part == playbook {
			place = name
		} else if !slices.Contains(p.roles, place) {
			place = ""
		}
		for _, use := range stated.Uses(content.Text()) {
			if jinja.HasTags(use.String()) {
				uses.byPlace[place] = append(uses.byPlace[place], use)
				maps.Copy(uses.variables, wordsIn(use.String()))
			}
		}
	}
	names := slices.Concat(slices.Sorted(maps.Keys(p.given)), slices.Sorted(maps.Keys(p.definitions)))
	for _, b := range p.books {
		names = append(names, slices.Sorted(maps.Keys(b.setters))...)
	}
	for _, names := range [][]string{keep(names, stated.NamesPlainly), keep(names, stated.Names), keep(names, stated.NamesRelease)} {
		for _, name := range names {
			if !slices.Contains(uses.named, name) {
				uses.named = append(uses.named, name)
			}
		}
	}
	return uses
}

// namesVersion is [eval.NamesVersion], which it asks only about the few names that can pass.
func (p *project) namesVersion(name string, value eval.Value) bool {
	return p.versionNames.Get(name, func() bool { return stated.Names(name) }) && eval.NamesVersion(name, value)
}

// statedKey is a variable as the tasks of one role in one play see it.
type statedKey struct {
	name string
	play *play
	role *roleUse
}

// versionIn returns the repository's own value of a variable, if the variable is the version.
func (v *view) versionIn(name string) (source.Text, bool) {
	byName := v.namesVersion(name, eval.Value{})
	if !byName && !v.versions().variables[name] {
		return source.Text{}, false
	}
	key := statedKey{name, v.call.play, v.call.role}
	text, known := v.stated[key]
	if !known {
		text = v.literally(v.call, func(r *eval.Run, in *view) eval.Value { return r.Lookup(in.scope, name, source.Span{}) })
		v.stated[key] = text
	}
	return text, byName && eval.NamesVersion(name, eval.NewString(text)) || stated.Minor(text.String()) != 0
}

// literally evaluates something at a call, with no variable bound to the target.
func (h *host) literally(c *call, evaluate func(*eval.Run, *view) eval.Value) (text source.Text) {
	eval.Evaluate(jinja.Language(), func(r *eval.Run) {
		s := h.newSession()
		s.literal = true
		text = evaluate(r, s.view(c, nil)).Text
	})
	return text
}

// statements returns the versions that the host's values give where a version goes, or else those that variables are named for.
func (h *host) statements() (found []source.Text) {
	note := func(text source.Text) {
		switch at := slices.IndexFunc(found, func(other source.Text) bool { return sameMinor(other, text) }); {
		case stated.Minor(text.String()) == 0:
		case at < 0:
			found = append(found, text)
		case !found[at].Known():
			found[at] = text
		}
	}
	uses, done := h.versions(), map[string]bool{}
	for _, text := range h.offeredVersions() {
		note(text)
	}
	offered := len(found)
	var ends []*call
	for _, b := range h.books {
		for _, pl := range keep(b.plays, h.isIn) {
			ends = append(ends, pl.ends...)
		}
	}
	for _, end := range ends {
		for _, place := range placesOf(end.file) {
			if done[place] || len(uses.byPlace[place]) == 0 {
				continue
			}
			done[place] = true
			for _, use := range uses.byPlace[place] {
				note(h.literally(end, func(r *eval.Run, in *view) eval.Value { return in.value(r, yaml.NewString(use)) }))
			}
		}
	}
	for _, name := range uses.named {
		if len(found) > offered {
			break
		}
		for _, c := range h.firstCalls() {
			note(h.literally(c, func(r *eval.Run, in *view) eval.Value { return r.Lookup(in.scope, name, source.Span{}) }))
		}
	}
	if len(found) == 0 {
		note(h.kubesprayVersion())
	}
	return found
}

// placesOf returns the keys of the uses that see the variables at the end of a task file, a role or a play.
func placesOf(f file) []string {
	switch f.part {
	case metaFile:
		return []string{f.owner}
	case playbook:
		return []string{f.path, ""}
	default:
		return []string{f.path}
	}
}

// offeredVersions returns the versions in the files that may be passed and, for the stand-in, in the groups and hosts
// that it may be. The newest come first.
func (h *host) offeredVersions() (found []source.Text) {
	add := func(byName map[string][]*definition, least int, counts func(*definition) bool) {
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			if len(byName[name]) < least || !stated.NamesPlainly(name) && !h.versions().variables[name] {
				continue
			}
			for _, d := range keep(byName[name], counts) {
				found = append(found, h.literally(h.contextOf(""), func(r *eval.Run, in *view) eval.Value { return in.value(r, d.node) }))
			}
		}
	}
	add(h.passed, 1, func(*definition) bool { return true })
	if h.member == nil {
		add(h.offered, 2, h.mayGet)
	}
	slices.SortStableFunc(found, func(a, b source.Text) int { return cmp.Compare(stated.Minor(b.String()), stated.Minor(a.String())) })
	return found
}

// firstCalls returns the first call that writes a file in each of the host's plays, or else one outside any.
func (h *host) firstCalls() (calls []*call) {
	done := map[*play]bool{}
	for _, t := range h.writers {
		for _, c := range h.calls[t] {
			if !done[c.play] && h.isIn(c.play) {
				calls, done[c.play] = append(calls, c), true
			}
		}
	}
	if len(calls) == 0 {
		return []*call{h.contextOf(h.dir)}
	}
	return calls
}

func sameMinor(a, b source.Text) bool { return stated.Minor(a.String()) == stated.Minor(b.String()) }

// release is the hosts of a cluster whose values state the same minors.
type release struct {
	versions []source.Text
	members  []*inventory.Host
	// skipped are the plays that the stand-in leaves to another release.
	skipped map[*play]bool
}

// byVersion sorts the hosts that get any file by their versions. Those that state none go with the first that do,
// and so does the machine that runs Ansible.
func (c *cluster) byVersion() (releases []release) {
	writes := func(h *host) bool { return len(h.jobs()) > 0 }
	var members, unstated []*inventory.Host
	if c.knowsHosts {
		members = c.inventory.Hosts
		if writes(c.newHost(c.local)) {
			unstated = append(unstated, c.local)
		}
	}
	for _, class := range classify(c, members, func(h *host) *release {
		if !writes(h) {
			return nil
		}
		return &release{versions: h.statements()}
	}) {
		if class.result == nil {
			continue
		}
		switch at := slices.IndexFunc(releases, func(r release) bool { return slices.EqualFunc(r.versions, class.result.versions, sameMinor) }); {
		case len(class.result.versions) == 0:
			unstated = append(unstated, class.members...)
		case at < 0:
			releases = append(releases, release{versions: class.result.versions, members: class.members})
		default:
			releases[at].members = append(releases[at].members, class.members...)
		}
	}
	if len(releases) == 0 {
		releases = c.standInReleases()
	}
	if len(releases[0].versions) == 0 && c.knowsHosts {
		releases[0].versions = c.newHost(c.local).statements()
	}
	releases[0].members = append(releases[0].members, unstated...)
	return releases
}

// standInReleases returns the stand-in's versions. If its plays differ in theirs, they are for different machines.
func (c *cluster) standInReleases() (releases []release) {
	whole := c.newHost(nil)
	together := []release{{versions: whole.statements()}}
	if len(together[0].versions) < 2 {
		return together
	}
	var plays []*play
	for _, first := range whole.firstCalls() {
		plays = append(plays, first.play)
	}
	all := map[*play]bool{}
	for _, b := range c.books {
		maps.Copy(all, setOf(b.plays))
	}
	owner := map[*play]int{}
	for _, pl := range plays {
		h := c.newHost(nil)
		h.skipped = maps.Clone(all)
		delete(h.skipped, pl)
		versions := h.statements()
		if len(versions) != 1 {
			return together
		}
		if owner[pl] = slices.IndexFunc(releases, func(r release) bool { return sameMinor(r.versions[0], versions[0]) }); owner[pl] < 0 {
			owner[pl], releases = len(releases), append(releases, release{versions: versions, skipped: map[*play]bool{}})
		}
	}
	if len(releases) < len(together[0].versions) {
		return together
	}
	for pl, own := range owner {
		for i := range releases {
			releases[i].skipped[pl] = i != own
		}
	}
	return releases
}
