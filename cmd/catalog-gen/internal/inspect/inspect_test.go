package inspect

import (
	"maps"
	"slices"
	"testing"
)

func TestFlattenStopsAtMapsAndLists(t *testing.T) {
	fields := Fields{"a": "*object", "a.b": "bool", "a.m": "map", "l": "list"}
	got, err := fields.Flatten([]byte(`{"a":{"b":true,"m":{"k":1}},"l":[1]}`))
	if want := (Settings{"a.b": "true", "a.m": `{"k":1}`, "l": "[1]"}); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestFieldSet(t *testing.T) {
	before := Settings{"address": `"0.0.0.0:10256"`, "on": "true", "count": "1"}
	for name, test := range map[string]struct {
		flag    Flag
		sample  string
		changes Settings
		want    string
	}{
		"a number":                 {Flag{Type: "int32"}, "7", Settings{"count": "7"}, "count"},
		"a word":                   {Flag{Type: "string"}, "a", Settings{"name": `"a"`, "count": "2"}, "name"},
		"a list":                   {Flag{Type: "stringSlice"}, "a", Settings{"names": `["a"]`}, "names"},
		"a false that is left out": {Flag{Type: "bool", Bare: "true"}, "false", Settings{"on": ""}, "on"},
		"a part of a value":        {Flag{Type: "int32"}, "7", Settings{"address": `"0.0.0.0:7"`}, ""},
		"two fields":               {Flag{Type: "int32"}, "7", Settings{"count": "7", "other": "7"}, ""},
		"no field":                 {Flag{Type: "string"}, "a", nil, ""},
	} {
		after := maps.Clone(before)
		maps.Copy(after, test.changes)
		maps.DeleteFunc(after, func(_, value string) bool { return value == "" })
		if got := test.flag.FieldSet(test.sample, before, after); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestSamplesDifferFromTheDefault(t *testing.T) {
	if got := (Flag{Type: "bool", Bare: "true", Default: "true"}).Samples(); !slices.Equal(got, []string{"false"}) {
		t.Errorf("a switch has the samples %v", got)
	}
	got := Flag{Type: "ProxyMode", Default: "slow", Usage: "'slow' or 'fast'"}.Samples()
	if !slices.Contains(got, "fast") || slices.Contains(got, "slow") {
		t.Errorf("a mode has the samples %v", got)
	}
}
