package terraform

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// bearing tells, without evaluating anything, which variables, locals, outputs and blocks may carry a component's text.
// They are known by their symbols.
type bearing struct {
	*layout
	// users holds the symbols that refer to each.
	users map[string][]string
	// mentioning are those whose own source may be about a component, configuring those that seem to configure one, and
	// writing those that do so in a whole file.
	mentioning, configuring, writing []string
	// objects are those that are written or declared as objects.
	objects []string
	// blanks are the variables of root modules whose defaults are empty, and fromBlank all that these reach.
	blanks    []string
	fromBlank map[string]bool
	// calls holds the symbols of the calls of local modules, each of which uses all its outputs.
	calls map[string]bool
	// definitions holds the expressions of each file, and takers the names of the blocks, by their symbols.
	definitions map[*source.File][]definition
	takers      map[string]source.Span
	// possible, likely and withFile are all that the three sorts reach. nearFile are those that the third reaches by way of
	// no other object, which would lead on to all that take any of its members.
	possible, likely, withFile, nearFile map[string]bool
}

// definition is an expression that gives a symbol its value.
type definition struct {
	at     source.Span
	symbol string
}

func symbol(m *module, address string) string { return m.files[0] + " " + address }

// addressOf returns what a reference names: a variable, a local or a block.
func addressOf(names []string) string {
	if names[0] == "data" || names[0] == "ephemeral" {
		return strings.Join(names[:min(3, len(names))], ".")
	}
	return strings.Join(names[:min(2, len(names))], ".")
}

// passesOn reports whether expressions take texts from a block of some type. From others they take addresses and ids.
func passesOn(kind string) bool {
	return onlyComputes(kind) || slices.Contains([]string{callKind, "local_file", "local_sensitive_file", "null_resource", "terraform_data"}, kind)
}

// onlyComputes reports whether a block of some type does nothing but give a value to others.
func onlyComputes(kind string) bool { return kind == "template_file" || kind == "null_data_source" }

func newBearing(l *layout, modules []*module, sets map[*module][]*valueSet) *bearing {
	b := &bearing{layout: l, users: map[string][]string{}, calls: map[string]bool{}, definitions: map[*source.File][]definition{}, takers: map[string]source.Span{}}
	for _, m := range modules {
		for name, body := range m.variables {
			b.add(m, symbol(m, "var."+name), name, body.Get("default"))
			if len(sets[m]) > 0 && slices.Contains([]string{"[]", "{}", "0"}, quoted(body.Get("default"))) {
				b.blanks = append(b.blanks, symbol(m, "var."+name))
			}
			if strings.Contains(quoted(body.Get("type")), "object") {
				b.objects = append(b.objects, symbol(m, "var."+name))
			}
		}
		for _, set := range sets[m] {
			for name, attribute := range set.given {
				b.add(m, symbol(m, "var."+name), name, attribute.Value)
			}
		}
		for _, v := range m.values {
			b.add(m, symbol(m, v.address), v.name.String(), m.byAddress[v.address])
			if isObject(m.byAddress[v.address]) {
				b.objects = append(b.objects, symbol(m, v.address))
			}
		}
		for _, block := range m.blocks {
			b.addBlock(m, block)
		}
	}
	b.possible, b.likely = template.Reachable(b.mentioning, b.users), template.Reachable(b.configuring, b.users)
	b.withFile, b.fromBlank = template.Reachable(b.writing, b.users), template.Reachable(b.blanks, b.users)
	direct := maps.Clone(b.users)
	for _, own := range b.objects {
		delete(direct, own)
	}
	for _, own := range b.writing {
		direct[own] = b.users[own]
	}
	b.nearFile = template.Reachable(b.writing, direct)
	return b
}

func (b *bearing) addBlock(m *module, block *block) {
	own := symbol(m, block.address)
	if block.callee == nil {
		if !onlyComputes(block.kind) {
			b.takers[own] = block.name.Span()
		}
		if readerOf(block.kind) != nil {
			b.mentioning = append(b.mentioning, own)
		}
		b.add(m, own, "", block.inputs)
		b.addBody(m, own, block.body)
		return
	}
	b.calls[own] = true
	for _, v := range block.callee.values {
		if output := symbol(block.callee, v.address); v.isOutput() {
			b.users[output] = append(b.users[output], own)
		}
	}
	for name := range block.callee.variables {
		variable, argument := symbol(block.callee, "var."+name), block.argument(name)
		b.add(m, variable, name, argument)
		b.add(m, variable, name, block.inputs)
		if argument != nil && slices.ContainsFunc(argument.References(), func(names []string) bool { return names[0] == "each" }) {
			b.add(m, variable, name, block.body.Get("for_each"))
		}
	}
}

