// Package cloudinit is the front end for the documents that set up a machine by writing files and
// running commands: cloud-init with its MIME parts, Butane, Ignition and MachineConfig.
package cloudinit

import (
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// FrontEnd hands the files and scripts in those documents back to the reader.
var FrontEnd = &frontend.FrontEnd{
	Takes:    func(file *model.File) bool { return IsMultipart(file.Text.String()) },
	ReadFile: readMultipart,
	Shapes: []*frontend.Shape{
		{Match: isSetup, Read: func(d *frontend.Documents, node *yaml.Node) bool {
			m := d.NewMachine(d.File)
			ReadSetup(m, node)
			return m.Finish()
		}},
		{Match: isFileTask, Read: func(d *frontend.Documents, node *yaml.Node) bool {
			readFileTask(d.SharedMachine(), node)
			return false
		}},
	},
}

func isSetup(h frontend.Header) bool {
	return h.Kind == "MachineConfig" || h.Kind == "" && h.Has("write_files", "runcmd", "coreos", "storage", "systemd")
}

// isFileTask accepts one file or unit, as kOps lists them.
func isFileTask(h frontend.Header) bool {
	return h.Kind == "" && (h.Has("contents") && h.Has("path", "name") || h.Has("definition") && h.Has("Name"))
}
