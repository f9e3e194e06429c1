package frontend

import (
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// Run notes a command of a script. If its program writes a file anew, what the script has put there is lost, and is remarked on.
func (m *Machine) Run(words []source.Text, scope shell.Scope) {
	if !slices.ContainsFunc(words, onlyPrints) {
		m.disk.commands++
	}
	for _, f := range m.frontEnds {
		if f.Overwritten == nil || !m.HasWrites() {
			continue
		}
		installs, by := f.Overwritten(words)
		for _, install := range installs {
			for _, v := range m.disk.live[path.Base(install)] {
				// It is not known when a function runs.
				if v.install == install && !v.spared && (scope == v.scope || !scope.Repeats() && !v.scope.Repeats() && (scope.Covers(v.scope) || v.scope.Covers(scope))) {
					m.remarkLost(v, by, scope.Covers(v.scope))
				}
			}
			m.overwrite(install, scope)
		}
	}
}

func onlyPrints(word source.Text) bool {
	return slices.Contains([]string{"echo", "printf", "tee"}, word.String())
}

func (m *Machine) remarkLost(v *version, by string, surely bool) {
	if v.spared = true; surely {
		v.caveat = model.Unused
	}
	m.Remark(model.Remark{Kind: "overwrittenFiles", Span: v.at, Name: v.install, Value: by}, by+" writes its configuration")
}

// Remark tells of something in how the machine is set up, as a fact of its kubelet. Why completes "open because ...".
func (m *Machine) Remark(remark model.Remark, why string) {
	m.Found, m.Set.Launches = true, append(m.Set.Launches, &model.Launch{
		Component: catalog.Kubelet, From: m.Outer, Files: []*model.File{m.Outer}, Anchor: remark.Span,
		Extent: model.Part, Why: why, Remarks: []model.Remark{remark},
	})
}
