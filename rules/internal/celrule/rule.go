// Package celrule compiles and evaluates a rule written in CEL: a YAML file whose `when` is a predicate,
// and whose message, blame and fix may hold expressions in {{ }}.
package celrule

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/interpreter"
	"go.yaml.in/yaml/v4"
	exprpb "google.golang.org/genproto/googleapis/api/expr/v1alpha1"
	"google.golang.org/protobuf/proto"

	"github.com/kubevet/kubevet/rules/internal/metadata"
)

// Rule is a compiled rule. It is safe for concurrent use.
type Rule struct {
	lets    map[string]*expression
	when    *expression
	finding map[string]template
	trees   []*exprpb.Expr
}

// Compile reads and checks a rule. An error gives the file and line.
func Compile(path, text string) (*Rule, error) { return (&compiler{path: path}).rule(text) }

// Encode gives the rule's expressions in a form that is quicker to read than their text.
func (r *Rule) Encode() ([]byte, error) {
	return proto.MarshalOptions{Deterministic: true}.Marshal(&exprpb.Expr_CreateList{Elements: r.trees})
}

// Decode is Compile without parsing or checking the expressions, which it takes from what Encode gave for the same text.
func Decode(path, text string, encoded []byte) (*Rule, error) {
	var trees exprpb.Expr_CreateList
	if err := proto.Unmarshal(encoded, &trees); err != nil {
		return nil, err
	}
	return (&compiler{path: path, trees: trees.GetElements(), decoded: true}).rule(text)
}

func (c *compiler) rule(text string) (*Rule, error) {
	root, err := metadata.Mapping(c.path, text)
	if err != nil {
		return nil, err
	}
	keys := map[string]*yaml.Node{}
	for pair := range slices.Chunk(root.Content, 2) {
		keys[pair[0].Value] = pair[1]
	}
	for _, key := range []string{"when", "message", "blame"} {
		if keys[key] == nil {
			return nil, c.errorAt(root, "the rule needs a %s", key)
		}
	}
	if keys["blame"].Kind != yaml.SequenceNode && !isExpression(keys["blame"].Value) {
		return nil, c.errorAt(keys["blame"], "blame is a list of settings, such as [--max-pods]")
	}
	rule := &Rule{finding: map[string]template{}}
	if rule.lets, err = c.lets(keys["let"]); err != nil {
		return nil, err
	}
	if rule.when, err = c.expression(keys["when"], keys["when"].Value, cel.BoolType); err != nil {
		return nil, err
	}
	for _, key := range []string{"message", "blame", "fix"} {
		if keys[key] == nil {
			continue
		}
		if rule.finding[key], err = c.template(keys[key]); err != nil {
			return nil, err
		}
	}
	rule.trees = c.trees
	return rule, nil
}

// Evaluate gives the rule's finding, if it has one, as plain values.
func (r *Rule) Evaluate(ctx context.Context, input map[string]any) ([]any, error) {
	finding, err := r.evaluate(&scope{ctx: ctx, input: input, lets: r.lets})
	if errors.Is(err, errUndefined) {
		return nil, nil
	}
	return finding, err
}

func (r *Rule) evaluate(s *scope) ([]any, error) {
	holds, err := r.when.evaluate(s)
	if err != nil || holds == types.False {
		return nil, err
	}
	if holds != types.True {
		return nil, fmt.Errorf("%s: when is a %s, not true or false", r.when.place(0), holds.Type().TypeName())
	}
	finding := map[string]any{}
	for _, key := range []string{"message", "blame", "fix"} {
		if r.finding[key] == nil {
			continue
		}
		finding[key], err = r.finding[key](s)
		// If only the fix is undefined, the finding is reported without one.
		if err != nil && (key != "fix" || !errors.Is(err, errUndefined)) {
			return nil, err
		}
	}
	return []any{finding}, nil
}

// scope gives expressions their variables. A let is evaluated when it is first read.
type scope struct {
	ctx    context.Context
	input  map[string]any
	lets   map[string]*expression
	values map[string]any
}

func (s *scope) Parent() interpreter.Activation { return nil }

func (s *scope) ResolveName(name string) (any, bool) {
	if name == "input" {
		return s.input, true
	}
	if value, ok := s.values[name]; ok {
		return value, true
	}
	let, ok := s.lets[name]
	if !ok {
		return nil, false
	}
	value, err := let.evaluate(s)
	if err != nil {
		value = types.WrapErr(err)
	}
	if s.values == nil {
		s.values = map[string]any{}
	}
	s.values[name] = value
	return value, true
}
