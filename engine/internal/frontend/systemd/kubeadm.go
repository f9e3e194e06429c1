package systemd

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// findKubeadm keeps the commands of the unit that run kubeadm, for that tool's front end.
func (s *starter) findKubeadm() {
	for _, c := range slices.Concat(s.service.Pre, s.service.Start) {
		if s.dormant || !strings.Contains(c.Program.String()+source.Join(c.Args, " ").String(), string(catalog.Kubeadm)) {
			continue
		}
		// A copy, so that the unit's own component gets no remark twice.
		words := new(*s).expand(c).words
		calls := []shell.Call{{Words: words}}
		if len(words) == 3 && strings.HasSuffix(path.Base(words[0].String()), "sh") && words[1].String() == "-c" {
			calls = shell.Read(words[2], nil).Calls
		}
		for _, call := range calls {
			if run := command.OfKubeadm(call.Words); run != nil && !call.Conditional {
				s.kubeadm = append(s.kubeadm, &model.Launch{
					Component: catalog.Kubeadm, From: s.files[c.File], Files: slices.Concat(s.files, s.env.files), Anchor: run[0].Span(), Args: model.Args(run[1:]),
				})
			}
		}
	}
}
