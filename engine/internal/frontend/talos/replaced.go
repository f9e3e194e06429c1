package talos

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// This file remarks on a patch that is likely meant to add to an earlier one, and takes its place.

// switchLists are the flags whose value lists switches that have nothing to do with each other.
var switchLists = []string{"feature-gates", "runtime-config", "enable-admission-plugins", "disable-admission-plugins", "controllers"}

// noteLostItems remarks on a value of such a flag that lacks a switch of the earlier one.
func (c *config) noteLostItems(key source.Text, earlier, later *yaml.Node) {
	if !slices.Contains(switchLists, key.String()) || later.String() == "" || !later.Value.Known() {
		return
	}
	nameOf := func(item source.Text) string {
		name, _, _ := strings.Cut(strings.TrimLeft(item.String(), " -"), "=")
		return name
	}
	kept := map[string]bool{"": true}
	for _, item := range later.Value.Split(",") {
		kept[nameOf(item)] = true
	}
	for _, item := range earlier.Text().Split(",") {
		if !kept[nameOf(item)] {
			c.noteLost(key, item)
			return
		}
	}
}

// noteReplacement remarks on an add whose value takes the place of a component's flags or fields.
func (c *config) noteReplacement(document, operation *yaml.Node) {
	steps, value := yamlpatch.Steps(operation), operation.Get("value")
	earlier, at := document, place{rootSection, field{form: sectionForm}}
	for _, step := range steps {
		if earlier = earlier.Get(step.String()); at.form == argsForm {
			c.noteLostItems(step, earlier, value)
		}
		at = at.at(step.String())
	}
	if operation.Get("op").String() != "add" || at.form != argsForm && at.form != freeForm || at.replaces || !value.Is(yaml.Map) || value.Open {
		return
	}
	for _, entry := range earlier.Members() {
		if value.Get(entry.Key.String()) == nil && !entry.Key.Span().IsZero() {
			c.noteLost(steps[len(steps)-1], entry.Key)
			return
		}
	}
}

func (c *config) noteLost(key, lost source.Text) {
	c.remarks.Add(model.Remark{
		Kind: "replacedLists", Cause: "merged", Span: key.Span(), Name: key.String(), Value: key.String(),
		Related: []source.Note{{Span: lost.Span(), Message: "this is lost"}},
	})
}
