package ruby

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// CallFunction evaluates a file that defines a Puppet function with
// create_function, and calls the function. It is unknown if the file does
// something else, or has several methods to choose from by type.
func CallFunction(c Call, file eval.Node) eval.Value {
	statements, _ := file.(eval.Block)
	at := slices.IndexFunc(statements, func(n eval.Node) bool {
		call, ok := n.(*send)
		return ok && call.name == "create_function" && call.block != nil
	})
	if at < 0 {
		return c.Foreign(c.Args...)
	}
	home := &eval.Scope{}
	var entries []string
	body, _ := statements[at].(*send).block.Body.(eval.Block)
	for _, statement := range body {
		switch n := statement.(type) {
		case definition:
			c.Eval(n, home)
		case *send:
			if n.name == "dispatch" && len(n.args) == 1 {
				entries = append(entries, c.Eval(n.args[0], home).String())
			}
		}
	}
	if len(entries) == 0 {
		entries = []string{c.Name[strings.LastIndex(c.Name, ":")+1:]}
	}
	method, ok := home.Own(methodKey(entries[0]))
	if !ok || len(slices.Compact(entries)) > 1 || c.Block != nil {
		return c.Foreign(c.Args...)
	}
	args := make([]eval.Value, len(c.Args))
	for i, arg := range c.Args {
		args[i] = Settled(c.Run, arg)
	}
	outer := c.Language
	c.Language = Language()
	result := method.Call(c.Run, eval.Args{Span: c.At, Positional: args})
	c.Language = outer
	return c.Derive(result, c.Args...)
}
