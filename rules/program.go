package rules

import (
	"context"

	"github.com/kubevet/kubevet/rules/internal/celrule"
	"github.com/kubevet/kubevet/rules/internal/regorule"
)

// program is a compiled rule in either language.
type program interface {
	// Evaluate gives the findings, as the plain values that the rule made.
	Evaluate(ctx context.Context, input map[string]any) ([]any, error)
	Encode() ([]byte, error)
}

// program takes a rule from the archive if it is there, and compiles it if not.
func (f file) program() (program, error) {
	if !f.folder.builtIn {
		return f.compile()
	}
	switch encoded, ok := f.folder.precompiled().find(f); {
	case !ok:
		return f.compile()
	case f.isRego():
		return regorule.Decode(encoded)
	default:
		return celrule.Decode(f.path, f.text, encoded)
	}
}

func (f file) compile() (program, error) {
	if f.isRego() {
		return regorule.Compile(regorule.Module{Path: f.path, Text: f.text}, f.folder.libraries)
	}
	return celrule.Compile(f.path, f.text)
}
