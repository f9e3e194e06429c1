package kopskeys

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"strings"
)

// key is a key of a manifest in one release. One of an object's own spec has only a section and a name.
type key struct{ section, name, kind, flag, options string }

// field is a field of a Go struct.
type field struct {
	name, goType string
	tag          reflect.StructTag
}

func (f field) jsonName() string {
	name, _, _ := strings.Cut(f.tag.Get("json"), ",")
	return cmp.Or(name, f.name)
}

// structs holds the fields of a package's structs by type.
type structs map[string][]field

// sections maps each component to the struct of its settings.
var sections = map[string]string{
	"kubelet":                 "KubeletConfigSpec",
	"kube-proxy":              "KubeProxyConfig",
	"kube-apiserver":          "KubeAPIServerConfig",
	"kube-controller-manager": "KubeControllerManagerConfig",
	"kube-scheduler":          "KubeSchedulerConfig",
}

var kinds = map[string]string{
	"bool": "bool", "string": "string", "int": "int", "int32": "int", "int64": "int", "float32": "number", "float64": "number",
	"metav1.Duration": "duration", "resource.Quantity": "quantity", "[]string": "list", "map[string]string": "map",
}

// readKeys lists the keys of one release, whose files are given by path.
func readKeys(read func(path string) (string, error)) (keys []key, err error) {
	written, passed := structs{}, structs{}
	for path, into := range map[string]structs{
		"v1alpha2/componentconfig.go": written, "v1alpha2/cluster.go": written, "v1alpha2/instancegroup.go": written, "componentconfig.go": passed,
	} {
		content, err := read("pkg/apis/kops/" + path)
		if err != nil {
			return nil, err
		}
		if err := into.parse(path, content); err != nil {
			return nil, err
		}
	}
	for section, name := range sections {
		if len(written[name]) == 0 || len(passed[name]) == 0 {
			return nil, fmt.Errorf("there is no struct %s", name)
		}
		keys = append(keys, written.keys(passed, section, name, "")...)
	}
	for _, kind := range []string{"Cluster", "InstanceGroup"} {
		for _, f := range written[kind+"Spec"] {
			if f.jsonName() != "-" {
				keys = append(keys, key{section: kind, name: f.jsonName()})
			}
		}
	}
	return keys, nil
}

func (s structs) parse(path, content string) error {
	file, err := parser.ParseFile(token.NewFileSet(), path, content, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.TypeSpec)
		if !ok {
			continue
		}
		if object, ok := spec.Type.(*ast.StructType); ok {
			for _, f := range object.Fields.List {
				if f.Tag != nil && len(f.Names) == 1 {
					s[spec.Name.Name] = append(s[spec.Name.Name], field{f.Names[0].Name, types.ExprString(f.Type), reflect.StructTag(strings.Trim(f.Tag.Value, "`"))})
				}
			}
		}
	}
	return nil
}

// keys lists the keys of a struct and of those inside it. Their flags are those of the same fields in the structs that are passed on.
func (s structs) keys(passed structs, section, name, prefix string) (keys []key) {
	for _, f := range s[name] {
		if f.jsonName() == "-" {
			continue
		}
		goType := strings.TrimPrefix(f.goType, "*")
		k := key{section: section, name: prefix + f.jsonName(), kind: strings.TrimSuffix(f.goType, goType) + cmp.Or(kinds[goType], "other")}
		if s[goType] != nil {
			k.kind = "object"
			keys = append(keys, s.keys(passed, section, goType, k.name+".")...)
		}
		for _, twin := range passed[name] {
			if strings.EqualFold(twin.name, f.name) {
				k.flag, k.options = flagOf(twin.tag, f.tag)
			}
		}
		keys = append(keys, k)
	}
	return keys
}

// flagOf reads the tags of a field as it is passed on and as it is written. The latter keeps the flag of a field that has moved to the file.
func flagOf(passed, written reflect.StructTag) (flag, options string) {
	flag, option, _ := strings.Cut(passed.Get("flag"), ",")
	if flag == "-" {
		if flag = strings.Trim(written.Get("flag"), "-"); flag == "" {
			return "", ""
		}
		return flag, "file"
	}
	if empty := passed.Get("flag-empty"); empty != "" {
		option += " empty=" + empty
	}
	if passed.Get("flag-include-empty") == "true" {
		option += " keeps-empty"
	}
	return flag, strings.TrimSpace(option)
}
