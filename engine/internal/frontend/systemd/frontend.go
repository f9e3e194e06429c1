package systemd

import (
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
)

// FrontEnd keeps units, environment files and flag files, and joins them once all are read.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words: []string{"KUBELET", "KUBEADM", "KUBE_", "ETCD_", "hyperkube"},
		// systemd applies these drop-ins to every service, or to each whose name starts with kube-.
		Paths: []string{"/service.d/", "/kube-.service.d/"},
		Folders: []string{
			"/usr/local/lib/systemd/system/", "/usr/lib/systemd/system/", "/lib/systemd/system/", "/etc/systemd/system/", "/run/systemd/system/",
			"/etc/default/", "/etc/sysconfig/",
		},
	},
	Takes: func(file *model.File) bool {
		return file.Format == model.Unit || file.Format == model.Env || file.Format == model.Flags
	},
	ReadFile:  readFile,
	ReadAdded: readAdded,
	Plan:      func(site *frontend.Site) { site.Add(Join(site.Files, site.Index)) },
}

func readFile(r *frontend.Reader, file *model.File) bool {
	r.MakeHoles(file)
	if count, first := placeholder.ControlFlow(file.Text); count > 0 {
		if frontend.StartsComponent(file) {
			r.NoteControlFlow(first)
		}
		frontend.WithoutBlocks(file)
	}
	r.Keep(file)
	return true
}
