// Package pod is the front end for static pods, and for the workloads that hold a pod.
package pod

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// FrontEnd gives a launch for each container that runs a component.
var FrontEnd = &frontend.FrontEnd{
	Shapes: []*frontend.Shape{{
		Match: mayBeWorkload, Read: readWorkload, Use: frontend.General, ForeignStatements: statementsBesideComponents,
		ReadNested: func(d *frontend.Documents, node *yaml.Node) bool {
			// Whatever creates it may add to it.
			return ReadPartial(d.Reader, d.File, node.Get(yamlpatch.PodSpecPath(node.Get("kind").String())...))
		},
		LooksOurs: func(h frontend.Header, content string) bool {
			return signs.ShowsLaunch(content) || showsEtcdPod(h, content)
		},
	}},
	ReadAdded: readAdded,
	// The kubelet takes whatever lies in its folder for a pod.
	ReadOther: func(d *frontend.Documents, node *yaml.Node) bool { return d.File.IsManifest() && readWorkload(d, node) },
	Parser: func(file *model.File, headers []frontend.Header) (yaml.Reader, bool) {
		// The pod of a component is nearly always static, wherever the tree keeps it.
		alone := headers[0].Kind == "Pod" && len(headers) == 1 && !strings.Contains(file.Text.String(), "\n---")
		return yaml.Component, file.IsManifest() || alone
	},
}

// ReadPartial reads the specification of a pod that is merged into another, and reports whether it runs a component.
func ReadPartial(r *frontend.Reader, file *model.File, spec *yaml.Node) bool {
	return (&pod{Reader: r, file: file, spec: spec, patch: true}).containers()
}
