// Package cloudinit is the front end for the documents that set up a machine by writing files and
// running commands: cloud-init's user data in all its wrappings, Butane, Ignition and MachineConfig.
//
// User data is unwrapped into parts (userdata.go), its cloud-config parts are merged (merge.go), and what all parts do
// is done to one machine, in the order of cloud-init's stages (boot.go). The facts are those of cloud-init 26.2.
package cloudinit

import (
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// FrontEnd hands the files and scripts in those documents back to the reader.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{Encoded: append([]string{
		"encoding: b", `encoding: "b`, "encoding: 'b", `"encoding": "b`, `"encoding":"b`, "content: !!binary", "inline: !!binary",
		"Encoding: base64", "Encoding: quoted", "data:;base64,", "data:text/plain;base64,", "data:text/plain;charset=utf-8;base64,",
	}, encodedStarts...)},
	Takes:    func(file *model.File) bool { return isWrapped(file.Text.String()) },
	ReadFile: readUserData,
	Shapes: []*frontend.Shape{
		{Match: isSetup, Read: readSetup},
		{Match: isFileTask, Read: func(d *frontend.Documents, node *yaml.Node) bool {
			readFileTask(d.SharedMachine(), node)
			return false
		}},
	},
}

func isSetup(h frontend.Header) bool {
	// The values of a chart may have a key of this name too.
	onlyMerges := h.Has("ignition") && !slices.ContainsFunc(h.Keys, func(key string) bool {
		return !slices.Contains([]string{"ignition", "variant", "version", "passwd", "kernelArguments"}, key)
	})
	return h.Kind == "MachineConfig" || h.Kind == "" && (onlyMerges || h.Has(filesKey, runKey, bootKey, "coreos", "storage", "systemd"))
}

// readSetup reads a document of cloud-init, Butane or Ignition. Their keys do not clash, so one walk serves all.
func readSetup(d *frontend.Documents, root *yaml.Node) bool {
	b := boot{Machine: d.NewMachine(d.File), certain: typeOf(withoutJinjaHeader(d.File.Text).String()) == cloudConfig}
	b.config = b.withKeysMeant(root)
	b.run()
	return b.Finish()
}

// isFileTask accepts one file or unit, as kOps lists them.
func isFileTask(h frontend.Header) bool {
	return h.Kind == "" && (h.Has("contents") && h.Has("path", "name") || h.Has("definition") && h.Has("Name"))
}

func readFileTask(m *frontend.Machine, task *yaml.Node) {
	switch contents := task.Get("contents"); {
	case task.Get("definition") != nil:
		m.Add(path.Join(unitFolder, task.Get("Name").String()), task.Get("definition").Text())
	case task.Get("path") == nil:
		writeUnit(m, task)
	case contents.Is(yaml.Map):
		writeIgnitionFile(m, task)
	default:
		m.Add(task.Get("path").String(), contents.Text())
	}
}
