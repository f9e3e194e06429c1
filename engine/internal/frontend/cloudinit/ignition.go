package cloudinit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const unitFolder = "/etc/systemd/system"

// ReadIgnition writes the files and units of Ignition, Butane, a Container Linux Config, a MachineConfig or CoreOS's cloud-config.
func ReadIgnition(m *frontend.Machine, root *yaml.Node) {
	config := cmp.Or(root.Get("spec", "config"), root)
	// Ignition 2 and a Container Linux Config let a later entry write over an earlier one.
	unique := config.Get("variant") != nil || strings.HasPrefix(config.Get("ignition", "version").String(), "3.")
	written := map[string]bool{}
	for _, tree := range config.Get("storage", "trees").Elements() {
		m.Set.Binds = append(m.Set.Binds, model.Bind{Machine: m.Name, Install: cmp.Or(tree.Get("path").String(), "/"), Path: tree.Get("local").String()})
	}
	for _, file := range config.Get("storage", "files").Elements() {
		if install := file.Get("path"); unique && written[install.String()] && install.Text().Known() && m.Mentions(install.String()) {
			m.Broken(install.Span(), install.String()+" is listed twice, so Ignition refuses the whole configuration. Give one entry both contents and append")
		}
		written[file.Get("path").String()] = true
		writeIgnitionFile(m, file)
	}
	for _, link := range config.Get("storage", "links").Elements() {
		if link.Get("target").String() == "/dev/null" {
			m.AddMasked(link.Get("path").String())
		}
	}
	for _, unit := range slices.Concat(config.Get("systemd", "units").Elements(), root.Get("coreos", "units").Elements()) {
		writeUnit(m, unit)
	}
	// What another configuration has takes the place of what this one has.
	others := config.Get("ignition", "config")
	for _, other := range slices.Concat(others.Get("merge").Elements(), others.Get("append").Elements(), []*yaml.Node{others.Get("replace")}) {
		if c := resource(m, "", other); other.Get("local") == nil && !c.unknown && m.MayMention(c.String()) {
			m.Deeper(c.Span(), func() {
				if inner := parseConfig(m, c.Text); inner != nil {
					ReadIgnition(m, inner)
				}
			})
		}
	}
}

// writeIgnitionFile writes a file's contents, and then each fragment of append. Before Ignition 3, append is a switch.
func writeIgnitionFile(m *frontend.Machine, file *yaml.Node) {
	install, contents, fragments := file.Get("path").String(), file.Get("contents"), file.Get("append").Elements()
	if local := contents.Get("local").String(); local != "" && len(fragments) == 0 {
		m.Set.Binds = append(m.Set.Binds, model.Bind{Machine: m.Name, Install: install, Path: local})
		return
	}
	if contents != nil || len(fragments) == 0 {
		put(m, install, resource(m, install, contents), isTrue(file.Get("append")))
	}
	for _, fragment := range fragments {
		put(m, install, resource(m, install, fragment), true)
	}
}

// resource returns the content that one of inline, local and source gives to a file.
func resource(m *frontend.Machine, install string, spec *yaml.Node) content {
	given := slices.DeleteFunc(slices.Clone(spec.Members()), func(entry yaml.Entry) bool {
		return !slices.Contains([]string{"inline", "local", "source"}, entry.Key.String()) || entry.Value.Is(yaml.Null)
	})
	if len(given) > 1 && m.Mentions(install) {
		m.Broken(given[1].Key.Span(), "only one of inline, local and source may give the content of "+install+", so Butane refuses it")
	}
	var c content
	switch {
	case spec.Get("inline") != nil:
		c = contentOf(m.Reader, spec.Get("inline"))
	case spec.Get("local") != nil:
		c = localContent(m, spec.Get("local"))
	default:
		c = contentOf(m.Reader, cmp.Or(spec.Get("source"), spec.Get("remote", "url"))).fromURL(m.Reader)
	}
	if cmp.Or(spec.Get("compression"), spec.Get("remote", "compression")).String() == "gzip" {
		c = c.fromGzip(m.Reader)
	}
	c.report(m, install)
	return c
}

// localContent returns a file of the tree. Its path starts at the folder that Butane is given, which is often called files.
func localContent(m *frontend.Machine, local *yaml.Node) content {
	if file := cmp.Or(m.InTree(local.String()), m.InTree(path.Join("files", local.String()))); file != nil {
		return content{Text: file.Text()}
	}
	return unknownContent(local.Span())
}

func writeUnit(m *frontend.Machine, unit *yaml.Node) {
	install := path.Join(unitFolder, unit.Get("name").String())
	if path.Ext(install) != ".service" {
		return
	}
	if isTrue(unit.Get("mask")) {
		m.AddMasked(install)
	} else if contents := unit.Get("contents"); contents == nil || contents.String() != "" {
		// Ignition writes no unit whose contents are empty, so that masks nothing.
		writeUnitFile(m, install, unit)
	}
	for _, dropIn := range cmp.Or(unit.Get("dropins"), unit.Get("drop-ins"), unit.Get("drop_ins")).Elements() {
		writeUnitFile(m, path.Join(install+".d", dropIn.Get("name").String()), dropIn)
	}
}

func writeUnitFile(m *frontend.Machine, install string, spec *yaml.Node) {
	if contents := cmp.Or(spec.Get("contents"), spec.Get("content")); contents != nil {
		put(m, install, contentOf(m.Reader, contents), false)
	} else if local := spec.Get("contents_local"); local != nil {
		put(m, install, localContent(m, local), false)
	}
}
