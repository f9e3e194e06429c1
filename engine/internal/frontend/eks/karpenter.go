package eks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file reads Karpenter's objects, as pkg/apis and pkg/providers/amifamily of aws/karpenter-provider-aws v0.37.0 to v1.14.1 do.

const (
	nodeClassGroup                = "karpenter.k8s.aws"
	karpenter      model.Provider = "Karpenter"
)

var (
	// The API server drops a key that the schema lacks, or refuses it if the client asks for that, as kubectl does.
	nodeClassSpec = section{place: "spec", keys: []string{"kubelet", "userData", "amiFamily"}, fieldsHome: "spec.kubelet", outcome: distribution.MaybeRefused}
	// karpenterFields are all that the releases take. Later source takes any of the kubelet's.
	karpenterFields = []string{
		"clusterDNS", "cpuCFSQuota", "evictionHard", "evictionMaxPodGracePeriod", "evictionSoft", "evictionSoftGracePeriod",
		"imageGCHighThresholdPercent", "imageGCLowThresholdPercent", "kubeReserved", "maxPods", "podsPerCore", "systemReserved",
	}
)

func isNodeClass(h frontend.Header) bool {
	return h.Group() == nodeClassGroup && suggest.Resembles(h.Kind, "EC2NodeClass", "AWSNodeTemplate") != ""
}

func isNodePool(h frontend.Header) bool {
	return h.Group() == "karpenter.sh" && (h.Kind == "NodePool" || h.Kind == "Provisioner")
}

// nodeClass is the spec of an EC2NodeClass that is being read.
type nodeClass struct {
	*frontend.Documents
	spec    *yaml.Node
	remarks distribution.Remarks
	// comesLast says that Karpenter's NodeConfig follows the user's, as it does from the API's v1 on.
	comesLast bool
	// why completes "open because ...", if the spec may not be the whole one.
	why string
}

func readNodeClass(d *frontend.Documents, object *yaml.Node) bool {
	c := nodeClass{Documents: d, remarks: distribution.Remarks{By: string(karpenter)}, comesLast: object.Get("apiVersion").String() == nodeClassGroup+"/v1"}
	c.spec = c.remarks.Get(object, "spec", yaml.Map, distribution.Refused)
	nodeClassSpec.check(&c.remarks, c.spec)
	if len(c.remarks.List) == 0 && c.spec.Get("kubelet") == nil && c.spec.Get("userData") == nil {
		return false
	}
	if frontend.LiesAmongPatches(d.File.Place) && c.spec.Get("subnetSelectorTerms") == nil {
		c.why = "it is a patch"
	}
	c.read(object.Get("metadata", "name").Text(), object.Entries[0].Key)
	return true
}

// readChartValues reads a map that has the keys of a node class, as the values of a chart that makes one do.
func readChartValues(d *frontend.Documents, node *yaml.Node) bool {
	if !node.Get("kubelet").Is(yaml.Map) || !frontend.HeaderOf(node).Has("amiSelectorTerms", "amiFamily") {
		return false
	}
	// The search goes on into its user data.
	spec := yaml.WithEntry(node, source.Plain("userData"), nil)
	c := nodeClass{Documents: d, spec: spec, remarks: distribution.Remarks{By: string(karpenter)}, why: "another program makes the node class"}
	c.read(node.Get("name").Text(), keyOf(node, "kubelet"))
	return true
}

