package regorule

import (
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

var builtinsByName = sync.OnceValue(func() map[string]*ast.Builtin {
	builtins := make(map[string]*ast.Builtin, len(capabilities().Builtins))
	for _, builtin := range capabilities().Builtins {
		builtins[builtin.Name] = builtin
	}
	return builtins
})

// prune replaces each library among modules by the rules of it that main may reach, and gives
// capabilities with just the builtins that are then called. Compiling the rest would take longer than
// compiling the rule. It goes by names, so a library must be read as LIBRARY.NAME and not as a whole.
func prune(main *ast.Module, modules map[string]*ast.Module) *ast.Capabilities {
	p := pruner{
		unreached: map[ruleName][]*ast.Rule{},
		reached:   map[*ast.Rule]bool{},
		// The compiler adds calls of these.
		builtins: []*ast.Builtin{ast.Equality, ast.InternalTemplateString},
	}
	for _, module := range modules {
		for _, rule := range module.Rules {
			if module != main {
				name := ruleName{packageName(module), rule.Head.Ref()[0].String()}
				p.unreached[name] = append(p.unreached[name], rule)
			}
		}
	}
	for _, rule := range main.Rules {
		p.visit(rule)
	}
	for file, module := range modules {
		pruned := *module
		pruned.Comments = nil
		pruned.Rules = slices.DeleteFunc(slices.Clone(module.Rules), func(rule *ast.Rule) bool { return !p.reached[rule] })
		modules[file] = &pruned
	}
	return &ast.Capabilities{Builtins: p.builtins, Features: capabilities().Features}
}

type ruleName struct{ library, rule string }

type pruner struct {
	unreached map[ruleName][]*ast.Rule
	reached   map[*ast.Rule]bool
	builtins  []*ast.Builtin
}

func (p *pruner) visit(rule *ast.Rule) {
	p.reached[rule] = true
	own := packageName(rule.Module)
	ast.WalkTerms(rule, func(term *ast.Term) bool {
		switch value := term.Value.(type) {
		case ast.Var:
			p.reach(ruleName{own, string(value)})
		case ast.Ref:
			if builtin := builtinsByName()[value.String()]; builtin != nil {
				p.builtins = append(p.builtins, builtin)
			} else if len(value) > 1 {
				library, _ := value[0].Value.(ast.Var)
				name, _ := value[1].Value.(ast.String)
				p.reach(ruleName{string(library), string(name)})
			}
		}
		return false
	})
}

func (p *pruner) reach(name ruleName) {
	rules := p.unreached[name]
	delete(p.unreached, name)
	for _, rule := range rules {
		p.visit(rule)
	}
}

func packageName(module *ast.Module) string {
	name, _ := module.Package.Path[len(module.Package.Path)-1].Value.(ast.String)
	return string(name)
}
