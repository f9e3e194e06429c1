package cmdline

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// This file has what differs for etcd, which uses Go's own flag package and types of its own.

// usesGoFlags reports whether a long flag may have one dash. There are then no shorthands, and a repeated list replaces the earlier one.
func (p *parser) usesGoFlags() bool { return p.component == catalog.Etcd }

// Value reads a flag's value that is given elsewhere than on the command line, and adds its faults to facts.
func Value(component catalog.Component, given Given, facts setting.Facts) *setting.Setting {
	p := parser{component: component, facts: facts}
	value := p.value(given)
	p.noteQuotes(given, value)
	return value
}

// isPlainList reports a type whose items are parted by commas, and never quoted.
func isPlainList(flagType string) bool { return flagType == "urls" || flagType == "strings" }

func (p *parser) plainList(given Given) *setting.Setting {
	list := &setting.Setting{Kind: setting.List, Origin: given.Origin, Open: !given.Value.Known()}
	items := given.Value.Split(",")
	if given.Value.Len() == 0 && given.Type == "urls" && given.Flag.Name != "cors" {
		// An empty value leaves the URLs as they were. For --cors it is one malformed URL.
		items = slices.DeleteFunc(source.Plain(given.Default).Split(","), func(item source.Text) bool { return item.Len() == 0 })
	}
	for _, item := range items {
		if given.Type == "urls" {
			item = item.TrimSpace()
		}
		list.Items = append(list.Items, p.allowed(given, setting.Scalar(setting.String, item.String(), part(given, source.Text{}, item))))
	}
	return list
}

// longName returns a flag's name without its dashes, and whether it is no shorthand.
func (p *parser) longName(key string) (name string, long bool) {
	if name, long = strings.CutPrefix(key, "--"); !long && p.usesGoFlags() {
		return key[1:], true
	}
	return name, long
}