func (c *nodeClass) read(name, anchor source.Text) {
	node := &model.Node{Name: cmp.Or(model.NameIn(name), "node"), Pool: true}
	m := c.NewMachine(c.File)
	data := readUserData(m, c.remarks.Get(c.spec, "userData", yaml.String, distribution.Refused).Text())
	m.Finish()

	family := c.family()
	s := newStart(c.Reader, c.File, model.Unlaunched, keyOf(c.spec, "kubelet").Span().Or(anchor.Span()))
	s.Provider = karpenter
	switch name := strings.ToLower(family); {
	case name == "al2023", name == "" && len(data.configs) > 0:
		s.Launcher = nodeadm
	case name == "al2", name == "ubuntu":
		s.Launcher = bootstrap
	case name == "custom":
		// Karpenter passes the user data on as it is, and its own settings not at all.
		own := newStart(c.Reader, c.File, nodeadm, keyOf(c.spec, "userData").Span())
		if own.mergeAll(data); len(data.configs) > 0 {
			addPlans(c.Reader, node, own)
		}
		data = userData{others: data.others}
		fallthrough
	default:
		s.doubt(model.Part, "its image is not known to kubevet")
	}
	fields := typedFields(&c.remarks, c.remarks.Get(c.spec, "kubelet", yaml.Map, distribution.Refused), "spec.kubelet")
	if c.why == "" {
		fields = pairedFields(&c.remarks, fields, s.Extent)
	} else {
		s.doubt(model.Part, c.why)
	}
	apart := s.adopt(data, family)
	if s.Launcher == nodeadm && c.comesLast {
		c.dropOverridden(s, fields, family != "")
	}
	s.addFields(fields, c.File)
	s.addRemarks(c.remarks)
	if s.Launcher == model.Unlaunched && len(s.Config) == 0 {
		s.addRemarksAlone(c.Reader, node)
	} else {
		addPlans(c.Reader, node, s)
	}
	addPlans(c.Reader, node, apart...)
}

// family returns the family of the images as it is written, or "" if it is not known.
func (c *nodeClass) family() string {
	if family := c.spec.Get("amiFamily").Text(); family.Len() > 0 {
		return model.NameIn(family)
	}
	for _, term := range c.spec.Get("amiSelectorTerms").Elements() {
		if family, _, _ := term.Get("alias").Text().Cut("@"); family.Len() > 0 {
			return model.NameIn(family)
		}
	}
	return ""
}

// dropOverridden takes out of the user's NodeConfigs the fields that Karpenter's own has too.
func (c *nodeClass) dropOverridden(s start, fields *yaml.Node, surely bool) {
	outcome := distribution.Dropped
	if !surely {
		outcome = outcome.Doubted()
	}
	always := yaml.Merge(yaml.Nest(yaml.NewUnknown(source.Span{}), "maxPods"), yaml.Nest(yaml.NewUnknown(source.Span{}), "registerWithTaints"))
	own := always
	if fields.Is(yaml.Map) {
		own = yaml.Merge(always, fields)
	}
	for i, document := range s.Config {
		if entry, found := document.Node.Entry("clusterDNS"); found && own.Get("clusterDNS") == nil {
			// Karpenter gives the address of the cluster's DNS service, if it finds one.
			c.remarks.Denied(entry.Key, "spec.userData", distribution.MaybeDropped, "spec.kubelet.clusterDNS")
		}
		s.Config[i].Node = c.without(document.Node, own, "spec.kubelet", outcome)
	}
	s.addFields(always, nil)
}

// without returns a map without the values that another, which lies at a place, replaces.
func (c *nodeClass) without(object, later *yaml.Node, place string, outcome distribution.Outcome) *yaml.Node {
	replacing := valuesOf(later)
	return rewrite(object, func(entry yaml.Entry) *yaml.Node {
		key := entry.Key.String()
		instead := place + "." + key
		switch {
		case replacing[key] == nil:
			return entry.Value
		case entry.Value.Is(yaml.Map) && replacing[key].Is(yaml.Map):
			return c.without(entry.Value, replacing[key], instead, outcome)
		case key == "registerWithTaints":
			instead = "the taints of the NodePool"
		}
		if !sameValue(entry.Value, replacing[key]) {
			c.remarks.Denied(entry.Key, "spec.userData", outcome, instead)
		}
		return nil
	})
}

func sameValue(a, b *yaml.Node) bool {
	return a.String() == b.String() && slices.EqualFunc(a.Items, b.Items, sameValue)
}

