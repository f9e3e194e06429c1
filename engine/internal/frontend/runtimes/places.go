package runtimes

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file remarks on the names that containerd refuses, and on the settings that stand where it does not look.

//go:embed tables/keys.tsv
var keysTable string

// movedKey is a key of the CRI plugin with its place in version 3.
type movedKey struct{ key, plugin, renamed string }

var movedKeys = distribution.Table(keysTable, func(r distribution.Row) movedKey { return movedKey{r.At(0), r.At(1), r.At(2)} })

func homeOf(key string) movedKey {
	if at := slices.IndexFunc(movedKeys(), func(moved movedKey) bool { return moved.key == key }); at >= 0 {
		return movedKeys()[at]
	}
	return movedKey{key: key, plugin: runtimeCRI}
}

func header(plugin string) string {
	if plugin == shortCRI {
		return "[plugins.cri]"
	}
	return `[plugins."` + plugin + `"]`
}

func mentionsCRI(file *model.File) bool {
	return signs.ContainsAny(file.Text.String(), []string{"." + strconv.Quote(fullCRI), ".'" + fullCRI, runtimeCRI, imagesCRI, "plugins.cri"})
}

// checkNames remarks on what keeps containerd from starting, and reports whether 1.x has such a fault.
func (c *config) checkNames(version int, mayBeOne bool) (refused bool) {
	before := len(c.remarks)
	for _, document := range c.documents {
		written, _ := document.Entry("version")
		switch {
		case written.Value.Is(yaml.String) && written.Value.Value.Known():
			c.remark(refusedKind, c.program, "version-type", written.Key, written.Value.String(), "")
		case versionOf(document) >= 3 && strings.HasPrefix(c.release, "1."):
			c.remark(refusedKind, c.program, "version", written.Key, written.Value.String(), "")
		}
		if version < 2 {
			continue
		}
		// containerd 2.x converts an imported file of version 1 by itself.
		by := c.program
		if versionOf(document) < 2 {
			by = byOne
		}
		for _, list := range []string{"disabled_plugins", "required_plugins"} {
			for _, item := range document.Get(list).Elements() {
				if isShort(item.Text().String()) && item.Is(yaml.String) && item.Value.Known() && (mayBeOne || by != byOne) {
					c.remark(refusedKind, by, "listed-name", item.Value, list, fullNameOf(item.String()))
				}
			}
		}
		for _, plugin := range document.Get("plugins").Members() {
			if name := plugin.Key.String(); mayBeOne && !strings.HasPrefix(name, "io.containerd.") && plugin.Key.Known() {
				c.remark(refusedKind, byOne, "table-name", plugin.Key, strconv.Itoa(version), fullNameOf(name))
			}
		}
	}
	return len(c.remarks) > before
}

func isShort(name string) bool { return !strings.Contains(name, ".") }

// fullNameOf gives the CRI plugin's name for its short one, and for what is left of the full one without its quotes.
func fullNameOf(name string) string {
	if name == shortCRI || name == "io" {
		return fullCRI
	}
	return ""
}

// checkPlaces remarks on the tables and keys that are not read.
func (c *config) checkPlaces(version int, mayBeOne bool) {
	if version == 0 || len(c.remarks) > 0 {
		return
	}
	for i, document := range c.documents {
		plugins := document.Get("plugins")
		for _, plugin := range plugins.Members() {
			switch name := plugin.Key.String(); {
			case len(plugin.Value.Members()) == 0:
			case mayBeOne && name == nameOnOne(version):
				c.checkCRI(plugin, c.documents[i+1:])
			case version >= 3 || !mayBeOne:
				c.checkOnTwo(plugin, versionOf(document))
			case slices.Contains([]string{fullCRI, runtimeCRI, imagesCRI}, name):
				// A file may have both forms, so that it serves both releases.
				if plugins.Get(nameOnOne(version)) == nil || holdsCgroupKey(plugin.Value) && !holdsCgroupKey(plugins.Get(nameOnOne(version))) {
					c.ignoredTable(byOne, "too-new", plugin, strconv.Itoa(version), firstVersionWith(name))
				}
			default:
				c.checkSpelling(plugin, nameOnOne(version))
			}
		}
		for _, entry := range document.Members() {
			if !slices.Contains([]string{"plugins", "proxy_plugins"}, entry.Key.String()) {
				c.findCgroupKey(entry, nil)
			}
		}
	}
}

func firstVersionWith(plugin string) string {
	if plugin == fullCRI {
		return "2"
	}
	return "3"
}

// checkCRI checks the table that containerd 1.x reads, unless a later document takes its place.
func (c *config) checkCRI(plugin yaml.Entry, later []*yaml.Node) {
	for _, document := range later {
		if replacing, found := document.Get("plugins").Entry(plugin.Key.String()); found && holdsCgroupKey(plugin.Value) && !holdsCgroupKey(replacing.Value) {
			c.remark(ignoredKind, byOne, "replaced-cgroup", replacing.Key, "", "")
			return
		}
	}
	c.findCgroupKey(plugin, []string{})
}

