package engine

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/engine/internal/pipeline/cases"
	"github.com/kubevet/kubevet/engine/internal/present/wording"
	"github.com/kubevet/kubevet/rules"
)

const caseSuffix = ".txtar"

// TestResult is the outcome of the cases in a folder.
type TestResult struct {
	Cases []CaseResult
	// Untested holds the ids of the users' rules that have no case of their own.
	Untested []string
}

// CaseResult is the outcome of one txtar file.
type CaseResult struct {
	Path string
	// Rule is the id of the rule that the file tests, or empty if it runs all default rules.
	Rule string
	// Failures is empty if the case passed.
	Failures []string
}

// Test runs every txtar file in a folder and below it. docs/writing-rules.md describes their format.
// It is an error if there is none, or if one is malformed.
func Test(ctx context.Context, set *rules.Set, folder rules.Source) (TestResult, error) {
	names, err := doublestar.Glob(folder.FS, "**/*"+caseSuffix,
		doublestar.WithFilesOnly(), doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors())
	if err != nil {
		return TestResult{}, fmt.Errorf("%s: %w", folder.Name, err)
	}
	if len(names) == 0 {
		return TestResult{}, fmt.Errorf("%s holds no case: no file is named *%s", folder.Name, caseSuffix)
	}
	var result TestResult
	for _, name := range slices.Sorted(slices.Values(names)) {
		outcome, err := TestCase(ctx, set, folder, name)
		if err != nil {
			return TestResult{}, err
		}
		result.Cases = append(result.Cases, outcome)
	}
	for _, rule := range set.All() {
		if !rule.BuiltIn && !slices.ContainsFunc(result.Cases, func(c CaseResult) bool { return c.Rule == rule.ID }) {
			result.Untested = append(result.Untested, rule.ID)
		}
	}
	return result, nil
}

// TestCase runs one txtar file of a folder.
func TestCase(ctx context.Context, set *rules.Set, folder rules.Source, name string) (CaseResult, error) {
	result := CaseResult{Path: path.Join(folder.Name, name)}
	var err error
	if result.Rule, result.Failures, err = runCase(ctx, set, folder.FS, name); err != nil {
		return CaseResult{}, fmt.Errorf("%s: %w", result.Path, err)
	}
	return result, nil
}

func runCase(ctx context.Context, set *rules.Set, fsys fs.FS, name string) (id string, failures []string, err error) {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return "", nil, err
	}
	c, err := cases.Parse(source.NewFile(name, data).Text().String())
	if err != nil {
		return "", nil, err
	}
	options := pipeline.Options{Rules: set}
	if only := set.Get(cmp.Or(c.Rule, strings.TrimSuffix(path.Base(name), caseSuffix))); only != nil {
		id, options.Enabled = only.ID, func(rule *rules.Rule, _ string) bool { return rule == only }
	} else if c.Rule != "" {
		return "", nil, fmt.Errorf("there is no rule %q", c.Rule)
	}
	findings := map[*cases.Tree][]cases.Finding{}
	for _, t := range c.Trees {
		if findings[t], err = checkCaseTree(ctx, t, options); err != nil {
			return "", nil, fmt.Errorf("%s: %w", t.Name, err)
		}
	}
	return id, c.Judge(id, findings), nil
}

func checkCaseTree(ctx context.Context, t *cases.Tree, options pipeline.Options) ([]cases.Finding, error) {
	fsys, err := txtar.FS(&t.Files)
	if err != nil {
		return nil, err
	}
	if options.Tree, err = tree.Open(fsys, tree.Options{}); err != nil {
		return nil, err
	}
	options.Target = func(string) catalog.Range { return t.Target }
	result, err := pipeline.Run(ctx, options)
	findings := make([]cases.Finding, len(result.Findings))
	for i, f := range result.Findings {
		line, _ := f.Span.File.Position(f.Span.Start)
		findings[i] = cases.Finding{Rule: f.Rule, Level: f.Level(), Path: f.Span.File.Path, Line: line, Message: wording.Message(f)}
	}
	return findings, err
}
