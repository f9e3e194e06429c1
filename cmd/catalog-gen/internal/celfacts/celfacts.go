// Package celfacts measures the CEL that the API server accepts in its authentication and authorization
// configuration, by running a probe that is built against the release's own libraries.
package celfacts

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/release"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

// FirstMinor is the first minor with CEL in those files.
const FirstMinor = 29

// The tables. docs/catalog.md describes their rows.
const (
	environmentTable = "environment"
	gatesTable       = "gates"
	verdictsTable    = "verdicts"
)

//go:embed probe/main.go
var probeSource string

type request struct {
	// Gates are set before anything else.
	Gates map[string]bool
	// Expressions are written "VARIABLE RESULT EXPRESSION".
	Expressions []string
}

// report is empty if the gates could not be set.
type report struct {
	Gates       map[string]bool
	Environment map[string]string
	Accepted    map[string]bool
}

// probe answers a request.
type probe func(request) (report, error)

// Expressions lists those that have a verdict on some minor.
func Expressions(known tables.Catalog) []string {
	all := map[string]string{}
	for _, facts := range known {
		maps.Copy(all, facts.Table(verdictsTable))
	}
	return slices.Sorted(maps.Keys(all))
}

// Measure describes the CEL of a release such as "1.34.3", and gives its verdict on each expression.
func Measure(ctx context.Context, patch string, expressions []string) (tables.Facts, error) {
	folder, err := os.MkdirTemp("", "cel-probe")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	if err := release.BuildProbe(ctx, folder, probeSource, patch); err != nil {
		return nil, err
	}
	facts, err := measure(func(r request) (report, error) { return run(ctx, sandbox.Sandbox{Folder: folder}, r) }, expressions)
	if err != nil {
		return nil, err
	}
	facts.SetRelease(patch)
	return facts, nil
}

func run(ctx context.Context, box sandbox.Sandbox, r request) (report, error) {
	input, err := json.Marshal(r)
	if err != nil {
		return report{}, err
	}
	result, err := box.Run(ctx, sandbox.Command{Path: sandbox.Binaries + "/probe", Args: []string{sandbox.Input}, Input: string(input)})
	if err != nil {
		return report{}, err
	}
	if result.Failed {
		return report{}, fmt.Errorf("the probe failed: %s", strings.TrimSpace(result.Stderr))
	}
	var answer report
	err = json.Unmarshal([]byte(result.Stdout), &answer)
	return answer, err
}

// measure describes the environment with every gate on that adds to it, and notes what each adds.
func measure(ask probe, expressions []string) (tables.Facts, error) {
	gates, err := relevantGates(ask)
	if err != nil {
		return nil, err
	}
	full, err := ask(request{Gates: gates, Expressions: expressions})
	if err != nil {
		return nil, err
	}
	facts := tables.Facts{}
	for key, value := range full.Environment {
		facts[tables.Cell{Table: environmentTable, Key: key}] = value
	}
	for expression, accepted := range full.Accepted {
		facts[tables.Cell{Table: verdictsTable, Key: expression}] = map[bool]string{true: "accepted", false: "refused"}[accepted]
	}
	for _, gate := range slices.Sorted(maps.Keys(gates)) {
		others := maps.Clone(gates)
		others[gate] = false
		without, err := ask(request{Gates: others, Expressions: expressions})
		if err != nil {
			return nil, err
		}
		if err := addGate(facts, gate, full, without); err != nil {
			return nil, err
		}
	}
	return facts, nil
}

// relevantGates gives each gate its other value, and turns on those that change the environment.
func relevantGates(ask probe) (map[string]bool, error) {
	usual, err := ask(request{})
	if err != nil {
		return nil, err
	}
	gates := map[string]bool{}
	for gate, on := range usual.Gates {
		flipped, err := ask(request{Gates: map[string]bool{gate: !on}})
		if err != nil {
			return nil, err
		}
		if len(flipped.Environment) > 0 && !maps.Equal(flipped.Environment, usual.Environment) {
			gates[gate] = true
		}
	}
	return gates, nil
}

func addGate(facts tables.Facts, gate string, with, without report) error {
	for key, value := range without.Environment {
		if other, ok := with.Environment[key]; !ok || other != value {
			return fmt.Errorf("%s changes %q, but the tables can only say that a gate adds a row", gate, key)
		}
	}
	for key := range with.Environment {
		if _, ok := without.Environment[key]; !ok {
			facts[tables.Cell{Table: gatesTable, Key: key}] = gate
		}
	}
	for expression, accepted := range with.Accepted {
		if accepted && !without.Accepted[expression] {
			facts[tables.Cell{Table: verdictsTable, Key: expression}] += " " + gate
		}
	}
	return nil
}
