package rules

import (
	"context"

	"github.com/kubevet/kubevet/rules/internal/celrule"
	"github.com/kubevet/kubevet/rules/internal/regorule"
)

// program is a compiled rule in either language.
type program interface {
	// evaluate gives the findings, as the plain values that the rule made.
	evaluate(ctx context.Context, in *Input) ([]any, error)
	Encode() ([]byte, error)
}

type regoProgram struct{ *regorule.Rule }

func (p regoProgram) evaluate(ctx context.Context, in *Input) ([]any, error) {
	return p.Evaluate(ctx, in.rego)
}

type celProgram struct{ *celrule.Rule }

func (p celProgram) evaluate(ctx context.Context, in *Input) ([]any, error) {
	return p.Evaluate(ctx, in.values)
}

// program takes a rule from the archive if it is there, and compiles it if not.
func (f file) program() (program, error) {
	if f.folder.builtIn {
		if encoded, ok := f.folder.precompiled().find(f); ok {
			return f.decode(encoded)
		}
	}
	return f.compile()
}

func (f file) compile() (program, error) {
	if f.isRego() {
		rule, err := regorule.Compile(regorule.Module{Path: f.path, Text: f.text}, f.folder.libraries)
		return regoProgram{rule}, err
	}
	rule, err := celrule.Compile(f.path, f.text)
	return celProgram{rule}, err
}

func (f file) decode(encoded []byte) (program, error) {
	if f.isRego() {
		rule, err := regorule.Decode(encoded)
		return regoProgram{rule}, err
	}
	rule, err := celrule.Decode(f.path, f.text, encoded)
	return celProgram{rule}, err
}
