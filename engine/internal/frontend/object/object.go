// Package object is the front end for the API objects that hold other things: lists, ConfigMaps and Secrets.
package object

import (
	"cmp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/cloudinit"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// FrontEnd hands what those objects hold back to the reader.
var FrontEnd = &frontend.FrontEnd{
	Shapes: []*frontend.Shape{
		{Match: isList, Read: readList, Use: frontend.General},
		{Match: isConfigMap, Read: readConfigMap, ReadNested: readConfigMap, Use: frontend.General},
	},
}

func isList(h frontend.Header) bool {
	return strings.HasSuffix(h.Kind, "List") && h.Has("items") || h.Kind == "Template" && h.Has("objects")
}

func readList(d *frontend.Documents, list *yaml.Node) bool {
	found := false
	for _, item := range cmp.Or(list.Get("items"), list.Get("objects")).Elements() {
		found = frontend.HeaderOf(item).ConfigurationGroup() == "" && d.ReadObject(item) || found
	}
	return found
}

func isConfigMap(h frontend.Header) bool {
	return h.Group() == "" &&
		(h.Kind == "Secret" || h.Kind == "ConfigMap" || h.Has("data") && (h.Kind == "" && h.APIVersion == "v1" || suggest.Resembles(h.Kind, "ConfigMap") != ""))
}

// readConfigMap reads the keys of a ConfigMap, and those of a Secret that are not encoded or are user data.
func readConfigMap(d *frontend.Documents, node *yaml.Node) bool {
	name, data := node.Get("metadata", "name").String(), node.Get("data")
	if node.Get("kind").String() == "Secret" {
		// A pod's volume finds a Secret under this name, apart from a ConfigMap of the same one.
		name, data = model.SecretName(name), node.Get("stringData")
	}
	m := &frontend.Machine{Reader: d.Reader, Outer: d.File, Name: model.ConfigMapMachine(name)}
	for _, entry := range data.Members() {
		m.Add("/"+entry.Key.String(), entry.Value.Text())
	}
	for _, entry := range node.Get("data").Members() {
		if text := entry.Value.Text(); data != node.Get("data") && cloudinit.IsEncoded(d.Placeholders.Restore(text).String()) {
			m.Add("/"+entry.Key.String(), text)
		}
	}
	found := m.Finish()
	if found && d.Caveat == model.NoCaveat {
		kind := cmp.Or(suggest.Resembles(frontend.HeaderOf(node).Kind, "Secret"), "ConfigMap")
		d.CheckObjectHeader(node, "Kubernetes", kind, !frontend.LiesAmongPatches(d.File.Place), "v1")
	}
	return found
}
