package ansible

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/template/eval"
)

// definition gives a variable a value in a file.
type definition struct {
	file file
	node *yaml.Node
	// play is set if the definition holds only for the roles of a play.
	play *play
}

func (p *project) define(f file, variables *yaml.Node, in *play) {
	for _, entry := range variables.Members() {
		name := entry.Key.String()
		p.definitions[name] = append(p.definitions[name], definition{f, entry.Value, in})
	}
}

// example is a value that a comment shows for a variable.
type example struct {
	value eval.Value
	at    source.Span
}

// addExamples notes lines such as "# pid_reserved: 1000". Only values that YAML
// misreads once they are pasted are kept: others are too often placeholders.
func (p *project) addExamples(content *source.File) {
	end := 0
	for line := range strings.Lines(content.Content) {
		at := source.Span{File: content, Start: end, End: end + len(line)}
		end = at.End
		comment, commented := strings.CutPrefix(line, "#")
		name, value, _ := strings.Cut(comment, ": ")
		name, value = strings.TrimLeft(name, "# "), strings.Trim(value, "\"' \r\n")
		if !commented || value == "" {
			continue
		}
		switch n, err := strconv.ParseInt(value, 10, 64); {
		case err == nil:
			p.examples[name] = example{eval.NewInt(n, source.Span{}), at}
		case value == "true":
			p.examples[name] = example{eval.NewBool(true, source.Span{}), at}
		case strings.HasSuffix(value, ":") && !strings.Contains(value, " "):
			p.examples[name] = example{eval.Plain(value), at}
		}
	}
}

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

// maxAlternatives is how many differing values of a variable are tried, each in its own variant.
const maxAlternatives = 16

// choose returns the definition of a variable that a role sees. Where files
// disagree, each of them applies in a variant of its own, and the baseline goes
// on to weaker definitions. If there are some but none is certain, known is false.
func (p *project) choose(r *eval.Run, name, role string) (chosen *definition, known bool) {
	all := slices.Clone(p.definitions[name])
	r.Spend(len(all))
	slices.SortStableFunc(all, func(a, b definition) int { return cmp.Compare(a.rank(role), b.rank(role)) })
	for rest := all; len(rest) > 0; {
		rank := rest[0].rank(role)
		count := slices.IndexFunc(rest, func(d definition) bool { return d.rank(role) != rank })
		if count < 0 {
			count = len(rest)
		}
		peers := rest[:count]
		rest = rest[count:]
		agree := !slices.ContainsFunc(peers, func(d definition) bool { return !sameValue(d.node, peers[0].node) })
		if agree && rank != otherPlayVars && (len(rest) == 0 || rest[0].rank(role) == otherPlayVars || p.applies(peers, rank, role)) {
			for _, d := range peers {
				r.Read(d.file.path)
			}
			return &peers[0], true
		}
		if d, decided := alternative(r, peers, rank); decided {
			return d, d != nil
		}
	}
	return nil, len(all) == 0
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
	in := func(inventory string) bool {
		return slices.ContainsFunc(peers, func(d definition) bool { return d.file.owner == inventory })
	}
	return in(p.dir) || !slices.ContainsFunc(p.inventories, func(inventory string) bool { return inventory != p.dir && !in(inventory) })
}

// alternative picks among definitions that may or may not apply. If decided, a nil result is an unknown value.
func alternative(r *eval.Run, peers []definition, rank int) (chosen *definition, decided bool) {
	if len(peers) > maxAlternatives || rank >= ownDefaults {
		return nil, true
	}
	var general *definition
	for i, d := range peers {
		r.Read(d.file.path)
		if rank == inventoryVars && d.forAll() && !slices.ContainsFunc(peers, func(other definition) bool { return other.file.owner != d.file.owner }) && len(peers) > 1 {
			general = &peers[i]
			continue
		}
		scope := d.file.path
		if rank == inventoryVars && !slices.ContainsFunc(peers, func(other definition) bool { return other.file.owner == d.file.owner && other.file != d.file }) {
			scope = d.file.owner
		}
		at := d.node.Span()
		if r.Decide(eval.Fork{At: at, Then: at}, r.Ask(r.Unknown(scope, at), "applies", eval.Maybe, at)) {
			return &peers[i], true
		}
	}
	return general, general != nil
}

// forAll reports whether a definition is for every host of its inventory.
func (d definition) forAll() bool {
	_, rest, _ := cutFolder(d.file.path, "group_vars")
	group, _, _ := strings.Cut(rest, "/")
	return strings.TrimSuffix(group, path.Ext(group)) == "all"
}
