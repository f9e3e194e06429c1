// Package helper holds the functions that Rego and CEL rules alike call as kube.NAME.
//
// To add one, declare it beside its code with unary, binary, ternary or parser, and add it to the
// table in docs/writing-rules.md. An argument may be a string, bool, int64, float64, []string, []any
// or map[string]any; a result may be any of those but []string. A function gives false for undefined.
package helper

import "math"

// Function is a helper, for a rule language to bind.
type Function struct {
	Name  string
	Arity int
	// Call gives an error as its result if it cannot tell, which must fail the rule.
	Call func(args []any) (result any, defined bool)
}

var functions []Function

// All gives every helper.
func All() []Function { return functions }

// declared lets a declaration be `var _ = unary(...)`.
type declared struct{}

func declare(name string, arity int, call func([]any) (any, bool)) declared {
	functions = append(functions, Function{Name: "kube." + name, Arity: arity, Call: call})
	return declared{}
}

func unary[A, R any](name string, f func(A) (R, bool)) declared {
	return declare(name, 1, func(args []any) (any, bool) {
		a, ok := as[A](args[0])
		if !ok {
			return nil, false
		}
		return f(a)
	})
}

func binary[A, B, R any](name string, f func(A, B) (R, bool)) declared {
	return declare(name, 2, func(args []any) (any, bool) {
		a, okA := as[A](args[0])
		b, okB := as[B](args[1])
		if !okA || !okB {
			return nil, false
		}
		return f(a, b)
	})
}

func ternary[A, B, C, R any](name string, f func(A, B, C) (R, bool)) declared {
	return declare(name, 3, func(args []any) (any, bool) {
		a, okA := as[A](args[0])
		b, okB := as[B](args[1])
		c, okC := as[C](args[2])
		if !okA || !okB || !okC {
			return nil, false
		}
		return f(a, b, c)
	})
}

// predicate declares kube.is_NAME, which is true or false for a string and undefined for the rest.
func predicate(name string, valid func(string) bool) declared {
	return unary("is_"+name, func(text string) (bool, bool) { return valid(text), true })
}

// parser declares kube.NAME, and kube.is_NAME for whether that is defined.
func parser[R any](name string, parse func(string) (R, bool)) declared {
	unary(name, parse)
	return predicate(name, func(text string) bool {
		_, ok := parse(text)
		return ok
	})
}

// as converts an argument. Rules do not tell 2 from 2.0, and a list of strings sheds its unknown items.
func as[T any](arg any) (T, bool) {
	var converted T
	switch any(converted).(type) {
	case float64:
		if whole, ok := arg.(int64); ok {
			arg = float64(whole)
		}
	case int64:
		if number, ok := arg.(float64); ok && number == math.Trunc(number) {
			arg = int64(number)
		}
	case []string:
		if items, ok := arg.([]any); ok {
			arg = knownStrings(items)
		}
	}
	converted, ok := arg.(T)
	return converted, ok
}

func knownStrings(items []any) []string {
	texts := make([]string, 0, len(items))
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}
