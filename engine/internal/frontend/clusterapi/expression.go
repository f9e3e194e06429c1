package clusterapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file follows the small Go templates in a ClusterClass: enabledIf and valueFrom.template. Values are the nodes of
// the Cluster's variables, so they keep their places. nil is a variable that is not set.

// The limits on one template. Past them its result is unknown.
const (
	maxTemplateSize  = 256 << 10
	maxTemplateSteps = 10_000
)

// maxWork bounds what is done for all the clusters of a site, in bytes of templates. A step or an operation counts as stepCost.
const (
	maxWork  = 100 << 20
	stepCost = 16
)

// rendering is one run of a template.
type rendering struct {
	text source.Text
	// named has the values of $ and of the variables of loops.
	named map[string]*yaml.Node
	out   source.Builder
	steps int
	// unsure says that a condition or a loop's list was not known, and that its block was written once.
	unsure bool
}

// scope is what the templates of a class are run with.
type scope struct {
	variables *yaml.Node
	// work counts the steps and bytes of all runs.
	work *int
}

// unknownScope returns that of a class which is read by itself.
func unknownScope() scope { return scope{unknown(), new(int)} }

// render returns what a template writes, and whether that is sure. The text is a hole if nothing can be told.
func (s scope) render(text source.Text) (out source.Text, sure bool) {
	r := rendering{text: text, named: map[string]*yaml.Node{"$": s.variables}}
	defer func() { *s.work += text.Len() + r.steps*stepCost + r.out.Len() }()
	tree := parse.New("")
	tree.Mode = parse.SkipFuncCheck
	if *s.work <= maxWork && text.Len() <= maxTemplateSize && strings.Count(text.String(), "{{") <= maxTemplateSteps {
		if _, err := tree.Parse(text.String(), "", "", map[string]*parse.Tree{}); err == nil {
			if r.list(tree.Root, s.variables); !r.exhausted() {
				return r.out.Text(), !r.unsure
			}
		}
	}
	return source.Hole("template", text.Span()), false
}

func (r *rendering) exhausted() bool {
	return r.steps > maxTemplateSteps || r.out.Len() > maxTemplateSize
}

func (r *rendering) list(list *parse.ListNode, dot *yaml.Node) {
	if r.steps++; list == nil {
		return
	}
	for _, node := range list.Nodes {
		if r.steps++; r.exhausted() {
			return
		}
		switch node := node.(type) {
		case *parse.TextNode:
			r.out.Write(r.text.Slice(int(node.Pos), int(node.Pos)+len(node.Text)))
		case *parse.ActionNode:
			if value := r.pipeline(node.Pipe, dot); len(node.Pipe.Decl) == 0 {
				r.write(value, node)
			}
		case *parse.IfNode:
			r.branch(&node.BranchNode, r.pipeline(node.Pipe, dot), dot, dot)
		case *parse.WithNode:
			value := r.pipeline(node.Pipe, dot)
			r.branch(&node.BranchNode, value, value, dot)
		case *parse.RangeNode:
			r.loop(node, dot)
		default:
			r.unsure = true
			r.write(unknown(), node)
		}
	}
}

func unknown() *yaml.Node { return yaml.NewUnknown(source.Span{}) }

func (r *rendering) write(value *yaml.Node, node parse.Node) {
	if value == nil || value.Is(yaml.Map) || value.Is(yaml.List) || value.Is(yaml.Null) || value.Is(yaml.Unknown) {
		at := min(int(node.Position()), r.text.Len()-1)
		r.out.Write(source.Hole(node.String(), r.text.Slice(at, at+1).Span()))
	} else {
		r.out.Write(value.Text())
	}
}

func (r *rendering) branch(node *parse.BranchNode, condition, inside, dot *yaml.Node) {
	holds, known := truth(condition)
	if r.unsure = r.unsure || !known; holds || !known {
		r.list(node.List, inside)
	} else {
		r.list(node.ElseList, dot)
	}
}

func (r *rendering) loop(node *parse.RangeNode, dot *yaml.Node) {
	over := r.pipeline(node.Pipe, dot)
	turn := func(key, value *yaml.Node) {
		for i, name := range slices.Backward(node.Pipe.Decl) {
			r.named[name.Ident[0]] = []*yaml.Node{value, key}[len(node.Pipe.Decl)-1-i]
		}
		r.list(node.List, value)
	}
	if r.steps += len(over.Members()) + len(over.Elements()); r.exhausted() {
		return
	}
	if holds, known := truth(over); known && !holds {
		r.list(node.ElseList, dot)
	} else if distribution.IsOpen(over) || !over.Is(yaml.Map) && !over.Is(yaml.List) {
		r.unsure = true
		turn(unknown(), unknown())
	}
	for _, entry := range slices.SortedFunc(slices.Values(over.Members()), func(a, b yaml.Entry) int { return strings.Compare(a.Key.String(), b.Key.String()) }) {
		turn(yaml.NewString(entry.Key), entry.Value)
	}
	for i, item := range over.Elements() {
		turn(&yaml.Node{Kind: yaml.Int, Value: source.Plain(strconv.Itoa(i))}, item)
	}
}

