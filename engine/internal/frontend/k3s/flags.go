package k3s

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// commandLine works out the arguments of one component on one release.
type commandLine struct {
	*settings
	component catalog.Component
	release   release
	// byName holds the arguments of each flag in order. The distribution sorts its command line by name.
	byName map[string][]model.Arg
	// remarks are about the items, and belong to the distribution's own launch.
	remarks []model.Remark
}

func (c *commandLine) remark(cause string, at source.Text, name string) {
	c.remarks = append(c.remarks, model.Remark{Kind: "malformedItems", Cause: cause, Span: at.Span(), Name: name, Value: at.String()})
}

// build fills in a launch's arguments: the distribution's own flags, with the user's items laid over them.
func (c *commandLine) build(launch *model.Launch) {
	c.byName = map[string][]model.Arg{}
	kept := c.addStock(launch)
	items := c.items()
	if c.component == catalog.Kubelet && c.release.minor >= kubeletFileSince {
		items = c.takeDropIns(items, launch)
	}
	unknown := c.open
	for _, item := range items {
		if name, _, _ := item.Cut("="); !name.Known() {
			unknown = true
		} else if c.passes(item, launch) {
			c.add(item, kept)
			launch.Dormant = launch.Dormant || item.ignoredSince != 0 && c.release.minor >= item.ignoredSince
		}
	}
	if c.sharesGates() {
		c.byName["feature-gates"] = slices.Insert(c.byName["feature-gates"], 0, model.Arg{Text: model.FlagWord(source.Plain("feature-gates"), source.Hole("gates", source.Span{})), Generated: true})
	}
	for _, name := range slices.Sorted(maps.Keys(c.byName)) {
		launch.Args = append(launch.Args, c.byName[name]...)
	}
	if unknown {
		launch.Args = append(launch.Args, model.Arg{Text: source.Hole(string(c.component)+"-arg", source.Span{})})
	}
}

// addStock adds the distribution's own flags, and returns the names of those that an item does not replace.
func (c *commandLine) addStock(launch *model.Launch) (kept map[string]bool) {
	kept = map[string]bool{}
	for _, flag := range stockFlags() {
		if flag.component != c.component || !flag.products.have(c.product) || !flag.minors.Has(int(c.release.minor)) {
			continue
		}
		name, stays := strings.CutSuffix(flag.name, "+")
		launch.Stock = append(launch.Stock, name)
		if holds, known := c.holds(flag.when); holds {
			c.byName[name], kept[name] = []model.Arg{{Text: model.FlagWord(source.Plain(name), c.fill(flag.value)), Generated: true}}, stays
		} else if !known {
			launch.Unseen = append(launch.Unseen, name)
		}
	}
	return kept
}

func (c *commandLine) items() []value {
	items := c.values[string(c.component)+"-arg"]
	if c.component == catalog.ControllerManager {
		return slices.Concat(items, c.values["kube-controller-arg"])
	}
	return items
}

// takeDropIns takes out the items that name the kubelet's files, which k3s copies into its own drop-in folder.
// As it looks for them, it takes the item after one without "=" for that one's value, and passes it on no further.
func (c *commandLine) takeDropIns(items []value, launch *model.Launch) (rest []value) {
	copies := map[string]model.DropIn{}
	for i := 0; i < len(items); i++ {
		item := items[i]
		key, given, hasValue := item.Cut("=")
		swallows := !hasValue && key.Known() && i+1 < len(items)
		if swallows {
			i++
			given = items[i].Text
		}
		switch name := strings.TrimPrefix(key.String(), "--"); {
		case name == "config":
			copies[name] = model.DropIn{Name: "10-cli-config.conf", Path: given}
		case name == "config-dir":
			copies[name] = model.DropIn{Name: "20-cli-config-dir", Path: given, Folder: true}
		case swallows && !strings.Contains(name, " "):
			c.remark("swallows", key, source.Display(given.String()))
			fallthrough
		default:
			rest = append(rest, item)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(copies)) {
		launch.DropIns = append(launch.DropIns, copies[name])
	}
	return rest
}

// passes applies the exceptions, and reports whether an item reaches the component.
func (c *commandLine) passes(item value, launch *model.Launch) bool {
	key, _, hasValue := item.Cut("=")
	if c.component == catalog.Etcd && !hasValue {
		c.remark("dropped", key, "etcd-arg")
		return false
	}
	name := strings.ReplaceAll(strings.TrimPrefix(key.String(), "--"), "_", "-")
	for _, e := range exceptions() {
		ofComponent := e.component == string(c.component) || e.component == "*" && c.component != catalog.Etcd
		if !ofComponent || !slices.Contains(e.items, name) || !e.products.have(c.product) || !c.release.has(e.since) {
			continue
		}
		switch e.effect {
		case "withholds":
			c.byName[e.flag] = slices.DeleteFunc(c.byName[e.flag], func(arg model.Arg) bool { return arg.Generated })
			launch.Remarks = append(launch.Remarks, model.Remark{Kind: "withheldFlags", Span: item.Span(), Name: e.flag, Value: name})
		case "doubtful":
			c.remark("removed", key, string(c.component))
			return false
		default:
			return false
		}
	}
	return true
}

// add lays one item over the flags so far. name=value replaces the distribution's own, name+=value goes after it, and name-=value before.
func (c *commandLine) add(item value, kept map[string]bool) {
	text := item.Text
	if !strings.HasPrefix(text.String(), "--") {
		text = source.Concat(source.Plain("--"), text)
	}
	key, given, hasValue := text.Cut("=")
	if !hasValue {
		given = source.Plain("true")
	}
	operator := ""
	if name := strings.TrimRight(key.String(), "+-"); c.release.minor >= repeatsSince && c.component != catalog.Etcd && name != "" {
		key, operator = key.Slice(0, len(name)), key.String()[len(name):]
	}
	if operator != "" || !hasValue {
		text = source.Concat(key, source.Plain("="), given)
	}
	name, arg := key.String()[len("--"):], model.Arg{Text: text, Item: &item.item}
	earlier := c.byName[name]
	switch {
	case strings.HasSuffix(operator, "-"):
		c.byName[name] = slices.Insert(earlier, 0, arg)
	case operator != "" || kept[name]:
		c.byName[name] = append(earlier, arg)
	case c.release.minor < repeatsSince:
		c.byName[name] = []model.Arg{arg}
	default:
		c.byName[name] = append(slices.DeleteFunc(earlier, func(arg model.Arg) bool { return arg.Generated }), arg)
	}
}

// sharesGates reports whether another component is given feature gates. k3s runs them all in one process, which has one set of gates.
func (c *commandLine) sharesGates() bool {
	if c.product != k3s || c.component == catalog.Etcd {
		return false
	}
	setsGates := func(v value) bool { return strings.HasPrefix(strings.TrimPrefix(v.String(), "--"), "feature-gates") }
	for list, component := range argLists {
		if component != c.component && slices.ContainsFunc(c.values[list], setsGates) {
			return true
		}
	}
	return false
}
