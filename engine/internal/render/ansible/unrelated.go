package ansible

import (
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
)

// dropUnrelated leaves out the inventories of other machines: those that have no variable for a component's files,
// and no group that those files' plays or the other inventories have.
func (p *project) dropUnrelated() {
	if len(p.clusters) == 1 {
		return
	}
	words, groups := p.wordsOfWriters()
	bears := func(c *cluster) bool {
		own := setOf(c.ownFiles())
		for name, all := range c.offered {
			isOwn := slices.ContainsFunc(all, func(d *definition) bool { return own[d.file.path] })
			if isOwn && (words[name] && !isFact(name) || p.mentionsKubernetes(name)) {
				return true
			}
		}
		return false
	}
	related := slices.DeleteFunc(slices.Clone(p.clusters), func(c *cluster) bool { return !bears(c) })
	for _, c := range related {
		for _, group := range c.inventory.Groups[2:] {
			groups[group.Name] = true
		}
	}
	kept := slices.DeleteFunc(slices.Clone(p.clusters), func(c *cluster) bool {
		named := c.inventory.Groups[2:]
		return !slices.Contains(related, c) && (len(named) > 0 || !c.knowsHosts) && !slices.ContainsFunc(named, func(group *inventory.Group) bool { return groups[group.Name] })
	})
	if len(kept) > 0 {
		p.clusters = kept
	}
}

// wordsOfWriters returns the words of the tasks and templates that give components their files, and the groups that their plays name.
func (p *project) wordsOfWriters() (words, groups map[string]bool) {
	words, groups = map[string]bool{}, map[string]bool{}
	for _, f := range p.templates {
		if content, err := p.tree.Read(f.path); err == nil {
			maps.Copy(words, wordsIn(content.Content))
		}
	}
	for _, t := range p.writers {
		maps.Copy(words, wordsIn(rawText(t.node)))
		for _, c := range p.calls[t] {
			if c.play.written != nil {
				maps.Copy(groups, setOf(inventory.Named(inventory.Terms(rawText(c.play.written.node.Get("hosts"))))))
			}
		}
	}
	return words, groups
}
