package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// module is what the files of one folder declare.
type module struct {
	dir       string
	files     []string
	variables map[string]*hcl.Body
	// declared holds the variables in order.
	declared []value
	// values holds the locals and the outputs in order, under addresses such as local.name and output.name.
	values    []value
	byAddress map[string]*hcl.Expression
	blocks    []*block
	blockAt   map[string]*block
	faults    []source.Error
}

type value struct {
	address string
	name    source.Text
}

// block is a resource, a data source or the call of a module.
type block struct {
	// address is how expressions name it, and kind is its type or callKind.
	address, kind string
	name          source.Text
	body          *hcl.Body
	// source is that of a call, and callee the module, if it is in the tree.
	source string
	callee *module
	// inputs, if set, gives a call its arguments as one map, as in Terragrunt. moreInputs says that other files add to them.
	inputs     *hcl.Expression
	moreInputs bool
}

const callKind = "module"

func newModule(dir string, files ...string) *module {
	return &module{dir: dir, files: files, variables: map[string]*hcl.Body{}, byAddress: map[string]*hcl.Expression{}, blockAt: map[string]*block{}}
}

// parse returns a file's body, which is nil if it has a fault.
func (m *module) parse(tree template.Tree, name string) *hcl.Body {
	var body *hcl.Body
	file, fault := template.Read(tree, name)
	if fault == nil {
		body, fault = parserFor(name)(file.Text())
	}
	if fault != nil {
		m.faults = append(m.faults, *fault)
	}
	return body
}

func parserFor(name string) func(source.Text) (*hcl.Body, *source.Error) {
	if path.Ext(name) == ".json" {
		return hcl.ParseJSON
	}
	return hcl.Parse
}

// load reads the files. Those that override come last.
func (m *module) load(tree template.Tree) {
	for _, overriding := range []bool{false, true} {
		for _, name := range m.files {
			stem, _, _ := strings.Cut(path.Base(name), ".")
			if (stem == "override" || strings.HasSuffix(stem, "_override")) != overriding {
				continue
			}
			if body := m.parse(tree, name); body != nil {
				for _, b := range body.Blocks {
					m.declare(b)
				}
			}
		}
	}
}

func (m *module) declare(b hcl.Block) {
	switch word, labels := b.Type.String(), b.Labels; {
	case word == "locals":
		for _, attribute := range b.Body.Attributes {
			m.define("local.", attribute.Name, attribute.Value)
		}
	case word == "variable" && len(labels) == 1:
		if m.variables[labels[0].String()] == nil {
			m.declared = append(m.declared, value{"var." + labels[0].String(), labels[0]})
		}
		m.variables[labels[0].String()] = overridden(m.variables[labels[0].String()], b.Body)
	case word == "output" && len(labels) == 1:
		m.define("output.", labels[0], b.Body.Get("value"))
	case word == callKind && len(labels) == 1:
		m.add(&block{address: callKind + "." + labels[0].String(), kind: callKind, name: labels[0], body: b.Body})
	case word == "resource" && len(labels) == 2:
		m.add(&block{address: labels[0].String() + "." + labels[1].String(), kind: labels[0].String(), name: labels[1], body: b.Body})
	case (word == "data" || word == "ephemeral") && len(labels) == 2:
		m.add(&block{address: word + "." + labels[0].String() + "." + labels[1].String(), kind: labels[0].String(), name: labels[1], body: b.Body})
	}
}

func (m *module) define(prefix string, name source.Text, expression *hcl.Expression) {
	address := prefix + name.String()
	if expression == nil {
		return
	}
	if m.byAddress[address] == nil {
		m.values = append(m.values, value{address, name})
	}
	m.byAddress[address] = expression
}

func (m *module) add(b *block) {
	if earlier := m.blockAt[b.address]; earlier != nil {
		earlier.body = overridden(earlier.body, b.body)
		b = earlier
	} else {
		m.blocks, m.blockAt[b.address] = append(m.blocks, b), b
	}
	if b.kind == callKind {
		b.source = quoted(b.body.Get("source"))
	}
}

// names lists the variables and the locals.
func (m *module) names() []value {
	return slices.Concat(m.declared, slices.DeleteFunc(slices.Clone(m.values), value.isOutput))
}

func (v value) isOutput() bool { return strings.HasPrefix(v.address, "output.") }

// quoted returns what an expression has between its quotes, without evaluating it.
func quoted(e *hcl.Expression) string {
	if e == nil {
		return ""
	}
	return strings.Trim(e.Span().String(), `"`)
}

// overridden lays a body over an earlier one, which may be nil. Its blocks take the place of all those of their type.
func overridden(earlier, later *hcl.Body) *hcl.Body {
	if earlier == nil {
		return later
	}
	attributes := slices.DeleteFunc(slices.Clone(earlier.Attributes), func(a hcl.Attribute) bool { return later.Get(a.Name.String()) != nil })
	blocks := slices.DeleteFunc(slices.Clone(earlier.Blocks), func(b hcl.Block) bool {
		return slices.ContainsFunc(later.Blocks, func(other hcl.Block) bool { return blockType(other).String() == blockType(b).String() })
	})
	return &hcl.Body{Attributes: append(attributes, later.Attributes...), Blocks: append(blocks, later.Blocks...), Span: earlier.Span}
}

// blockType returns the type of the nested blocks that a block stands for.
func blockType(b hcl.Block) source.Text {
	if isDynamic(b) {
		return b.Labels[0]
	}
	return b.Type
}

func isDynamic(b hcl.Block) bool { return b.Type.String() == "dynamic" && len(b.Labels) == 1 }

// nested returns a body's first block of a type, or nil.
func nested(body *hcl.Body, word string) *hcl.Body {
	if at := slices.IndexFunc(body.Blocks, func(b hcl.Block) bool { return b.Type.String() == word }); at >= 0 {
		return body.Blocks[at].Body
	}
	return nil
}

// argument returns what a call gives a variable, or nil.
func (b *block) argument(name string) *hcl.Expression {
	if b.inputs != nil || isMeta(name) || name == "source" || name == "version" {
		return nil
	}
	return b.body.Get(name)
}

// isMeta reports whether an argument or a nested block is for Terraform itself, or only says when to replace a resource.
func isMeta(name string) bool {
	return slices.Contains([]string{"count", "for_each", "depends_on", "provider", "providers", "lifecycle", "connection", "triggers", "triggers_replace"}, name)
}
