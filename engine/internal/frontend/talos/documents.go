package talos

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file gives the documents of the components that Talos writes from its configuration.

// Talos decodes some of them into the components' own types first.
var (
	strictly  = model.Decoder{Name: "Talos", Strict: true}
	leniently = model.Decoder{Name: "Talos"}
)

func (m *machine) documentsOf(g given, minor catalog.Minor, releases distribution.Run) []model.Document {
	fields := follow(g.node, g.configKeyIn(g.place))
	if g.configKeyIn(g.place) == "" {
		fields = nil
	}
	switch g.component {
	case catalog.Kubelet:
		providers := cmp.Or(m.config.ofKind("KubeCredentialProviderConfig").Get("configuration"), g.node.Get("credentialProviderConfig"))
		return append(distribution.Fields(g.component, fields, m.fileOf(fields), strictly), m.asWritten("CredentialProviderConfig", providers, leniently)...)
	case catalog.Scheduler:
		decoder := leniently
		// From 1.13.3 the scheduler gets the fields as they are written.
		if releases.First > 13 || m.release.minor == 13 && m.release.patch >= 3 {
			decoder = model.Decoder{}
		}
		return distribution.Fields(g.component, withoutHeader(fields), m.fileOf(fields), decoder)
	case catalog.KubeProxy:
		return distribution.Fields(g.component, withoutHeader(fields), m.fileOf(fields), model.Decoder{})
	case catalog.APIServer:
		return slices.Concat(
			m.asWritten("Policy", cmp.Or(m.config.ofKind("KubeAuditPolicyConfig").Get("configuration"), g.node.Get("auditPolicy")), strictly),
			m.headed("AdmissionConfiguration", m.admission(), minor, model.Decoder{}),
			m.headed("AuthorizationConfiguration", m.authorizers(g, releases), minor, leniently),
			m.headed("AuthenticationConfiguration", m.config.ofKind("KubeAuthenticationConfig").Get("configuration"), minor, model.Decoder{}),
			m.headed("EncryptionConfiguration", m.config.ofKind("KubeEtcdEncryptionConfig").Get("config"), minor, model.Decoder{}),
		)
	}
	return nil
}

// fileOf returns the file that has written a node last, or nil if it is all generated.
func (m *machine) fileOf(node *yaml.Node) *model.File {
	at := lastWritten(node)
	if at.IsZero() {
		return nil
	}
	for _, l := range slices.Backward(m.layers) {
		if l.file != nil && l.file.Path == at.File.Path {
			return l.file
		}
	}
	return m.from
}

func lastWritten(node *yaml.Node) source.Span {
	at := node.Span()
	for _, entry := range node.Members() {
		if at.IsZero() {
			at = entry.Key.Span().Or(lastWritten(entry.Value))
		}
	}
	for _, item := range node.Elements() {
		if at.IsZero() {
			at = lastWritten(item)
		}
	}
	return at
}

// asWritten returns a document whose header is the user's.
func (m *machine) asWritten(kind string, node *yaml.Node, decoder model.Decoder) []model.Document {
	if !node.Is(yaml.Map) || len(node.Entries) == 0 {
		return nil
	}
	// Another patch may supply the header of what is merged.
	partial := node.Open || m.base == unknownBase && kind != "Policy" && node.Get("apiVersion") == nil
	return []model.Document{{APIVersion: node.Get("apiVersion").String(), Kind: kind, Node: node, File: m.fileOf(node), Decoder: decoder, Partial: partial}}
}

// headed returns a document that Talos gives the header of a minor, if that has the kind.
func (m *machine) headed(kind string, node *yaml.Node, minor catalog.Minor, decoder model.Decoder) []model.Document {
	for _, version := range catalog.APIVersions(kind) {
		if _, served := catalog.KindAt(version, kind, minor); served && node.Is(yaml.Map) {
			return []model.Document{{APIVersion: version, Kind: kind, Node: withoutHeader(node), File: m.fileOf(node), Decoder: decoder}}
		}
	}
	return nil
}

func withoutHeader(node *yaml.Node) *yaml.Node {
	if !node.Is(yaml.Map) {
		return node
	}
	return yaml.WithEntry(yaml.WithEntry(node, source.Plain("apiVersion"), nil), source.Plain("kind"), nil)
}

// items returns those of a list of the API server's section and those that are documents of a kind, with only the keys that the API server gets.
func (m *machine) items(key, kind string) *yaml.Node {
	section := m.config.get("cluster", "apiServer", key)
	list := &yaml.Node{Kind: yaml.List, Open: distribution.IsOpen(section) || m.base == unknownBase || m.hasUnknownLayer()}
	for _, item := range slices.Concat(section.Elements(), m.config.allOfKind(kind)) {
		list.Items = append(list.Items, withKeysOf(kind, item))
	}
	return list
}

// The two places of the admission plugins' configuration.
const (
	admissionKey  = "admissionControl"
	admissionKind = "KubeAdmissionControlConfig"
)

// generatedAdmission returns the one plugin that a generated configuration sets up.
func generatedAdmission() *yaml.Node {
	return generatedSections().Get("cluster", "apiServer", admissionKey).Items[0]
}

func (m *machine) admission() *yaml.Node {
	plugins := m.items(admissionKey, admissionKind)
	if len(plugins.Items) == 0 {
		return nil
	}
	generated := generatedAdmission()
	for i, plugin := range plugins.Items {
		// A patch by itself is merged into a configuration that has the header already.
		if own := plugin.Get("configuration"); plugins.Open && own.Is(yaml.Map) && plugin.Get("name").String() == generated.Get("name").String() {
			header := without(without(generated.Get("configuration"), []string{"defaults"}), []string{"exemptions"})
			plugins.Items[i] = with(plugin, "configuration", yaml.Merge(header, own))
		}
	}
	return yaml.Nest(plugins, "plugins")
}

// authorizers returns nil if the API server gets a mode in their place. Talos adds the two that a section lacks.
func (m *machine) authorizers(g given, releases distribution.Run) *yaml.Node {
	list := m.items("authorizationConfig", "KubeAuthorizerConfig")
	hasModes, _ := m.holds(g, "modes")
	if hasModes || len(list.Items) == 0 && (list.Open || !sections()["cluster.apiServer"]["authorizationConfig"].releases.Covers(releases)) {
		return nil
	}
	for i, stock := range [][2]string{{"Node", "node"}, {"RBAC", "rbac"}} {
		isStock := func(item *yaml.Node) bool {
			return item.Get("type").String() == stock[0] || item.Get("name").String() == stock[1] && g.isDocument()
		}
		if !slices.ContainsFunc(list.Items, isStock) && (!g.isDocument() || m.base != noBase || len(list.Items) == i) {
			item := yaml.Merge(yaml.Nest(yaml.NewString(source.Plain(stock[0])), "type"), yaml.Nest(yaml.NewString(source.Plain(stock[1])), "name"))
			list.Items = slices.Insert(list.Items, min(i, len(list.Items)), item)
		}
	}
	return yaml.Nest(list, "authorizers")
}
