package kind

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file checks kind's own fields, which it decodes strictly.
// Source: pkg/apis/config/v1alpha4 and pkg/internal/apis/config/validate.go of kind v0.11.1 to v0.32.0.

// The types that are not objects. Any scalar passes for a string.
const (
	stringType = "string"
	patchType  = "patch"
	boolType   = "bool"
	portType   = "port"
	mapType    = "map"
	listPrefix = "[]"
)

type fieldType struct{ key, of string }

var patchFields = []fieldType{{"kubeadmConfigPatches", "[]patch"}, {"kubeadmConfigPatchesJSON6902", "[]a JSON patch"}}

// fieldsOf returns the fields of an object, which is named as messages call it.
func fieldsOf(object string) []fieldType {
	switch object {
	case "Cluster":
		return append([]fieldType{
			{"kind", stringType}, {"apiVersion", stringType}, {"name", stringType}, {"nodes", "[]a node"}, {"networking", "networking"},
			{"featureGates", mapType}, {"runtimeConfig", mapType}, {"containerdConfigPatches", "[]patch"}, {"containerdConfigPatchesJSON6902", "[]patch"},
		}, patchFields...)
	case "a node":
		return append([]fieldType{
			{"role", stringType}, {"image", stringType}, {"labels", mapType}, {"extraMounts", "[]a mount"}, {"extraPortMappings", "[]a port mapping"},
		}, patchFields...)
	case "networking":
		return []fieldType{
			{"ipFamily", stringType}, {"apiServerPort", portType}, {"apiServerAddress", stringType}, {"podSubnet", stringType},
			{"serviceSubnet", stringType}, {"disableDefaultCNI", boolType}, {"kubeProxyMode", stringType}, {"dnsSearch", "[]string"},
		}
	case "a JSON patch":
		return []fieldType{{"group", stringType}, {"version", stringType}, {"kind", stringType}, {"patch", patchType}}
	case "a mount":
		return []fieldType{{"containerPath", stringType}, {"hostPath", stringType}, {"readOnly", boolType}, {"selinuxRelabel", boolType}, {"propagation", stringType}}
	case "a port mapping":
		return []fieldType{{"containerPort", portType}, {"hostPort", portType}, {"listenAddress", stringType}, {"protocol", stringType}}
	}
	return nil
}

var objects = []string{"Cluster", "a node", "networking", "a mount", "a port mapping"}

type schemaCheck struct {
	*distribution.Remarks
	outcome distribution.Outcome
}

func (c schemaCheck) object(node *yaml.Node, object string) {
	fields := fieldsOf(object)
	var keys []string
	for _, field := range fields {
		keys = append(keys, field.key)
	}
	unknown := &yaml.Node{Kind: yaml.Map}
	for _, entry := range node.Members() {
		hasKey := func(field fieldType) bool { return field.key == entry.Key.String() }
		home := slices.IndexFunc(objects, func(other string) bool { return slices.ContainsFunc(fieldsOf(other), hasKey) })
		switch at := slices.IndexFunc(fields, hasKey); {
		case at >= 0:
			c.value(entry, entry.Value, fields[at].of)
		case home >= 0 && entry.Key.String() != "name":
			c.Misplaced(entry.Key, title(object), c.outcome, strings.Replace(objects[home], "Cluster", "the top level", 1))
		case object != "Cluster" || !strings.EqualFold(entry.Key.String(), "kind") && !strings.EqualFold(entry.Key.String(), "apiVersion"):
			unknown.Entries = append(unknown.Entries, entry)
		}
		if len(entry.Shadowed) > 0 && c.outcome == distribution.Refused {
			c.Add(model.Remark{Kind: "malformedSettings", Span: entry.Key.Span(), Name: "a second " + entry.Key.String(), Suggestion: "the two as one"})
		}
	}
	c.CheckKeys(unknown, title(object), c.outcome, keys...)
}

// title starts a sentence with the name of an object.
func title(object string) string {
	if rest, found := strings.CutPrefix(object, "a "); found {
		return "A " + rest
	}
	return object
}

