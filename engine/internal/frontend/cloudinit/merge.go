package cloudinit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/patch"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file merges the cloud-config parts of user data, as cloudinit/mergers does.

// mergers has the options of the first merger of each name, such as dict and list. It is nil if they are not known.
type mergers map[string][]string

// mergersOf reads how a part asks to be merged: in its own key, and then in its header.
func mergersOf(config *yaml.Node, header string) mergers {
	how, m := cmp.Or(config.Get("merge_how"), config.Get("merge_type")), mergers{}
	if how != nil && !how.Raw.Known() || !new(placeholder.Replacer).Replace(source.Plain(header), placeholder.Data).Known() || how == nil && config.Open {
		return nil
	}
	for _, item := range how.Elements() {
		var words []string
		for _, word := range slices.Concat([]*yaml.Node{item.Get("name")}, item.Get("settings").Elements(), item.Elements()) {
			if word != nil {
				words = append(words, word.String())
			}
		}
		m.add(words)
	}
	for merger := range strings.SplitSeq(strings.ReplaceAll(strings.ToLower(how.String()+"+"+header), "-", "_"), "+") {
		m.add(strings.FieldsFunc(merger, func(c rune) bool { return c <= ' ' || strings.ContainsRune("(,)", c) }))
	}
	if len(m) == 0 {
		m.add([]string{"dict", "replace"})
	}
	return m
}

// add takes a merger's name and options.
func (m mergers) add(words []string) {
	if len(words) > 0 && m[words[0]] == nil {
		m[words[0]] = words[1:]
	}
}

func (m mergers) has(name string, options ...string) bool {
	return slices.ContainsFunc(options, func(option string) bool { return slices.Contains(m[name], option) })
}

// lists merges the items that two parts have under one key. It returns those that are kept, and the lost ones of each.
func (m mergers) lists(earlier, later []*yaml.Node) (kept, lostEarlier, lostLater []*yaml.Node) {
	common := min(len(earlier), len(later))
	switch {
	case m.has("dict", "replace"):
		return later, earlier, nil
	case m != nil && (!m.has("dict", "recurse_array", "recurse_list") || m["list"] == nil):
		return earlier, nil, later
	case m == nil || m.has("list", "append"):
		return append(earlier, later...), nil, nil
	case m.has("list", "prepend"):
		return slices.Concat(later, earlier), nil, nil
	case m.has("list", "no_replace") && !m.has("list", "replace"):
		return earlier, nil, later
	}
	return slices.Concat(later[:common], earlier[common:]), earlier[:common], later[common:]
}

// merge adds a cloud-config part to those before it.
func (u *userData) merge(body source.Text, header string) {
	config := parseConfig(u.Machine, body)
	if !isSetup(frontend.HeaderOf(config)) {
		if config != nil {
			u.Add("", body)
		}
		return
	}
	config = u.withKeysMeant(config)
	ReadIgnition(u.Machine, config)
	how := mergersOf(config, header)
	if u.unsure {
		how = nil
	}
	u.config = cmp.Or(u.config, &yaml.Node{Kind: yaml.Map})
	for _, key := range []string{bootKey, filesKey, runKey} {
		later, given := config.Entry(key)
		earlier, clashes := u.config.Entry(key)
		switch {
		case !given:
		case how != nil && how["dict"] == nil:
			u.lose(later.Key, key, later.Value.Elements(), "no-dict-merger")
		case !clashes:
			u.config = yaml.WithEntry(u.config, later.Key, &yaml.Node{Kind: later.Value.Kind, Value: later.Value.Value, Items: slices.Clone(later.Value.Items)})
		default:
			kept, lostEarlier, lostLater := how.lists(earlier.Value.Items, later.Value.Items)
			u.lose(earlier.Key, key, lostEarlier, "replaced")
			u.lose(later.Key, key, lostLater, "not-merged")
			if len(lostLater) == len(later.Value.Items) {
				later.Key = earlier.Key
			}
			u.config = yaml.WithEntry(u.config, later.Key, &yaml.Node{Kind: yaml.List, Items: kept})
		}
	}
}

// patch applies a JSON patch to the parts so far.
func (u *userData) patch(body source.Text) {
	u.config = patch.Apply(u.Reader, u.config, parseConfig(u.Machine, body))
}
