package rke1

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// embedded is a document of the API server that cluster.yml may hold below services.kube-api.
type embedded struct {
	keys []string
	// when is the condition under which RKE writes it, and flag names the file.
	when, flag       string
	apiVersion, kind string
	// anyCase says that RKE decodes it with encoding/json.
	anyCase bool
}

var embeddedDocuments = []embedded{
	{[]string{"audit_log", "configuration", "policy"}, "audit", "audit-policy-file", "audit.k8s.io/v1", "Policy", false},
	{[]string{"admission_configuration"}, "admission", "admission-control-config-file", "apiserver.config.k8s.io/v1", "AdmissionConfiguration", false},
	{[]string{"event_rate_limit", "configuration"}, "kube-api.event_rate_limit.enabled", "admission-control-config-file", "eventratelimit.admission.k8s.io/v1alpha1", "Configuration", true},
	{[]string{"secrets_encryption_config", "custom_config"}, "kube-api.secrets_encryption_config.enabled", "encryption-provider-config", "apiserver.config.k8s.io/v1", "EncryptionConfiguration", true},
}

// documents returns those that reach the API server. RKE decodes each, and writes it again with the API version that it knows.
func (c *cluster) documents(flags *yaml.Node) (documents []model.Document) {
	for _, e := range embeddedDocuments {
		node := c.get(slices.Concat([]string{"services", "kube-api"}, e.keys)...)
		if holds, known := c.holds(e.when); !node.Is(yaml.Map) || known && !holds || c.namesOtherFile(flags, e.flag) {
			continue
		}
		if given := node.Get("apiVersion").Text(); e.kind == "Policy" && given.Len() > 0 && given.Known() && given.String() != e.apiVersion && !c.anySpelling {
			c.Remarks.Malformed(given, e.apiVersion)
		}
		// Rancher spells the keys inside in its own way too.
		foreign := c.anySpelling && node.Get("apiVersion") == nil
		for _, header := range [][2]string{{"apiVersion", e.apiVersion}, {"kind", e.kind}} {
			node = yaml.WithEntry(node, source.Plain(header[0]), yaml.NewString(source.Plain(header[1])))
		}
		if plugins, found := node.Entry("plugins"); found && plugins.Value.Is(yaml.List) {
			// RKE adds its own configuration of EventRateLimit and PodSecurity, if the list has none.
			open := *plugins.Value
			open.Open = true
			node = yaml.WithEntry(node, plugins.Key, &open)
		}
		documents = append(documents, model.Document{
			APIVersion: e.apiVersion, Kind: e.kind, Node: node, File: c.From, Foreign: foreign, Decoder: model.Decoder{Name: c.Remarks.By, AnyCase: e.anyCase},
		})
	}
	return documents
}

// namesOtherFile reports whether the user's flag leads the API server away from the file that RKE writes.
func (c *cluster) namesOtherFile(flags *yaml.Node, name string) bool {
	given := flags.Get(name)
	for _, fact := range c.Facts {
		if fact.Name == name && fact.Value == given.String() {
			return false
		}
	}
	return given != nil
}