func (b *bearing) addBody(m *module, own string, body *hcl.Body) {
	for _, attribute := range body.Attributes {
		if name := attribute.Name.String(); name != "depends_on" && name != "count" {
			b.add(m, own, name, attribute.Value)
		}
	}
	for _, inner := range body.Blocks {
		if inner.Type.String() == "provisioner" {
			b.mentioning = append(b.mentioning, own)
		}
		b.addBody(m, own, inner.Body)
	}
}

// symbolOf returns what a reference takes its value from, or "" if that is no text of the tree.
func symbolOf(m *module, names []string) string {
	switch block := m.blockAt[addressOf(names)]; {
	case block == nil:
	case block.callee != nil && len(names) > 2:
		return symbol(block.callee, "output."+names[2])
	case !passesOn(block.kind) || block.kind == callKind && block.callee == nil:
		return ""
	}
	return symbol(m, addressOf(names))
}

// add notes what an expression, which may be nil, gives to a symbol.
func (b *bearing) add(m *module, own, name string, e *hcl.Expression) {
	if e == nil {
		return
	}
	b.definitions[e.Span().File] = append(b.definitions[e.Span().File], definition{e.Span(), own})
	for _, names := range e.References() {
		if used := symbolOf(m, names); used != "" {
			b.users[used] = append(b.users[used], own)
		}
	}
	written := name + " = " + e.Span().String()
	mentions := b.mentions(written)
	if mentions || readsFiles(written) {
		b.mentioning = append(b.mentioning, own)
	}
	namesFile := slices.ContainsFunc(b.namedIn(written), func(file string) bool { return template.Configures(b.tree, file, file) })
	if !namesFile && (!mentions || !b.configures(written)) {
		return
	}
	b.mentioning, b.configuring = append(b.mentioning, own), append(b.configuring, own)
	if namesFile || signs.ContainsAny(written, []string{"<<", `\n`, "encode("}) || slices.Contains(commandKeys, name) || strings.Contains(written, "apiVersion") {
		b.writing = append(b.writing, own)
	}
}

// configures reports whether some source seems to configure a component, in its strings or as objects that would be encoded.
func (l *layout) configures(written string) bool {
	filter := l.tree.Signs()
	if signs.ContainsAny(written, []string{"extraArgs", "_args"}) || filter.MayConfigure(written) || signs.ShowsLaunch(strings.ReplaceAll(written, `\n`, "\n")) {
		return true
	}
	unaligned := strings.Join(strings.FieldsFunc(written, func(c rune) bool { return c == ' ' }), " ")
	return filter.MayConfigure(strings.NewReplacer(`"`, "", " =", ":", `\n`, "\n").Replace(unaligned))
}

// bears reports whether an argument of a module's block may carry a component's text. What a loop gives it may.
func (b *bearing) bears(m *module, attribute hcl.Attribute) bool {
	written := attribute.Value.Span().String()
	return b.mentions(attribute.Name.String()) || b.mentions(written) || readsFiles(written) ||
		slices.ContainsFunc(attribute.Value.References(), func(names []string) bool {
			isOfLoop := m.blockAt[addressOf(names)] == nil && !slices.Contains([]string{"var", "local", "count", "path", "terraform"}, names[0])
			return isOfLoop || b.possible[symbolOf(m, names)]
		})
}

// restsOnBlank reports whether an expression takes a value from a variable whose default is empty.
func (b *bearing) restsOnBlank(m *module, e *hcl.Expression) bool {
	return slices.ContainsFunc(e.References(), func(names []string) bool { return b.fromBlank[symbolOf(m, names)] })
}

// isUsed reports whether any expression refers to a symbol, or to the call whose output it is.
func (b *bearing) isUsed(own string) bool {
	return slices.ContainsFunc(b.users[own], func(user string) bool { return !b.calls[user] || len(b.users[user]) > 0 })
}
