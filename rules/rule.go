package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kubevet/kubevet/rules/internal/metadata"
)

// Rule is one check. Its fields must not be changed; its methods are safe for concurrent use.
type Rule struct {
	ID       string // the file's name without its suffix
	Path     string // the file, as errors name it
	Language string // "rego" or "cel"
	BuiltIn  bool

	Level      Level    // of the findings that name no level
	Components []string // empty for all
	Since      int      // the first minor that it applies to, or 0
	Until      int      // the last minor that it applies to, or 0
	Triggers   []string // it can fire only if one of these holds; empty for always
	Profile    string   // the profile that turns it on; empty if it is on by default

	file          file
	isPrecompiled bool // it has a generated file, which is up to date
	compileOnce   sync.Once
	program       program
	compileErr    error
	runawayErr    atomic.Pointer[error] // set once a user's rule has passed a limit
}

// Doc describes a rule to people.
type Doc struct {
	Title            string
	Description      string // Markdown
	Tags             []string
	SecuritySeverity string // from "0.1" to "10.0", or empty if the rule is not about security
}

// Doc reads the rule's description from its file.
func (r *Rule) Doc() Doc {
	// Load or Precompile has parsed the same text without an error.
	m, _ := metadata.Parse(r.file.forMetadata())
	return Doc{Title: m.Title, Description: m.Description, Tags: m.Tags, SecuritySeverity: m.SecuritySeverity}
}

func (r *Rule) appliesTo(component string, minor int) bool {
	return minor >= r.Since && (r.Until == 0 || minor <= r.Until) &&
		(len(r.Components) == 0 || slices.Contains(r.Components, component))
}

func (r *Rule) compile() error {
	r.compileOnce.Do(func() { r.program, r.compileErr = r.loadProgram() })
	return r.compileErr
}

// Evaluate runs the rule, which it compiles on first use. The order of the results depends only on
// their contents. An error names the rule.
func (r *Rule) Evaluate(ctx context.Context, in *Input) ([]Result, error) {
	results, err := r.evaluate(ctx, in)
	if err != nil {
		return nil, fmt.Errorf("rule %s: %w", r.ID, err)
	}
	return results, nil
}

func (r *Rule) evaluate(ctx context.Context, in *Input) ([]Result, error) {
	if err := r.compile(); err != nil {
		return nil, err
	}
	if err := r.runawayErr.Load(); err != nil {
		return nil, *err
	}
	allowed := userLimits
	if r.BuiltIn {
		allowed = builtInLimits
	}
	ctx, stop := allowed.watch(ctx)
	defer stop()
	findings, err := r.program.Evaluate(ctx, in.values)
	// A rule that was cut short may end without an error: CEL can take the interruption for an absent value.
	if cause := context.Cause(ctx); cause != nil {
		// Do not run a user's rule again: it would likely pass the limit on each of thousands of components.
		if errors.Is(cause, ErrRunaway) && !r.BuiltIn {
			r.runawayErr.Store(&cause)
		}
		return nil, cause
	}
	if err != nil {
		return nil, err
	}
	results, err := decodeResults(findings, r.Level)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Path, err)
	}
	return results, nil
}
