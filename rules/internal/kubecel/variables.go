package kubecel

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
)

// namespaces qualify functions, as in format.named() and ip.isCanonical().
const namespaces = "format ip jsonpatch"

// libraryFunctions are those that Kubernetes adds to CEL, in any release.
const libraryFunctions = `
	isSorted sum min max includes find findAll
	url isURL getScheme getHost getHostname getPort getEscapedPath getQuery
	quantity isQuantity sign isGreaterThan isLessThan compareTo asApproximateFloat asInteger isInteger add sub
	ip isIP isCanonical family isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast
	cidr isCIDR containsIP containsCIDR masked prefixLength isMask
	semver isSemver major minor patch escapeKey
	named validate dns1123Label dns1123Subdomain dns1035Label qualifiedName dns1123LabelPrefix
	dns1123SubdomainPrefix dns1035LabelPrefix labelValue uri uuid byte date datetime
	path group serviceAccount resource subresource namespace name fieldSelector labelSelector
	check allowed reason errored error`

const (
	reviewType      = "SubjectAccessReviewSpec"
	resourceType    = "ResourceAttributes"
	nonResourceType = "NonResourceAttributes"
	selectorType    = "SelectorAttributes"
	requirementType = "SelectorRequirement"
	userType        = "UserInfo"
)

func variableType(name string) (*cel.Type, bool) {
	switch name {
	case "request":
		return cel.ObjectType(reviewType), true
	case "user":
		return cel.ObjectType(userType), true
	case "claims":
		return cel.MapType(cel.StringType, cel.AnyType), true
	}
	return nil, false
}

// fieldsOf gives the fields of an object type, or nil.
func fieldsOf(object string) map[string]*cel.Type {
	text, texts := cel.StringType, cel.ListType(cel.StringType)
	switch object {
	case reviewType:
		return map[string]*cel.Type{
			"resourceAttributes": cel.ObjectType(resourceType), "nonResourceAttributes": cel.ObjectType(nonResourceType),
			"user": text, "groups": texts, "extra": cel.MapType(text, texts), "uid": text,
		}
	case resourceType:
		return map[string]*cel.Type{
			"namespace": text, "verb": text, "group": text, "version": text, "resource": text, "subresource": text,
			"name": text, "fieldSelector": cel.ObjectType(selectorType), "labelSelector": cel.ObjectType(selectorType),
		}
	case nonResourceType:
		return map[string]*cel.Type{"path": text, "verb": text}
	case selectorType:
		return map[string]*cel.Type{"rawSelector": text, "requirements": cel.ListType(cel.ObjectType(requirementType))}
	case requirementType:
		return map[string]*cel.Type{"key": text, "operator": text, "values": texts}
	case userType:
		return map[string]*cel.Type{"username": text, "uid": text, "groups": texts, "extra": cel.MapType(text, texts)}
	}
	return nil
}

// provider tells the type checker about the object types.
type provider struct{ *types.Registry }

func (p provider) FindStructType(name string) (*types.Type, bool) {
	if fieldsOf(name) != nil {
		return types.NewTypeTypeWithParam(cel.ObjectType(name)), true
	}
	return p.Registry.FindStructType(name)
}

func (p provider) FindStructFieldType(object, field string) (*types.FieldType, bool) {
	if fieldType, ok := fieldsOf(object)[field]; ok {
		return &types.FieldType{Type: fieldType}, true
	}
	return p.Registry.FindStructFieldType(object, field)
}
