package ansible

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// members holds the words of an inventory or of plays' host patterns, among which are the names of all their hosts and groups.
type members struct {
	names map[string]bool
	// ranges are names such as node[1:3], with a hole for the range.
	ranges []string
}

var hostRange = regexp.MustCompile(`\[(\d+:\d+|[a-z]:[a-z])(:\d+)?\]`)

func (m *members) add(text string) {
	if m.names == nil {
		m.names = map[string]bool{}
	}
	for word := range words(hostRange.ReplaceAllLiteralString(text, source.Hole("range", source.Span{}).String())) {
		if m.names[word] = true; source.HasHole(word) {
			m.ranges = append(m.ranges, word)
		}
	}
}

func (m *members) has(name string) bool {
	return m.names[name] || slices.ContainsFunc(m.ranges, func(pattern string) bool { return source.CouldEqual(pattern, name) })
}

// words returns the words of a YAML or INI text, outside its comment lines.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' || line[0] == ';' {
				continue
			}
			for word := range strings.FieldsFuncSeq(line, func(c rune) bool { return strings.ContainsRune(" \t[]{}:,=&!\"'", c) }) {
				if !yield(word) {
					return
				}
			}
		}
	}
}

// noteMembers learns the hosts and groups of an inventory. One that a plugin or a script makes up says nothing.
func (p *project) noteMembers(f file, c content) {
	if f.part != inventoryFile || c.file == nil || c.node.Get("plugin") != nil || strings.HasPrefix(c.file.Content, "#!") || !namesInventory(f.path) && !inInventoryFolder(f.path) && !hasInventoryMarks(c.file.Content) {
		return
	}
	for _, home := range []string{f.owner, p.dir} {
		if p.members[home] == nil {
			p.members[home] = &members{}
		}
		p.members[home].add(c.file.Content)
	}
}

// subject returns the host or group that a file in host_vars or group_vars is for, and the folder of such files.
func subject(f file) (name, folder string) {
	folder, rest, _ := strings.Cut(strings.TrimPrefix(f.path, f.owner+"/"), "/")
	name, _, inFolder := strings.Cut(rest, "/")
	if !inFolder && isData(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return name, folder
}

// isListed reports whether a file's inventory has the host or group that the file is for.
func (p *project) isListed(f file) bool {
	name, _ := subject(f)
	return p.members[f.owner] != nil && p.members[f.owner].has(name)
}

// reachesHosts reports whether Ansible loads a file in group_vars or host_vars.
// It looks only for the names of the inventory's groups and hosts, so
// all.example.yml or a README is never read.
func (p *project) reachesHosts(f file) bool {
	name, folder := subject(f)
	switch {
	case !slices.Contains(p.variableFiles(f.owner, folder, name), f.path):
		return false
	case name == "all" || p.isListed(f) || p.targeted.has(name):
		return true
	case path.Ext(f.path) == "" && name == strings.ToUpper(name), slices.Contains([]string{"example", "sample", "template", "dist"}, strings.TrimPrefix(path.Ext("."+name), ".")):
		return false
	case folder == "host_vars":
		return p.members[f.owner] == nil
	}
	// A role outside the tree may make the group as it runs, as kubespray does.
	return !strings.Contains(name, ".") && (p.members[f.owner] == nil || p.tree.Relevant(f.path))
}
