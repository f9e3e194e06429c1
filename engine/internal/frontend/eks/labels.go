package eks

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file turns the labels and taints of eksctl's groups into flags. eksctl holds them to the kubelet's rules on any image.

var (
	taintKeys    = []string{"key", "value", "effect"}
	taintEffects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}
)

func (g *nodeGroup) labels() (labels []source.Text) {
	for _, label := range g.get("labels", yaml.Map).Members() {
		if checkString(&g.remarks, label.Key, label.Value, "it in quotes", distribution.Refused) {
			labels = append(labels, source.Concat(label.Key, source.Plain("="), label.Value.Text()))
		}
	}
	return labels
}

// taints returns those that eksctl takes. A group that is not managed may have a map in place of the list.
func (g *nodeGroup) taints() (taints []source.Text) {
	given := g.settings.Get("taints")
	if !given.Is(yaml.Map) || g.section.place == managedGroup.place {
		given = g.get("taints", yaml.List)
	}
	add := func(key, value, effect source.Text) {
		// NO_SCHEDULE looks like a placeholder, but is how the API of EKS spells an effect.
		effect = source.WithoutGuesses(effect, func(word string) bool { return strings.Contains(word, "NO_") })
		if effect.Len() > 0 && effect.Known() && !slices.Contains(taintEffects, effect.String()) {
			g.remarks.Add(model.Remark{
				Kind: "deniedSettings", Span: effect.Span(), Name: effect.String(), Value: "the effect of a taint",
				Cause: string(distribution.Refused), Suggestion: "NoSchedule, PreferNoSchedule or NoExecute",
			})
			return
		}
		taints = append(taints, source.Concat(key, source.Plain(strings.Repeat("=", min(value.Len(), 1))), value, source.Plain(":"), effect))
	}
	for _, taint := range given.Members() {
		if value, effect, hasValue := taint.Value.Text().Cut(":"); hasValue {
			add(taint.Key, value, effect)
		} else {
			add(taint.Key, source.Text{}, value)
		}
	}
	for _, taint := range given.Elements() {
		if g.isPlainTaint(taint) {
			add(taint.Get("key").Text(), taint.Get("value").Text(), taint.Get("effect").Text())
		}
	}
	return taints
}

// isPlainTaint reports whether an item of the list has just the usual keys, and remarks on what eksctl refuses.
func (g *nodeGroup) isPlainTaint(taint *yaml.Node) bool {
	before := len(g.remarks.List)
	if taint.Is(yaml.String) && taint.Value.Known() {
		g.remarks.Mistyped(source.Mapped("taints", taint.Span()), "each item as a map with key, value and effect", distribution.Refused)
	}
	for _, entry := range taint.Members() {
		if key := entry.Key.String(); !slices.Contains(taintKeys, key) && slices.Contains(taintKeys, strings.ToLower(key)) {
			// One of eksctl's decoders takes a key in any case.
			return false
		}
		checkString(&g.remarks, entry.Key, entry.Value, "it in quotes", distribution.Refused)
	}
	g.remarks.CheckKeys(taint, "An item of taints", distribution.Refused, taintKeys...)
	return taint.Is(yaml.Map) && !taint.Open && len(g.remarks.List) == before
}

// addSetting adds a flag that a tool makes of the items of one of its own settings.
func (s start) addSetting(flag, setting string, items ...source.Text) {
	if len(items) == 0 {
		return
	}
	s.Args = append(s.Args, model.Arg{Text: model.FlagWord(source.Plain(flag), source.Join(items, ",")), Generated: true})
	if s.Spelling == nil {
		s.Spelling = &model.Spelling{Settings: map[string]string{}}
	}
	s.Spelling.Settings[flag] = setting
}
