package k0s

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// roles are those of k0sctl's hosts.
var roles = map[string]role{"controller": controller, "worker": worker, "controller+worker": controller | worker, "single": controller | worker}

func isK0sctl(h frontend.Header) bool { return h.Group() == k0sctlGroup }

// isK0sctlPart matches the section k0s alone, as a script prints it that puts the file together.
func isK0sctlPart(h frontend.Header) bool { return slices.Equal(h.Keys, []string{"k0s"}) }

func readK0sctlPart(d *frontend.Documents, part *yaml.Node) bool {
	config := part.Get("k0s", "config")
	if !config.Get("spec").Is(yaml.Map) {
		return false
	}
	return newCluster(d, source.Text{}, part.Get("k0s", "version").Text(), config).keep(d)
}

// configBesideK0sctl returns the last ClusterConfig of a file, if that is one of k0sctl, or nil.
func configBesideK0sctl(d *frontend.Documents) *yaml.Node {
	if d.Find(k0sctlGroup+"/v1beta1", "apiVersion") == nil {
		return nil
	}
	if config := d.Find("ClusterConfig", "kind"); isConfig(frontend.HeaderOf(config)) {
		return config
	}
	return nil
}

func readK0sctl(d *frontend.Documents, document *yaml.Node) bool {
	own := distribution.Remarks{By: "k0sctl"}
	spec := own.Get(document, "spec", yaml.Map, distribution.Refused)
	section := own.Get(spec, "k0s", yaml.Map, distribution.Refused)
	own.CheckKeys(section, "spec.k0s", distribution.Refused, "version", "versionChannel", "dynamicConfig", "config")
	config := own.Get(section, "config", yaml.Map, distribution.Refused)
	if more := configBesideK0sctl(d); more != nil {
		config = yaml.Merge(config, more)
	}
	// Without a configuration of its own, k0sctl keeps the one that is on the host.
	c := newCluster(d, document.Get("metadata", "name").Text(), section.Get("version").Text(), cmp.Or(config, yaml.NewUnknown(source.Span{})))
	c.remarks, c.anchor = own, c.anchor.Or(document.Get("kind").Span())
	hosts := c.remarks.Get(spec, "hosts", yaml.List, distribution.Refused)
	for _, item := range hosts.Elements() {
		c.addHost(d, item)
	}
	c.listsHosts = len(c.hosts) > 0 && !distribution.IsOpen(hosts) && c.from.Caveat < model.Templated
	c.dynamic = section.Get("dynamicConfig") != nil && section.Get("dynamicConfig").String() != "false"
	return c.keep(d)
}

// addHost reads an item of k0sctl's hosts.
func (c *cluster) addHost(d *frontend.Documents, item *yaml.Node) {
	if item.Get("reset").String() == "true" || !d.Spend(maxHosts, 1, item.Span()) {
		return
	}
	for _, entry := range item.Members() {
		if meant, _ := suggest.Nearest(entry.Key.String(), slices.Values([]string{"installFlags"})); meant != "" && meant != entry.Key.String() {
			c.remarks.Unknown(entry.Key, "spec.hosts", distribution.Refused, meant)
		}
	}
	flags := c.remarks.Get(item, "installFlags", yaml.List, distribution.Refused)
	var words []source.Text
	for _, flag := range flags.Elements() {
		words = append(words, installFlag(flag))
	}
	if distribution.IsOpen(flags) {
		words = append(words, distribution.MoreFlags("installFlags").Text)
	}
	h := newHost(cmp.Or(roles[item.Get("role").String()], controller|worker), words)
	h.name = cmp.Or(model.NameIn(item.Get("hostname").Text()), model.NameIn(cmp.Or(item.Get("ssh"), item.Get("openSSH"), item.Get("winRM")).Get("address").Text()))
	h.anchor, h.whole, h.from = item.Get("role").Span(), true, c.from
	if files := item.Get("files"); files != nil {
		h.from = c.upload(d, files)
	}
	c.hosts = append(c.hosts, h)
}

// installFlag returns an item of installFlags as one word. k0sctl parts the name from the value at the first = or space, and takes quotes off.
func installFlag(item *yaml.Node) source.Text {
	if item.Is(yaml.Map) || item.Is(yaml.List) {
		return source.Hole("installFlags", item.Span())
	}
	text := withoutQuotes(item.Text()).TrimSpace()
	if at := strings.IndexAny(text.String(), "= "); at >= 0 && text.String()[at] == ' ' {
		return source.Concat(text.Slice(0, at), source.Plain("="), text.From(at+1))
	}
	return text
}

// upload puts the files that k0sctl or k0smotron gives a host on a machine, and returns the file that paths on it are resolved from.
func (c *cluster) upload(d *frontend.Documents, files *yaml.Node) *model.File {
	m := d.NewMachine(d.File)
	for _, file := range files.Elements() {
		src, folder, name := file.Get("src").String(), file.Get("dstDir").String(), cmp.Or(file.Get("dst"), file.Get("path")).String()
		content := cmp.Or(file.Get("data"), file.Get("content"))
		switch {
		case content != nil:
			m.Add(path.Join(folder, cmp.Or(name, file.Get("name").String())), content.Text())
		case src == "" || strings.Contains(src, "://"):
			m.AddOpaque(path.Join(folder, cmp.Or(name, path.Base(src))))
		case name != "":
			d.Set.Binds = append(d.Set.Binds, model.Bind{Machine: m.Name, Install: path.Join(folder, name), Path: src})
		case strings.Contains(src, "*"):
			fixed, _, _ := strings.Cut(src, "*")
			d.Set.Binds = append(d.Set.Binds, model.Bind{Machine: m.Name, Install: folder, Path: path.Dir(fixed + "*")})
		default:
			// It is a file or a folder.
			d.Set.Binds = append(d.Set.Binds,
				model.Bind{Machine: m.Name, Install: folder, Path: src}, model.Bind{Machine: m.Name, Install: path.Join(folder, path.Base(src)), Path: src})
		}
	}
	m.Found = true
	m.Finish()
	from := m.Generated(configPath, files)
	from.Caveat = c.from.Caveat
	return from
}