func (r *rendering) pipeline(pipe *parse.PipeNode, dot *yaml.Node) (value *yaml.Node) {
	for i, command := range pipe.Cmds {
		function, calls := command.Args[0].(*parse.IdentifierNode)
		if !calls {
			value = r.operand(command.Args[0], dot)
			continue
		}
		var args []*yaml.Node
		for _, arg := range command.Args[1:] {
			args = append(args, r.operand(arg, dot))
		}
		if i > 0 {
			args = append(args, value)
		}
		value = call(function.Ident, args)
	}
	for _, name := range pipe.Decl {
		r.named[name.Ident[0]] = value
	}
	return value
}

func (r *rendering) operand(node parse.Node, dot *yaml.Node) *yaml.Node {
	r.steps++
	switch node := node.(type) {
	case *parse.DotNode:
		return dot
	case *parse.FieldNode:
		return lookUp(dot, node.Ident...)
	case *parse.VariableNode:
		return lookUp(r.named[node.Ident[0]], node.Ident[1:]...)
	case *parse.ChainNode:
		return lookUp(r.operand(node.Node, dot), node.Field...)
	case *parse.PipeNode:
		return r.pipeline(node, dot)
	case *parse.BoolNode:
		return boolean(node.True)
	case *parse.NumberNode:
		return &yaml.Node{Kind: yaml.Int, Value: r.text.Slice(int(node.Pos), int(node.Pos)+len(node.Text))}
	case *parse.StringNode:
		written := r.text.Slice(int(node.Pos)+1, int(node.Pos)+len(node.Quoted)-1)
		if written.String() != node.Text {
			written = source.Mapped(node.Text, written.Span())
		}
		return yaml.NewString(written)
	}
	return unknown()
}

// lookUp follows keys and indexes into a value.
func lookUp(node *yaml.Node, steps ...string) *yaml.Node {
	for _, step := range steps {
		next := node.Get(step)
		if at, err := strconv.Atoi(step); err == nil && at >= 0 && at < len(node.Elements()) && !node.Open {
			next = node.Items[at]
		}
		if next == nil && (distribution.IsOpen(node) || !node.Text().Known()) {
			return unknown()
		}
		node = next
	}
	return node
}

func boolean(value bool) *yaml.Node {
	return &yaml.Node{Kind: yaml.Bool, Value: source.Plain(strconv.FormatBool(value))}
}

func truth(value *yaml.Node) (holds, known bool) {
	switch {
	case value == nil:
		return false, true
	case value.Is(yaml.Map) || value.Is(yaml.List):
		holds = len(value.Entries)+len(value.Items) > 0
		return holds, holds || !value.Open
	case value.Is(yaml.String):
		return hasLiteral(value), hasLiteral(value) || value.Value.Known()
	}
	return !slices.Contains([]string{"", "false", "0"}, value.String()), !value.Is(yaml.Unknown)
}

// call applies one of the functions that conditions are usually made of. Any other gives an unknown value.
func call(name string, args []*yaml.Node) *yaml.Node {
	isText := func(arg *yaml.Node) bool { return (arg.Is(yaml.String) || arg.Is(yaml.Bool)) && arg.Value.Known() }
	switch count := len(args); {
	case count == 0:
	case name == "and" || name == "or":
		return firstThatIs(name == "or", args)
	case name == "not" || name == "empty":
		if holds, known := truth(args[0]); known {
			return boolean(!holds)
		}
	case name == "default" && count == 2:
		return firstThatIs(true, []*yaml.Node{args[1], args[0]})
	case name == "quote" && args[0].String() != "" && !strings.ContainsAny(args[0].String(), "\"\\\n"):
		return yaml.NewString(source.Concat(source.Plain(`"`), args[0].Text(), source.Plain(`"`)))
	case name == "index" && count == 2 && args[1].Text().Known():
		return lookUp(args[0], args[1].String())
	case count != 2 || !isText(args[0]) || !isText(args[1]):
	case name == "eq" || name == "ne":
		return boolean(args[0].String() == args[1].String() == (name == "eq"))
	case name == "semverCompare":
		return compareVersions(args[0].String(), args[1].String())
	}
	return unknown()
}

// firstThatIs returns the first of some values that has a truth, or else the last.
func firstThatIs(wanted bool, values []*yaml.Node) *yaml.Node {
	for _, value := range values[:len(values)-1] {
		if holds, known := truth(value); !known {
			return unknown()
		} else if holds == wanted {
			return value
		}
	}
	return values[len(values)-1]
}

// compareVersions tests a version against one comparison, such as ">= 1.31.0-0". Only the numbers that this has count.
func compareVersions(constraint, version string) *yaml.Node {
	constraint = strings.TrimSuffix(strings.TrimSpace(constraint), "-0")
	bound := strings.TrimLeft(constraint, "<>=! ")
	operator := strings.TrimSpace(constraint[:len(constraint)-len(bound)])
	wanted, given := strings.Split(strings.TrimPrefix(bound, "v"), "."), strings.Split(strings.TrimPrefix(version, "v"), ".")
	order := 0
	for i := range min(len(wanted), len(given)) {
		a, err := strconv.Atoi(given[i])
		b, other := strconv.Atoi(wanted[i])
		if err != nil || other != nil {
			return unknown()
		}
		order = cmp.Or(order, cmp.Compare(a, b))
	}
	holds, known := map[string]bool{"<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0, "=": order == 0, "": order == 0, "!=": order != 0}[operator]
	if !known {
		return unknown()
	}
	return boolean(holds)
}
