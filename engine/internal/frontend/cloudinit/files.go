package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const unitFolder = "/etc/systemd/system"

// nodeSetup reads the files and units of cloud-init, Butane, Ignition, a
// MachineConfig or a kops cluster. Their keys do not clash, so one walk serves all.
func (m *machine) nodeSetup(root *yaml.Node) {
	for _, file := range slices.Concat(root.Get("write_files").Elements(), root.Get("spec", "fileAssets").Elements()) {
		m.writeFile(file)
	}
	config := cmp.Or(root.Get("spec", "config"), root)
	for _, file := range config.Get("storage", "files").Elements() {
		m.ignitionFile(file)
	}
	for _, unit := range slices.Concat(config.Get("systemd", "units").Elements(), root.Get("coreos", "units").Elements()) {
		m.unit(unit)
	}
	m.commands(root.Get("runcmd"))
}

// fileTask reads a document that describes one file or one unit.
func (m *machine) fileTask(task *yaml.Node) {
	switch contents := task.Get("contents"); {
	case task.Get("definition") != nil:
		m.add(path.Join(unitFolder, task.Get("Name").String()), task.Get("definition").Text())
	case task.Get("path") == nil:
		m.unit(task)
	case contents.Is(yaml.Map):
		m.ignitionFile(task)
	default:
		m.add(task.Get("path").String(), contents.Text())
	}
}

// writeFile reads an item of cloud-init's write_files, or of the lists modelled on it.
func (m *machine) writeFile(file *yaml.Node) {
	install, content := file.Get("path").String(), file.Get("content")
	encoding := strings.ToLower(file.Get("encoding").String())
	text, ok := content.Text(), content != nil
	if strings.Contains(encoding, "64") || file.Get("isBase64").String() == "true" {
		text, ok = m.fromBase64(text)
	}
	if ok && strings.Contains(encoding, "gz") {
		text, ok = m.fromGzip(text)
	}
	switch {
	case !ok:
		if content.Is(yaml.String) && content.Value.Known() && !content.Tagged && mentionsComponent(install) && len(m.set.Unchecked) == 0 {
			m.unevaluated(content.Span(), "the content of "+install+" is not in the encoding that it states")
		}
		m.addOpaque(install)
	case file.Get("append").String() == "true":
		m.addAppended(install, text)
	default:
		m.add(install, text)
	}
}

// addAppended reads what is added to a file whose start is not known.
func (m *machine) addAppended(install string, text source.Text) {
	m.add(install, source.Concat(source.Hole("start", text.Slice(0, 0).Span()), source.Plain("\n"), text))
}

func (m *machine) ignitionFile(file *yaml.Node) {
	install, contents := file.Get("path").String(), file.Get("contents")
	if local := contents.Get("local").String(); local != "" {
		m.set.Binds = append(m.set.Binds, model.Bind{Machine: m.name, Install: install, Path: local})
		return
	}
	appended := file.Get("append").Elements()
	if contents == nil && len(appended) == 1 {
		contents = appended[0]
	}
	text, ok := m.ignitionContents(contents)
	switch {
	case !ok || len(appended) > 0 && contents != appended[0]:
		m.addOpaque(install)
	case len(appended) > 0 || file.Get("append").String() == "true":
		m.addAppended(install, text)
	default:
		m.add(install, text)
	}
}

func (m *machine) ignitionContents(contents *yaml.Node) (source.Text, bool) {
	if inline := contents.Get("inline"); inline != nil {
		return inline.Text(), true
	}
	text, ok := m.fromDataURL(contents.Get("source").Text())
	if ok && contents.Get("compression").String() == "gzip" {
		return m.fromGzip(text)
	}
	return text, ok
}

func (m *machine) unit(unit *yaml.Node) {
	install := path.Join(unitFolder, unit.Get("name").String())
	if path.Ext(install) != ".service" {
		return
	}
	if unit.Get("mask").String() == "true" {
		masked := m.file(install)
		masked.Masked, m.others = true, append(m.others, masked)
	} else if contents := unit.Get("contents"); contents == nil || contents.String() != "" {
		// Ignition writes no unit whose contents are empty, so that masks nothing.
		m.unitFile(install, unit)
	}
	for _, dropIn := range cmp.Or(unit.Get("dropins"), unit.Get("drop-ins")).Elements() {
		m.unitFile(path.Join(install+".d", dropIn.Get("name").String()), dropIn)
	}
}

func (m *machine) unitFile(install string, spec *yaml.Node) {
	if contents := cmp.Or(spec.Get("contents"), spec.Get("content")); contents != nil {
		m.add(install, contents.Text())
	} else if spec.Get("contents_local") != nil {
		m.addOpaque(install)
	}
}
