package ansible

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// The ranks of definitions, strongest first.
const (
	ownVars = iota
	includedVars
	playVars
	inventoryVars
	ownDefaults
	otherVars
	otherDefaults
	otherIncludedVars
	otherPlayVars
)

func (d definition) rank(role string) int {
	own := d.file.owner == role
	main := strings.HasPrefix(strings.TrimPrefix(d.file.path, d.file.owner+"/"), "vars/main")
	switch {
	case d.play != nil && d.play.runs(role):
		return playVars
	case d.play != nil:
		return otherPlayVars
	case d.file.part == groupVars || d.file.part == inventoryFile:
		return inventoryVars
	case d.file.part == defaultsFile && own:
		return ownDefaults
	case d.file.part == defaultsFile:
		return otherDefaults
	case main && own:
		return ownVars
	case main:
		return otherVars
	case own:
		return includedVars
	}
	return otherIncludedVars
}

// tier is the definitions of one variable that have the same rank.
type tier struct {
	// certain are definitions that agree, and that override weaker ones on every host.
	certain []definition
	// Otherwise each of the options applies in a variant of its own, and general, if any, where none does.
	options      []definition
	alternatives *eval.Alternatives
	general      *definition
}

// tierKey is a variable as a role sees it.
type tierKey struct{ name, role string }

// tiers returns a variable's definitions, strongest first.
func (p *project) tiers(name, role string) []tier {
	if len(p.definitions[name]) == 0 {
		return nil
	}
	return p.ranked.Get(tierKey{name, role}, func() (tiers []tier) {
		var byRank [otherPlayVars + 1][]definition
		last := 0
		for _, d := range p.definitions[name] {
			rank := d.rank(role)
			if byRank[rank] = append(byRank[rank], d); rank != otherPlayVars {
				last = max(last, rank)
			}
		}
		for rank, peers := range byRank {
			agree := !slices.ContainsFunc(peers, func(d definition) bool { return !sameValue(d.node, peers[0].node) })
			switch {
			case len(peers) == 0:
			case agree && rank != otherPlayVars && (rank == last || p.applies(peers, rank, role)):
				tiers = append(tiers, tier{certain: peers})
			case rank < ownDefaults:
				tiers = append(tiers, contested(peers, rank))
			case rank != otherPlayVars || len(tiers) == 0:
				// Which of them applies is not known, so neither is the value.
				tiers = append(tiers, tier{})
			}
		}
		return tiers
	})
}

// contested returns the tier of definitions that may or may not apply.
func contested(peers []definition, rank int) (t tier) {
	filesOf := map[string]map[string]bool{}
	for _, d := range peers {
		if filesOf[d.file.owner] == nil {
			filesOf[d.file.owner] = map[string]bool{}
		}
		filesOf[d.file.owner][d.file.path] = true
	}
	var alternatives []eval.Alternative
	taken := map[string]bool{}
	for i, d := range peers {
		if rank == inventoryVars && d.forAll() && len(filesOf) == 1 && len(peers) > 1 {
			t.general = &peers[i]
			continue
		}
		name, at := d.file.path, d.node.Span()
		if rank == inventoryVars && len(filesOf[d.file.owner]) == 1 {
			name = d.file.owner
		}
		if taken[name] && !at.IsZero() {
			// Two plays or groups of one file disagree.
			line, _ := at.File.Position(at.Start)
			name = fmt.Sprintf("%s:%d", d.file.path, line)
		}
		taken[name], t.options, alternatives = true, append(t.options, d), append(alternatives, eval.Alternative{Name: name, At: at})
	}
	t.alternatives = eval.NewAlternatives(alternatives)
	return t
}

// choose returns the definitions of a variable that a role sees: the strongest,
// and if maps are merged, the weaker maps too. Where files disagree, each
// applies in a variant of its own, and the baseline goes on to weaker
// definitions. known is false if a definition that counts cannot be told.
func (p *project) choose(r *eval.Run, name, role string) (chosen []*definition, known bool) {
	tiers := p.tiers(name, role)
	for _, t := range tiers {
		var applying []*definition
		switch {
		case t.certain != nil:
			for _, d := range t.certain {
				r.Read(d.file.path)
			}
			applying = append(applying, &t.certain[0])
		case t.alternatives == nil:
			return chosen, false
		default:
			if i, picked := r.Pick(t.alternatives); picked {
				applying = append(applying, &t.options[i])
			}
			if t.general != nil {
				applying = append(applying, t.general)
			}
		}
		for _, d := range applying {
			r.Read(d.file.path)
			if chosen = append(chosen, d); !p.mergesMaps || d.node.Kind != yaml.Map && d.node.Kind != yaml.String {
				return chosen, true
			}
		}
	}
	return chosen, len(tiers) == 0 || len(chosen) > 0
}

// mergeSetting matches the line of ansible.cfg with which a map adds to weaker definitions, instead of replacing them.
var mergeSetting = regexp.MustCompile(`(?m)^hash_behaviour[ \t]*[=:][ \t]*merge\b`)

func (p *project) readSettings() {
	settings, err := p.tree.Read(path.Join(p.dir, "ansible.cfg"))
	p.mergesMaps = err == nil && mergeSetting.MatchString(settings.Content)
}

func sameValue(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.String() == b.String() && slices.EqualFunc(a.Items, b.Items, sameValue) &&
		slices.EqualFunc(a.Entries, b.Entries, func(x, y yaml.Entry) bool { return x.Key.String() == y.Key.String() && sameValue(x.Value, y.Value) })
}

// applies reports whether definitions that agree override weaker ones for certain.
func (p *project) applies(peers []definition, rank int, role string) bool {
	if rank == playVars {
		return !slices.ContainsFunc(p.plays, func(other *play) bool {
			return other.runs(role) && !slices.ContainsFunc(peers, func(d definition) bool { return d.play == other })
		})
	}
	if rank != inventoryVars {
		return rank != includedVars
	}
	// The values of one inventory must not be mixed with those of another.
	in := map[string]bool{}
	for _, d := range peers {
		in[d.file.owner] = true
	}
	return in[p.dir] || !slices.ContainsFunc(p.inventories, func(inventory string) bool { return inventory != p.dir && !in[inventory] })
}

// forAll reports whether a definition is for every host of its inventory.
func (d definition) forAll() bool {
	_, rest, _ := cutFolder(d.file.path, "group_vars")
	group, _, _ := strings.Cut(rest, "/")
	return strings.TrimSuffix(group, path.Ext(group)) == "all"
}
