package metadata

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	regoHeader = `# METADATA
# title: T
# description: |
#   level: note
# custom:
#   level: warning
#   since: 20
#   components: [kubelet, etcd] # both
#   triggers:
#     - --oidc-*
#     - "!--config"
#   security-severity: 7
package p
`
	celHeader = `title: T
description: |
  level: note
level: warning
since: 20
components:
- kubelet
- etcd
triggers: [
  --oidc-*, '!--config',
  ]
security-severity: "7.0"
when: "true"
`
)

func TestParseReadsBothLanguages(t *testing.T) {
	want := Metadata{
		Routing: Routing{Level: "warning", Since: 20, Components: []string{"kubelet", "etcd"}, Triggers: []string{"--oidc-*", "!--config"}},
		Title:   "T", Description: "level: note", SecuritySeverity: "7.0",
	}
	for _, file := range []File{{Text: regoHeader, Rego: true}, {Text: celHeader}} {
		if got, err := Parse(file); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Parse gives %+v, %v", got, err)
		}
	}
}

func TestInputKeysAndComponentsAreThoseOfTheSchema(t *testing.T) {
	text, err := os.ReadFile("../../../docs/schemas/rule-input.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var schema struct {
		Properties  map[string]json.RawMessage
		Definitions struct{ Component struct{ Enum []string } }
	}
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	got, want := slices.Sorted(strings.FieldsSeq(inputKeys)), slices.Sorted(maps.Keys(schema.Properties))
	if !slices.Equal(got, want) {
		t.Errorf("the keys are %v, and the schema's %v", got, want)
	}
	// The catalog's tests hold the schema to its table of components.
	got, want = slices.Sorted(strings.FieldsSeq(components)), slices.Sorted(slices.Values(schema.Definitions.Component.Enum))
	if !slices.Equal(got, want) {
		t.Errorf("the components are %v, and the schema's %v", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(regoHeader, true)
	f.Add(celHeader, false)
	f.Fuzz(func(t *testing.T, text string, rego bool) {
		file := File{Path: "rule", Text: text, Rego: rego}
		if _, err := Parse(file); err != nil && !strings.HasPrefix(err.Error(), "rule:") {
			t.Errorf("%v names no place", err)
		}
	})
}