func (c *config) checkOnTwo(plugin yaml.Entry, version int) {
	switch name := plugin.Key.String(); {
	case name == shortCRI && version >= 2:
		c.ignoredTable(byTwo, "too-old", plugin, strconv.Itoa(version), header(runtimeCRI))
	case name == fullCRI && version < 3:
		c.findCgroupKey(plugin, []string{})
	case name == fullCRI || name == runtimeCRI || name == imagesCRI:
		for _, entry := range plugin.Value.Members() {
			home := homeOf(entry.Key.String())
			// The two new plugins have keys that the table does not list.
			isMoved := name == fullCRI || entry.Key.String() == "registry" || entry.Key.String() == "containerd"
			if holdsValue(entry.Value) && (home.plugin != name && isMoved || home.renamed != "") && !c.isSetIn(home, entry) {
				c.ignoredTable(byTwo, "moved", entry, header(name), cmp.Or(home.renamed, home.key)+" in "+header(home.plugin))
			}
		}
		if name == runtimeCRI {
			c.findCgroupKey(plugin, []string{})
		}
	default:
		c.checkSpelling(plugin, runtimeCRI)
	}
}

// isSetIn reports whether a key that stands in an old place is given in its new one too.
func (c *config) isSetIn(home movedKey, old yaml.Entry) bool {
	now := c.last(append([]string{"plugins", home.plugin}, strings.Split(cmp.Or(home.renamed, home.key), ".")...)...).Value
	return holdsValue(now) && (holdsCgroupKey(now) || !holdsCgroupKey(old.Value))
}

// checkSpelling remarks on a plugin that containerd lacks, if the CRI plugin is meant.
func (c *config) checkSpelling(plugin yaml.Entry, meant string) {
	name := plugin.Key.String()
	if plugin.Key.Known() && name != shortCRI && (holdsCgroupKey(plugin.Value) || suggest.Resembles(name, fullCRI, runtimeCRI, imagesCRI) != "") {
		c.ignoredTable(c.program, "unknown", plugin, "", header(cmp.Or(suggest.Resembles(name, fullCRI, runtimeCRI, imagesCRI), meant)))
	}
}

// ignoredTable remarks on a table. Its cause says so if the choice of the cgroup driver is lost with it.
func (c *config) ignoredTable(by, cause string, table yaml.Entry, value, suggestion string) {
	if holdsCgroupKey(table.Value) {
		cause += "-cgroup"
	}
	c.remark(ignoredKind, by, cause, table.Key, value, suggestion)
}

func holdsValue(node *yaml.Node) bool {
	return node != nil && (!node.Is(yaml.Map) || slices.ContainsFunc(node.Entries, func(entry yaml.Entry) bool { return holdsValue(entry.Value) }))
}

// asksForSystemd reports whether an entry is SystemdCgroup = true, or a slip away from that.
func asksForSystemd(entry yaml.Entry) bool {
	key := strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(entry.Key.String()))
	return entry.Value.String() == "true" && strings.HasPrefix(key, "sys") && (key == "systemdcgroup" || suggest.Resembles(key, "systemdcgroup") != "")
}

func holdsCgroupKey(node *yaml.Node) bool {
	return slices.ContainsFunc(node.Members(), func(entry yaml.Entry) bool { return asksForSystemd(entry) || holdsCgroupKey(entry.Value) })
}

// findCgroupKey remarks on each SystemdCgroup that is misspelt, or is no option of a runtime. The path leads from the
// CRI plugin's table to the entry, whose own key it ends with. It is nil outside that table.
func (c *config) findCgroupKey(table yaml.Entry, at []string) {
	if at == nil && asksForSystemd(table) {
		c.remark(ignoredKind, c.program, "misplaced-cgroup", table.Key, "", "")
	}
	for _, entry := range table.Value.Members() {
		key := entry.Key.String()
		isOption := len(at) >= 3 && at[0] == "containerd" && at[len(at)-1] == "options" && (len(at) == 4 && at[1] == "runtimes" || len(at) == 3 && strings.HasSuffix(at[1], "_runtime"))
		switch {
		case at == nil:
			c.findCgroupKey(entry, nil)
		case entry.Value.Is(yaml.Map):
			c.findCgroupKey(entry, append(at[:len(at):len(at)], key)[:min(len(at)+1, maxKeyDepth)])
		case !asksForSystemd(entry), isOption && strings.EqualFold(key, cgroupKey), len(at) == 0 && key == "systemd_cgroup" && table.Key.String() != runtimeCRI:
		case isOption:
			c.remark(ignoredKind, c.program, "misspelt-cgroup", entry.Key, "", cgroupKey)
		default:
			c.remark(ignoredKind, c.program, "misplaced-cgroup", entry.Key, "", "")
		}
	}
}

// maxKeyDepth is more than the depth of any key that containerd reads.
const maxKeyDepth = 6
