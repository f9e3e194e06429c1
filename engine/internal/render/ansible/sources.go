package ansible

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file tells which files are inventories.

// inventorySource is a file that lists hosts or groups.
type inventorySource struct {
	file
	content
	// complete says that its hosts are all there, as opposed to those of a plugin, a broken file or a form to fill in.
	complete bool
	hasHosts bool
	// triesLocally says that it is called local, and that its one host is the machine that runs Ansible.
	triesLocally bool
	groups       []string
}

// addTo reads the file into an inventory.
func (s inventorySource) addTo(inv *inventory.Inventory) *source.Error {
	if s.node != nil {
		return inv.AddYAML(s.node)
	}
	return inv.AddINI(s.content.file.Text())
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

func mayBeInventory(name string) bool {
	return isData(name) || slices.Contains([]string{".ini", ".cfg", ".txt"}, strings.ToLower(path.Ext(name))) && path.Base(name) != "ansible.cfg"
}

func hasUsualName(name string) bool { return stem(name) == "hosts" || stem(name) == "inventory" }

// inInventoryFolder reports whether a file lies in a folder of inventories, or in one of its folders.
func inInventoryFolder(name string) bool {
	dir := path.Dir(name)
	return strings.HasPrefix(path.Base(dir), "inventor") || strings.HasPrefix(path.Base(path.Dir(dir)), "inventor") && (!isYAML(name) || hasUsualName(name))
}

// namesInventory reports whether a file's path says that it is an inventory. Other tools have .ini files too.
func namesInventory(name string) bool {
	return hasUsualName(name) || path.Ext(name) == ".ini" && strings.Contains(name, "inventor")
}

// isYAMLInventory reports whether Ansible would read an inventory as YAML. It tries that first, and then INI, whatever the suffix is.
func isYAMLInventory(name, content string) bool {
	if inventory.HasSections(content) && !yamlHosts.MatchString(content) {
		return false
	}
	return isYAML(name) || path.Ext(name) == ".json" || path.Ext(name) == "" && yamlHosts.MatchString(content)
}

var (
	yamlHosts = regexp.MustCompile(`(?m)^[ \t]+(hosts|children):[ \t\r]*$`)
	// iniBlank matches what a user or another tool has yet to fill in.
	iniBlank = regexp.MustCompile(`<[^<>]+>|[%$]\{|\{%`)
)

func hasInventoryMarks(content string) bool {
	return signs.ContainsAny(content, []string{"ansible_host", "ansible_ssh_host", "ansible_connection", ":children]", ":vars]"})
}

// withNamedInventories adds the inventories that ansible.cfg names to a project's files.
func (p *project) withNamedInventories(files []file) []file {
	for _, named := range p.settings.inventories {
		for _, name := range append([]string{named}, template.Below(p.tree, named)...) {
			known := slices.ContainsFunc(files, func(f file) bool { return f.path == name })
			if !known && template.Has(p.tree, name) && (name == named || path.Dir(name) == named && mayBeInventory(name)) {
				files = append(files, file{name, inventoryFile, path.Dir(name)})
			}
		}
	}
	return files
}

// addInventory takes in a file, if it is an inventory. A script or a plugin's settings is one whose hosts are not known.
func (p *project) addInventory(f file, c content) {
	s := inventorySource{file: f, content: c}
	evident := namesInventory(f.path) || slices.Contains(p.settings.inventories, f.path) || c.file != nil && (hasInventoryMarks(c.file.Content) ||
		inInventoryFolder(f.path) && yamlHosts.MatchString(c.file.Content))
	switch {
	case c.file == nil || c.failure != nil:
		if evident {
			p.noteFailure(f, c.file, c.failure)
		}
		return
	case strings.HasPrefix(c.file.Content, "#!") || c.node.Get("plugin") != nil || source.IsSealed(c.file.Content):
		return
	case isYAMLInventory(f.path, c.file.Content) && !inventory.IsYAML(c.node):
		return
	}
	inv := inventory.New()
	fault := s.addTo(inv)
	s.hasHosts = len(inv.Hosts) > 0
	s.triesLocally = path.Base(f.owner) == "local" && len(inv.Hosts) == 1 && strings.Contains(c.file.Content, "ansible_connection=local")
	for _, group := range inv.Groups[2:] {
		s.groups = append(s.groups, group.Name)
	}
	isINI := c.node == nil
	hasBlanks := isINI && iniBlank.MatchString(c.file.Content)
	// Without a section, the file may as well be a copy of /etc/hosts.
	isPlainList := isINI && !strings.HasPrefix(c.file.Content, "[") && !inventory.HasSections(c.file.Content)
	switch {
	case isPlainList && (fault != nil || !evident):
		return
	case !evident && (fault != nil || isINI && !inInventoryFolder(f.path) && !slices.Contains(p.settings.inventories, f.owner) && !p.knowsGroup(f.owner, s.groups)):
		return
	case !hasBlanks || fault != nil && fault.Limit:
		p.noteFailure(f, c.file, fault)
	}
	s.complete = fault == nil && !hasBlanks
	p.inventories, p.files[f.path] = append(p.inventories, s), f
}

// knowsGroup reports whether a playbook or the group_vars in a folder name one of some groups.
func (p *project) knowsGroup(dir string, groups []string) bool {
	return slices.ContainsFunc(groups, func(group string) bool {
		return len(p.variableFiles(dir, "group_vars", group)) > 0 || slices.ContainsFunc(p.candidates, func(f file) bool {
			return f.part == playbook && slices.ContainsFunc(p.read(f).node.Elements(), func(play *yaml.Node) bool {
				return slices.Contains(inventory.Terms(play.Get("hosts").String()), group)
			})
		})
	})
}

// variableFiles returns the files that Ansible loads for a group or a host from group_vars or host_vars in a folder.
func (p *project) variableFiles(home, folder, name string) []string {
	return p.filesNamed(path.Join(home, folder, name), "", ".yml", ".yaml", ".json")
}

// isSample reports whether the inventory only shows how to write one, or only tries the roles on the machine that runs Ansible.
func (s inventorySource) isSample(dir string) bool {
	return signs.IsExample(strings.TrimPrefix(s.path, dir+"/")) || s.triesLocally
}