// typedFields returns those of the kubelet's fields at a place that Karpenter's schema has.
func typedFields(remarks *distribution.Remarks, fields *yaml.Node, place string) *yaml.Node {
	if !fields.Is(yaml.Map) {
		return fields
	}
	schema := section{
		place: place, keys: karpenterFields, others: []string{"containerRuntime"}, closed: true, fieldsHome: "spec.userData of the EC2NodeClass", outcome: distribution.MaybeRefused,
	}
	schema.check(remarks, fields)
	return rewrite(fields, func(field yaml.Entry) *yaml.Node {
		switch name := field.Key.String(); {
		case !slices.Contains(karpenterFields, name):
			return nil
		case name == "maxPods":
			return unlessExpression(field)
		case name == "kubeReserved" || name == "systemReserved":
			return rewrite(field.Value, unlessExpression)
		}
		return field.Value
	})
}

// unlessExpression returns a value, or an unknown one for an expression, which later source takes for an amount.
func unlessExpression(entry yaml.Entry) *yaml.Node {
	if entry.Value.Is(yaml.String) && strings.ContainsAny(entry.Value.String(), "(*?") {
		return yaml.NewUnknown(entry.Value.Span())
	}
	return entry.Value
}

// pairedFields returns the fields without the signals that have only a soft threshold or only a grace period, which Karpenter refuses.
func pairedFields(remarks *distribution.Remarks, fields *yaml.Node, extent model.Extent) *yaml.Node {
	fields = withoutUnpaired(remarks, fields, "evictionSoftGracePeriod", "evictionSoft")
	if extent == model.Whole {
		// The kubelet's own rule says the rest.
		return fields
	}
	return withoutUnpaired(remarks, fields, "evictionSoft", "evictionSoftGracePeriod")
}

func withoutUnpaired(remarks *distribution.Remarks, fields *yaml.Node, name, other string) *yaml.Node {
	if !fields.Get(name).Is(yaml.Map) || fields.Open || distribution.IsOpen(fields.Get(other)) {
		return fields
	}
	others := valuesOf(fields.Get(other))
	return yaml.WithEntry(fields, keyOf(fields, name), rewrite(fields.Get(name), func(signal yaml.Entry) *yaml.Node {
		if others[signal.Key.String()] != nil {
			return signal.Value
		}
		remarks.Denied(signal.Key, name+" unless "+other+" has it too", distribution.Refused, "")
		return nil
	}))
}

// readNodePool reads the kubelet's settings in the objects that had them before the API's v1.
func readNodePool(d *frontend.Documents, object *yaml.Node) bool {
	spec, key, place := object.Get("spec", "template", "spec"), "kubelet", "spec.template.spec"
	if object.Get("kind").String() == "Provisioner" {
		spec, key, place = object.Get("spec"), "kubeletConfiguration", "spec"
	}
	if spec.Get(key) == nil {
		return false
	}
	node := &model.Node{Name: cmp.Or(model.NameIn(object.Get("metadata", "name").Text()), "node"), Pool: true}
	remarks := distribution.Remarks{By: string(karpenter)}
	s := newStart(d.Reader, d.File, model.Unlaunched, keyOf(spec, key).Span())
	if object.Get("apiVersion").String() == "karpenter.sh/v1" {
		remarks.Misplaced(keyOf(spec, key), place, distribution.MaybeRefused, "the spec of the node class")
		s.addRemarks(remarks)
		s.addRemarksAlone(d.Reader, node)
		return true
	}
	s.doubt(model.Part, "its node class decides on the image and the user data")
	fields := typedFields(&remarks, remarks.Get(spec, key, yaml.Map, distribution.Refused), place+"."+key)
	if !frontend.LiesAmongPatches(d.File.Place) {
		fields = pairedFields(&remarks, fields, s.Extent)
	}
	s.addFields(fields, d.File)
	s.addRemarks(remarks)
	addPlans(d.Reader, node, s)
	return true
}
