package rules

import (
	"context"

	"github.com/kubevet/kubevet/rules/internal/celrule"
	"github.com/kubevet/kubevet/rules/internal/precompiled"
	"github.com/kubevet/kubevet/rules/internal/regorule"
)

// program is a compiled rule in either language.
type program interface {
	// Evaluate gives the findings, as the plain values that the rule made.
	Evaluate(ctx context.Context, input map[string]any) ([]any, error)
	Encode() ([]byte, error)
}

// loadProgram decodes the rule's generated file if that is up to date, and compiles its source if not.
func (r *Rule) loadProgram() (program, error) {
	f := r.file
	if !r.isPrecompiled {
		return f.compile()
	}
	switch code, err := precompiled.ReadCode(f.folder.precompiled, r.ID); {
	case err != nil:
		return f.compile()
	case f.isRego():
		return regorule.Decode(code)
	default:
		return celrule.Decode(f.path, f.text, code)
	}
}

func (f file) compile() (program, error) {
	if f.isRego() {
		return regorule.Compile(regorule.Module{Path: f.path, Text: f.text}, f.folder.libraries)
	}
	return celrule.Compile(f.path, f.text)
}
