package yamlpatch

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

func TestKyaml(t *testing.T) {
	apply := func(target, patch *yaml.Node) (*yaml.Node, *Failure) {
		return Kyaml(target, patch, Lists{"list": "name"}, (*yaml.Node).Quoted)
	}
	check(t, apply, []example{
		{"named items come first", "{list: [{name: a}, {name: b, v: 1}]}", "{list: [{name: c}, {name: b, w: 2}]}", "{list: [{name: c}, {name: b, v: 1, w: 2}, {name: a}]}", ""},
		{"another list is replaced", "{other: [{name: a}]}", "{other: [{name: b}]}", "{other: [{name: b}]}", ""},
		{"an item is deleted", "{list: [{name: a}, {name: b}]}", "{list: [{name: a, $patch: delete}]}", "{list: [{name: b}]}", ""},
		{"a list is replaced", "{list: [{name: a}]}", "{list: [{$patch: replace}, {name: b}]}", "{list: [{name: b}]}", ""},
		{"a map is deleted or replaced", "{a: {b: 1}, c: {d: 1}}", "{a: {$patch: delete}, c: {$patch: replace, e: 1}}", "{c: {e: 1}}", ""},
		{"all is deleted", "{a: 1}", "{$patch: delete}", "", ""},
		{"nulls", "{a: 1, c: null}", "{a: null, d: {e: null}}", "{c: null, d: {}}", ""},
		{"an unknown target", "{a: HOLE}", "{a: {b: 1}}", "{a: {b: 1, ...}}", ""},
	})
	if _, failure := apply(parse(t, "{a: {b: 1}}"), parse(t, "{a: [1]}")); failure == nil || failure.Reason() != "the target has a map at a, and not a list" {
		t.Errorf("got %v", failure)
	}
	if merged, _ := apply(parse(t, `{a: "1", b: c}`), parse(t, "{a: 2, b: 3}")); !merged.Get("a").Is(yaml.String) || !merged.Get("b").Is(yaml.Int) {
		t.Errorf("only a value in quotes stays a string, but got %s", yaml.Write(merged))
	}
}
