// Package object is the front end for the API objects that hold other things: lists, ConfigMaps and Secrets.
package object

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/cloudinit"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/encoded"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// FrontEnd hands what those objects hold back to the reader.
var FrontEnd = &frontend.FrontEnd{
	// These are apiVersion, kind, --- and KUBELET_ at the start of a text in base64.
	Signs: signs.Signs{Encoded: []string{"YXBpVmVyc2lv", " a2luZDog", " LS0tCm", "S1VCRUxFVF"}},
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

// readConfigMap reads the keys of a ConfigMap or a Secret.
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
	if data != node.Get("data") {
		for _, entry := range node.Get("data").Members() {
			addEncoded(m, "/"+entry.Key.String(), d.Placeholders.Restore(entry.Value.Text()))
		}
	}
	found := m.Finish()
	if found && d.Caveat == model.NoCaveat {
		kind := cmp.Or(suggest.Resembles(frontend.HeaderOf(node).Kind, "Secret"), "ConfigMap")
		d.CheckObjectHeader(node, "Kubernetes", kind, !frontend.LiesAmongPatches(d.File.Place), "v1")
	}
	return found
}

// addEncoded reads a key of a Secret's data, if it is user data or a text that names a component.
func addEncoded(m *frontend.Machine, install string, text source.Text) {
	if cloudinit.IsEncoded(text.String()) {
		m.Add(install, text)
	} else if plain, whole := encoded.Base64(text); whole && encoded.IsBase64(text.String()) && utf8.ValidString(plain.String()) && m.Mentions(plain.String()) {
		m.Add(install, plain)
	}
}
