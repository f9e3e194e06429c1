// Package openshift is the front end for the KubeletConfig of OpenShift's Machine Config Operator.
//
// The operator lays the object's fields over its own template, and writes the result for the nodes of a pool.
// Two objects for one pool are not merged, so each is judged alone.
package openshift

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

const (
	openshift catalog.Component = "openshift"

	group    = "machineconfiguration.openshift.io"
	kind     = "KubeletConfig"
	operator = "the Machine Config Operator"
)

//go:embed tables/facts.tsv
var factsTable string

var facts = distribution.Facts(factsTable)

// FrontEnd reads KubeletConfig.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{Words: []string{kind, "kubeletConfig"}, Nested: []string{"kind: KubeletConfig\n", "kind: KubeletConfig\r", `"KubeletConfig"`}},
	Shapes: []*frontend.Shape{{
		Match: func(h frontend.Header) bool {
			return h.Group() == group && (h.Kind == kind || suggest.Resembles(h.Kind, kind, "KubeletConfiguration") != "")
		},
		Read: read, ReadNested: read, LooksOurs: frontend.Always,
	}},
}

var specKeys = []string{"autoSizingReserved", "kubeletConfig", "logLevel", "machineConfigPoolSelector", "tlsSecurityProfile"}

func read(d *frontend.Documents, object *yaml.Node) bool {
	if d.Caveat == model.NoCaveat {
		d.CheckHeader(object, "OpenShift", kind, group+"/v1")
	}
	from := distribution.FileOf(d.Reader, d.File, source.Text{})
	n := &distribution.Node{
		Node: &model.Node{Name: cmp.Or(model.NameIn(object.Get("metadata", "name").Text()), kind), Pool: true},
		Tool: openshift, Remarks: distribution.Remarks{By: operator}, From: from, Anchor: object.Get("kind").Span(), OwnVersion: true, Facts: facts(),
	}
	spec := n.Remarks.Get(object, "spec", yaml.Map, distribution.Refused)
	checkKeys(&n.Remarks, spec)
	fields := n.Remarks.Get(spec, "kubeletConfig", yaml.Map, distribution.Refused)
	selector := spec.Get("machineConfigPoolSelector")
	if selector == nil && fields.Is(yaml.Map) {
		// Without a selector it is for no pool, so it is a patch or a policy's pattern.
		fields = yaml.Merge(fields, &yaml.Node{Kind: yaml.Map, Open: true})
	}
	n.Holds = func(when string) (holds, known bool) {
		switch when {
		case "control-plane":
			return selector != nil && strings.Contains(selector.Raw.String(), "master"), selector != nil && selector.Raw.Known()
		case "autoSizingReserved":
			return spec.Get(when).String() == "true", spec.Get(when).Text().Known()
		default:
			return fields.Get(when).String() != "", true
		}
	}
	entry, _ := spec.Entry("kubeletConfig")
	d.Set.Plans = append(d.Set.Plans, n.Plan(distribution.Part{
		Component: catalog.Kubelet, Anchor: entry.Key.Span(), ConfigPlace: "spec.kubeletConfig",
		Config: distribution.Fields(catalog.Kubelet, withoutEmpty(fields), from, model.Decoder{Name: operator, AnyCase: true}),
	}))
	return true
}

// checkKeys remarks on the keys of spec that the API server prunes.
func checkKeys(r *distribution.Remarks, spec *yaml.Node) {
	for _, entry := range spec.Members() {
		key := entry.Key.String()
		switch meant, _ := suggest.Nearest(key, slices.Values(specKeys)); {
		case slices.Contains(specKeys, key):
		case len(catalog.FieldHistory("kubelet.config.k8s.io/v1beta1", catalog.Kubelet.ConfigKind(), key)) > 0:
			r.Misplaced(entry.Key, "spec", distribution.Dropped, "spec.kubeletConfig")
		default:
			r.Unknown(entry.Key, "spec", distribution.Dropped, meant)
		}
	}
}

// withoutEmpty drops the fields that hold nothing. The operator neither denies nor merges those.
func withoutEmpty(fields *yaml.Node) *yaml.Node {
	if !fields.Is(yaml.Map) {
		return fields
	}
	kept := *fields
	kept.Entries = slices.DeleteFunc(slices.Clone(fields.Entries), func(entry yaml.Entry) bool {
		value := entry.Value
		return value.Is(yaml.Null) || value.String() == "" && len(value.Entries)+len(value.Items) == 0 && !distribution.IsOpen(value)
	})
	return &kept
}