// value checks the value of an entry, or an item of it.
func (c schemaCheck) value(entry yaml.Entry, node *yaml.Node, of string) {
	if node.Kind == yaml.Null || node.Tagged || !node.Value.Known() {
		return
	}
	isScalar := node.Kind != yaml.Map && node.Kind != yaml.List
	expected := ""
	switch item, isList := strings.CutPrefix(of, listPrefix); {
	case isList && node.Kind == yaml.List:
		for _, element := range node.Items {
			c.value(entry, element, item)
		}
	case isList:
		expected = "a list"
	case of == patchType:
		expected = unless(isScalar, "each patch as a string, after a |")
	case of == stringType:
		expected = unless(isScalar || !node.Raw.Known(), "a single value")
	case of == boolType:
		expected = unless(node.Kind == yaml.Bool || slices.Contains([]string{"y", "yes", "on", "n", "no", "off"}, strings.ToLower(node.String())), "true or false, without quotes")
	case of == portType:
		port, err := strconv.ParseFloat(node.String(), 64)
		expected = unless(node.Kind != yaml.String && err == nil && port >= -1 && port <= 65535, "a number up to 65535, without quotes")
	case node.Kind != yaml.Map && node != entry.Value:
		expected = "a list of maps"
	case node.Kind != yaml.Map:
		expected = "a map"
	case of == mapType:
		for _, member := range node.Entries {
			c.value(member, member.Value, stringType)
		}
	default:
		c.object(node, of)
	}
	if expected != "" {
		c.Mistyped(entry.Key, expected, c.outcome)
	}
}

func unless(fits bool, expected string) string {
	if fits {
		return ""
	}
	return expected
}

// choice remarks on a value that is none of some words.
func (c schemaCheck) choice(node *yaml.Node, words ...string) {
	if last := len(words) - 1; node.String() != "" && node.Value.Known() && !slices.Contains(words, node.String()) {
		c.Malformed(node.Value, strings.Join(words[:last], ", ")+" or "+words[last])
	}
}

// values checks what kind validates once it has decoded the file. The rules for kubeadm and kube-proxy judge the rest.
func (c schemaCheck) values(spec *yaml.Node) {
	nodes := spec.Get("nodes")
	published := map[string]bool{}
	for _, node := range nodes.Elements() {
		c.choice(node.Get("role"), "control-plane", "worker")
		for _, mount := range node.Get("extraMounts").Elements() {
			c.choice(mount.Get("propagation"), "None", "HostToContainer", "Bidirectional")
		}
		for _, mapping := range node.Get("extraPortMappings").Elements() {
			protocol, port := cmp.Or(strings.ToUpper(mapping.Get("protocol").String()), "TCP"), mapping.Get("hostPort")
			if protocol != "TCP" && protocol != "UDP" && protocol != "SCTP" {
				c.choice(mapping.Get("protocol"), "TCP", "UDP", "SCTP")
			}
			key := cmp.Or(mapping.Get("listenAddress").String(), "0.0.0.0") + " " + port.String() + " " + protocol
			if published[key] && port.Is(yaml.Int) && mapping.Raw.Known() && port.String() != "0" && port.String() != "-1" {
				c.Add(model.Remark{Kind: "malformedSettings", Span: port.Span(), Name: "a second mapping of port " + port.String(), Suggestion: "another hostPort"})
			}
			published[key] = true
		}
	}
	if len(nodes.Elements()) > 0 && !nodes.Open && !slices.ContainsFunc(nodes.Items, func(node *yaml.Node) bool { return node.Get("role").String() != "worker" }) {
		entry, _ := spec.Entry("nodes")
		c.Malformed(entry.Key, "a node with the role control-plane too")
	}
	if networking := spec.Get("networking"); networking != nil && !networking.Open {
		c.subnets(networking.Get("podSubnet"), networking.Get("ipFamily").String())
		c.subnets(networking.Get("serviceSubnet"), networking.Get("ipFamily").String())
	}
}

// subnets remarks on ranges that do not fit the cluster's one family.
func (c schemaCheck) subnets(ranges *yaml.Node, family string) {
	first, _, several := strings.Cut(ranges.String(), ",")
	prefix, err := netip.ParsePrefix(first)
	switch {
	case err != nil:
	case (family == "" || family == "ipv4") && (several || !prefix.Addr().Is4()):
		c.Malformed(ranges.Value, "one IPv4 range, or set ipFamily")
	case family == "ipv6" && (several || prefix.Addr().Is4()):
		c.Malformed(ranges.Value, "one IPv6 range, or change ipFamily")
	}
}

// firstCheckedFamily needs kind v0.23.0, which refuses an ipFamily that it does not know.
const firstCheckedFamily catalog.Minor = 30

func (c *cluster) familyRemarks(minor catalog.Minor) []model.Remark {
	check := schemaCheck{Remarks: &distribution.Remarks{By: program}}
	if minor >= firstCheckedFamily && c.isWhole && !c.isOld {
		check.choice(c.spec.Get("networking", "ipFamily"), "ipv4", "ipv6", "dual")
	}
	return check.List
}
