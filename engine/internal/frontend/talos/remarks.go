package talos

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// remark remarks on the configuration as a whole.
func (m *machine) remark(remarks *distribution.Remarks, minor catalog.Minor, releases distribution.Run) {
	checker{remarks, releases}.check(m.config)
	checkFiles(remarks, m.config)
	m.remarkOnWindow(remarks, minor)
	m.remarkOnExemptions(remarks)
	// Only a talosctl that generates several documents knows of such a minor.
	if at := m.config.firstOperation; at.Len() > 0 && m.base == generatedBase && m.contract.minor == 0 && !m.mayLag && supporting(minor).First >= severalDocumentsSince {
		remarks.Add(model.Remark{Kind: "failedPatches", Cause: "documents", Span: at.Span()})
	}
}

// remarkOnExemptions remarks on a patch by itself that repeats a namespace which a generated configuration exempts from PodSecurity.
func (m *machine) remarkOnExemptions(remarks *distribution.Remarks) {
	if m.base != unknownBase || m.config.firstOperation.Len() > 0 || m.config.deletes || m.loose(topic{catalog.APIServer, admissionKey}) {
		return
	}
	namespaces := func(plugin *yaml.Node) []*yaml.Node {
		return plugin.Get("configuration", "exemptions", "namespaces").Elements()
	}
	generated := namespaces(generatedAdmission())[0].String()
	for _, plugin := range m.items(admissionKey, admissionKind).Items {
		for _, namespace := range namespaces(plugin) {
			if namespace.String() == generated {
				remarks.Add(model.Remark{Kind: "repeatedExemptions", Span: namespace.Span(), Name: generated})
			}
		}
	}
}

// remarkOnWorkers remarks on the flags for the control plane that only workers get.
func remarkOnWorkers(machines []*machine) {
	type flag struct {
		component catalog.Component
		name      string
	}
	each := func(ofWorkers bool, visit func(*machine, flag, source.Text)) {
		for _, m := range machines {
			for _, s := range settings {
				for _, entry := range m.given(s).node.Get("extraArgs").Members() {
					if (m.role == worker) == ofWorkers && s.component != catalog.Kubelet {
						visit(m, flag{s.component, entry.Key.String()}, entry.Key)
					}
				}
			}
		}
	}
	used := map[flag]bool{}
	each(false, func(_ *machine, f flag, _ source.Text) { used[f] = true })
	each(true, func(m *machine, f flag, key source.Text) {
		if !used[f] {
			m.config.remarks.Denied(key, "a worker's configuration", distribution.Dropped, "that of the control plane")
		}
	})
}
