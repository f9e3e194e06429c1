package cloudinit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/script"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const unitFolder = "/etc/systemd/system"

// ReadSetup reads the files and units of cloud-init, Butane, Ignition, a
// MachineConfig or a kops cluster. Their keys do not clash, so one walk serves all.
func ReadSetup(m *frontend.Machine, root *yaml.Node) {
	for _, file := range root.Get("write_files").Elements() {
		WriteFile(m, file)
	}
	config := cmp.Or(root.Get("spec", "config"), root)
	for _, file := range config.Get("storage", "files").Elements() {
		ignitionFile(m, file)
	}
	for _, unit := range slices.Concat(config.Get("systemd", "units").Elements(), root.Get("coreos", "units").Elements()) {
		readUnit(m, unit)
	}
	script.ReadCommands(m, root.Get("runcmd"))
}

// readFileTask reads a document that describes one file or one unit.
func readFileTask(m *frontend.Machine, task *yaml.Node) {
	switch contents := task.Get("contents"); {
	case task.Get("definition") != nil:
		m.Add(path.Join(unitFolder, task.Get("Name").String()), task.Get("definition").Text())
	case task.Get("path") == nil:
		readUnit(m, task)
	case contents.Is(yaml.Map):
		ignitionFile(m, task)
	default:
		m.Add(task.Get("path").String(), contents.Text())
	}
}

// WriteFile reads an item of cloud-init's write_files, or of the lists modelled on it.
func WriteFile(m *frontend.Machine, file *yaml.Node) {
	install, content := file.Get("path").String(), file.Get("content")
	encoding := strings.ToLower(file.Get("encoding").String())
	text, ok := content.Text(), content != nil
	if strings.Contains(encoding, "64") || file.Get("isBase64").String() == "true" {
		text, ok = fromBase64(m.Reader, text)
	}
	if ok && strings.Contains(encoding, "gz") {
		text, ok = fromGzip(m.Reader, text)
	}
	switch {
	case !ok:
		if content.Is(yaml.String) && content.Value.Known() && !content.Tagged && m.Mentions(install) && len(m.Set.Unchecked) == 0 {
			m.Unevaluated(content.Span(), "the content of "+install+" is not in the encoding that it states")
		}
		m.AddOpaque(install)
	case file.Get("append").String() == "true":
		addAppended(m, install, text)
	default:
		m.Write(install, text, "")
	}
}

func addAppended(m *frontend.Machine, install string, text source.Text) {
	m.Apply(step.Append(source.Plain(install), m.Placeholders.Restore(text)), "")
}

func ignitionFile(m *frontend.Machine, file *yaml.Node) {
	install, contents := file.Get("path").String(), file.Get("contents")
	if local := contents.Get("local").String(); local != "" {
		m.Set.Binds = append(m.Set.Binds, model.Bind{Machine: m.Name, Install: install, Path: local})
		return
	}
	appended := file.Get("append").Elements()
	if contents == nil && len(appended) == 1 {
		contents = appended[0]
	}
	text, ok := ignitionContents(m, contents)
	switch {
	case !ok || len(appended) > 0 && contents != appended[0]:
		m.AddOpaque(install)
	case len(appended) > 0 || file.Get("append").String() == "true":
		addAppended(m, install, text)
	default:
		m.Write(install, text, "")
	}
}

func ignitionContents(m *frontend.Machine, contents *yaml.Node) (source.Text, bool) {
	if inline := contents.Get("inline"); inline != nil {
		return inline.Text(), true
	}
	text, ok := fromDataURL(m.Reader, contents.Get("source").Text())
	if ok && contents.Get("compression").String() == "gzip" {
		return fromGzip(m.Reader, text)
	}
	return text, ok
}

func readUnit(m *frontend.Machine, unit *yaml.Node) {
	install := path.Join(unitFolder, unit.Get("name").String())
	if path.Ext(install) != ".service" {
		return
	}
	if unit.Get("mask").String() == "true" {
		m.AddMasked(install)
	} else if contents := unit.Get("contents"); contents == nil || contents.String() != "" {
		// Ignition writes no unit whose contents are empty, so that masks nothing.
		unitFile(m, install, unit)
	}
	for _, dropIn := range cmp.Or(unit.Get("dropins"), unit.Get("drop-ins")).Elements() {
		unitFile(m, path.Join(install+".d", dropIn.Get("name").String()), dropIn)
	}
}

func unitFile(m *frontend.Machine, install string, spec *yaml.Node) {
	if contents := cmp.Or(spec.Get("contents"), spec.Get("content")); contents != nil {
		m.Write(install, contents.Text(), "")
	} else if spec.Get("contents_local") != nil {
		m.AddOpaque(install)
	}
}
