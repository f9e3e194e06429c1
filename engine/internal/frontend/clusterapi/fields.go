package clusterapi

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
)

// fieldType is a type as the table of fields names it.
type fieldType string

// The types. An object has fields, and a map any keys.
const (
	objectType  fieldType = "object"
	mapType     fieldType = "map"
	arrayType   fieldType = "array"
	stringType  fieldType = "string"
	integerType fieldType = "integer"
	booleanType fieldType = "boolean"
	anyType     fieldType = "any"
)

// itemStep stands in a path for each item of an array or a map.
const itemStep = "*"

// field is a place in a KubeadmConfigSpec.
type field struct {
	path string
	kind fieldType
	// required says that its object must have it, filled that it may not be empty, and unique that its items' names must differ.
	required, filled, unique bool
	choices                  []string
	below                    map[string]*field
}

//go:embed tables/fields.tsv
var fieldsTable string

// schemas has the spec of each API version, without its group.
var schemas = sync.OnceValue(func() map[string]*field {
	specs := map[string]*field{}
	for _, row := range distribution.Table(fieldsTable, func(row distribution.Row) distribution.Row { return row })() {
		steps, rules := strings.Split(row[0], "."), strings.Split(row[3], ",")
		for version := range strings.SplitSeq(row[1], ",") {
			if specs[version] == nil {
				specs[version] = &field{kind: objectType, below: map[string]*field{}}
			}
			f := &field{path: row[0], kind: fieldType(row[2]), below: map[string]*field{}}
			f.required, f.filled, f.unique = slices.Contains(rules, "required"), slices.Contains(rules, "filled"), slices.Contains(rules, "unique")
			if row[4] != "-" {
				f.choices = strings.Split(row[4], ",")
			}
			specs[version].at(steps[:len(steps)-1]...).below[steps[len(steps)-1]] = f
		}
	}
	return specs
})

// at follows some keys or indexes. It returns nil if the schema has no such place.
func (f *field) at(steps ...string) *field {
	for _, step := range steps {
		if f == nil {
			break
		}
		if f.isCollection() {
			step = itemStep
		}
		f = f.below[step]
	}
	return f
}

func (f *field) isCollection() bool { return f != nil && (f.kind == arrayType || f.kind == mapType) }

// homes lists the paths of the objects that have a key, outside any collection.
func (f *field) homes(key string) (paths []string) {
	if f.kind != objectType {
		return nil
	}
	if f.below[key] != nil {
		paths = append(paths, f.path)
	}
	for _, name := range slices.Sorted(maps.Keys(f.below)) {
		paths = append(paths, f.below[name].homes(key)...)
	}
	return paths
}

// moved says where the settings go that kubeadm, or an earlier API version, has a key for.
// Source: api/bootstrap/kubeadm/v1beta1/conversion.go and the KubeadmConfig controller of Cluster API 1.14.
func moved(key string) string {
	return map[string]string{
		"networking":             "spec.clusterNetwork of the Cluster",
		"kubernetesVersion":      "spec.version of the control plane",
		"clusterName":            "the name of the Cluster",
		"timeoutForControlPlane": "timeouts.controlPlaneComponentHealthCheckSeconds of initConfiguration and joinConfiguration",
		"timeout":                "joinConfiguration.timeouts.tlsBootstrapSeconds",
		"kubeletConfiguration":   "a patch for kubeletconfiguration among files, in patches.directory",
	}[key]
}
