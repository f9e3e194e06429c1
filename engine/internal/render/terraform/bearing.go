package terraform

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/hcl"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// bearing tells, without evaluating anything, which variables, locals, outputs and blocks may carry a component's text.
// They are known by their symbols.
type bearing struct {
	*layout
	// users holds the symbols that refer to each.
	users map[string][]string
	// mentioning are those whose own source may be about a component, and configuring those that seem to configure one.
	mentioning, configuring []string
	// possible and likely are all that these reach.
	possible, likely map[string]bool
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
	return slices.Contains([]string{callKind, "template_file", "local_file", "local_sensitive_file", "null_resource", "null_data_source", "terraform_data"}, kind)
}

func newBearing(l *layout, modules []*module, sets map[*module][]*valueSet) *bearing {
	b := &bearing{layout: l, users: map[string][]string{}}
	for _, m := range modules {
		for name, body := range m.variables {
			b.add(m, symbol(m, "var."+name), name, body.Get("default"))
		}
		for _, set := range sets[m] {
			for name, attribute := range set.given {
				b.add(m, symbol(m, "var."+name), name, attribute.Value)
			}
		}
		for _, v := range m.values {
			b.add(m, symbol(m, v.address), v.name.String(), m.byAddress[v.address])
		}
		for _, block := range m.blocks {
			b.addBlock(m, block)
		}
	}
	b.possible, b.likely = template.Reachable(b.mentioning, b.users), template.Reachable(b.configuring, b.users)
	return b
}

func (b *bearing) addBlock(m *module, block *block) {
	own := symbol(m, block.address)
	if block.callee == nil {
		if readerOf(block.kind) != nil {
			b.mentioning = append(b.mentioning, own)
		}
		b.add(m, own, "", block.inputs)
		b.addBody(m, own, block.body)
		return
	}
	for _, v := range block.callee.values {
		if output := symbol(block.callee, v.address); strings.HasPrefix(v.address, "output.") {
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
		if name := attribute.Name.String(); name != "depends_on" {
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

// add notes what an expression, which may be nil, gives to a symbol.
func (b *bearing) add(m *module, own, name string, e *hcl.Expression) {
	if e == nil {
		return
	}
	for _, names := range e.References() {
		address := addressOf(names)
		if block := m.blockAt[address]; block == nil || passesOn(block.kind) && (block.kind != callKind || block.callee != nil) {
			b.users[symbol(m, address)] = append(b.users[symbol(m, address)], own)
		}
	}
	written := name + " = " + e.Span().String()
	mentions := b.mentions(written)
	if mentions || readsFiles(written) {
		b.mentioning = append(b.mentioning, own)
	}
	if mentions && b.configures(written) || slices.ContainsFunc(b.namedIn(written), func(file string) bool { return template.Configures(b.tree, file, file) }) {
		b.mentioning, b.configuring = append(b.mentioning, own), append(b.configuring, own)
	}
}

// configures reports whether some source seems to configure a component, in its strings or as objects that would be encoded.
func (l *layout) configures(written string) bool {
	return l.tree.Signs().MayConfigure(written) || strings.Contains(written, "extraArgs") || strings.Contains(written, "_args") ||
		l.tree.Signs().MayConfigure(strings.NewReplacer(`"`, "", " =", ":").Replace(strings.Join(strings.FieldsFunc(written, func(c rune) bool { return c == ' ' }), " ")))
}

// bears reports whether an argument of a module's block may carry a component's text. What a loop gives it may.
func (b *bearing) bears(m *module, attribute hcl.Attribute) bool {
	written := attribute.Value.Span().String()
	return b.mentions(attribute.Name.String()) || b.mentions(written) || readsFiles(written) ||
		slices.ContainsFunc(attribute.Value.References(), func(names []string) bool {
			address := addressOf(names)
			if block := m.blockAt[address]; block != nil {
				return passesOn(block.kind) && b.possible[symbol(m, address)]
			}
			return b.possible[symbol(m, address)] || !slices.Contains([]string{"var", "local", "count", "path", "terraform"}, names[0])
		})
}

// isUsed reports whether any expression refers to a symbol.
func (b *bearing) isUsed(own string) bool { return len(b.users[own]) > 0 }
