//go:build ignore

// This program prints tables/fields.tsv from a clone of github.com/kubernetes-sigs/cluster-api:
//
//	go run generate.go CLONE >tables/fields.tsv
package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

const definition = "bootstrap/kubeadm/config/crd/bases/bootstrap.cluster.x-k8s.io_kubeadmconfigs.yaml"

var releases = strings.Fields("v0.3.25 v0.4.8 v1.0.0 v1.1.0 v1.2.0 v1.3.0 v1.4.0 v1.5.0 v1.6.0 v1.7.0 v1.8.0 v1.9.0 v1.10.0 v1.11.0 v1.12.0 v1.13.0 v1.14.0")

// unread are the fields whose content reaches no component.
var unread = []string{"diskSetup", "kubeConfig", "mounts", "ntp", "users", "valueFrom"}

type schema struct {
	Type                               string
	Properties                         map[string]*schema
	Items, AdditionalProperties        *schema
	Required, Enum                     []string
	MinItems, MinLength, MinProperties int
	Validations                        []struct{ Message string } `json:"x-kubernetes-validations"`
}

type field struct {
	kind           string
	rules, choices []string
}

// fields has those of one API version by their paths.
type fields map[string]field

// add keeps of a field what holds in every release that has it.
func (all fields) add(path string, s *schema, required bool) {
	f := field{kind: cmp.Or(s.Type, "any"), choices: s.Enum}
	if s.AdditionalProperties != nil {
		f.kind = "map"
	}
	if slices.Contains(unread, path[strings.LastIndex(path, ".")+1:]) {
		all[path] = field{kind: "any"}
		return
	}
	unique := len(s.Validations) > 0 && strings.HasSuffix(s.Validations[0].Message, "name must be unique")
	for rule, holds := range map[string]bool{"required": required, "filled": s.MinItems+s.MinLength+s.MinProperties > 0, "unique": unique} {
		if earlier, seen := all[path]; holds && (!seen || slices.Contains(earlier.rules, rule)) {
			f.rules = append(f.rules, rule)
		}
	}
	if earlier, seen := all[path]; seen && earlier.kind != f.kind {
		f.kind = "any"
	} else if f.choices = append(f.choices, earlier.choices...); seen && (len(earlier.choices) == 0 || len(s.Enum) == 0) {
		f.choices = nil
	}
	all[path] = f
	for key, inner := range s.Properties {
		all.add(path+"."+key, inner, slices.Contains(s.Required, key))
	}
	if item := cmp.Or(s.Items, s.AdditionalProperties); item != nil {
		all.add(path+".*", item, false)
	}
}

func main() {
	byVersion := map[string]fields{}
	for _, release := range releases {
		text, err := exec.Command("git", "-C", os.Args[1], "show", release+":"+definition).Output()
		var crd struct {
			Spec struct {
				Versions []struct {
					Name   string
					Schema struct{ OpenAPIV3Schema schema }
				}
			}
		}
		if err = cmp.Or(err, yaml.Unmarshal(text, &crd)); err != nil {
			log.Fatal(release, ": ", err)
		}
		for _, version := range crd.Spec.Versions {
			if byVersion[version.Name] == nil {
				byVersion[version.Name] = fields{}
			}
			for key, s := range version.Schema.OpenAPIV3Schema.Properties["spec"].Properties {
				byVersion[version.Name].add(key, s, false)
			}
		}
	}
	delete(byVersion, "v1alpha2")
	type row struct{ path, rest string }
	rows := map[row][]string{}
	for _, version := range slices.Sorted(maps.Keys(byVersion)) {
		for path, f := range byVersion[version] {
			words := func(list []string) string {
				return cmp.Or(strings.Join(slices.Compact(slices.Sorted(slices.Values(list))), ","), "-")
			}
			r := row{path, f.kind + "\t" + words(f.rules) + "\t" + words(f.choices)}
			rows[r] = append(rows[r], version)
		}
	}
	fmt.Printf("# The fields of a KubeadmConfigSpec, written by generate.go.\n# Source: %s\n# of Cluster API %s to %s. ", definition, releases[0], releases[len(releases)-1])
	fmt.Println("A field is listed if any release has it, and a rule if all those do.\n# path (* is an item)\tAPI versions\ttype\trules\tchoices")
	for _, r := range slices.SortedFunc(maps.Keys(rows), func(a, b row) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(rows[a][0], rows[b][0])) }) {
		fmt.Printf("%s\t%s\t%s\n", r.path, strings.Join(rows[r], ","), r.rest)
	}
}
