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
	// Call's result is an error if the function cannot work out an answer. The caller must then fail the rule.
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
		a, ok := convert[A](args[0])
		if !ok {
			return nil, false
		}
		return f(a)
	})
}

func binary[A, B, R any](name string, f func(A, B) (R, bool)) declared {
	return declare(name, 2, func(args []any) (any, bool) {
		a, okA := convert[A](args[0])
		b, okB := convert[B](args[1])
		if !okA || !okB {
			return nil, false
		}
		return f(a, b)
	})
}

func ternary[A, B, C, R any](name string, f func(A, B, C) (R, bool)) declared {
	return declare(name, 3, func(args []any) (any, bool) {
		a, okA := convert[A](args[0])
		b, okB := convert[B](args[1])
		c, okC := convert[C](args[2])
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

// convert gives an argument as a T. Both 2 and 2.0 convert to either type of number, and conversion to
// []string drops items that are not strings, such as the nulls that stand for unknown values.
func convert[T any](arg any) (T, bool) {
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
