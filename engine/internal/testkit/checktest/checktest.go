// Package checktest runs the stages on a tree that a test writes out.
package checktest

import (
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/policies"
	"github.com/kubevet/kubevet/rules"
)

// Options returns the options that check a txtar archive with the built-in rules. The version may be empty.
func Options(tb testing.TB, version, archive string) pipeline.Options {
	tb.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil {
		tb.Fatal(err)
	}
	options := pipeline.Options{}
	if options.Tree, err = tree.Open(files, tree.Options{}); err != nil {
		tb.Fatal(err)
	}
	if options.Rules, err = rules.Load(policies.FS); err != nil {
		tb.Fatal(err)
	}
	if version != "" {
		target, err := catalog.ParseRange(version)
		if err != nil {
			tb.Fatal(err)
		}
		options.Target = func(string) catalog.Range { return target }
	}
	return options
}

// Run is [pipeline.Run] for a test.
func Run(tb testing.TB, options pipeline.Options) pipeline.Result {
	tb.Helper()
	result, err := pipeline.Run(tb.Context(), options)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

// Component returns the first component of a name in an archive. No rule is evaluated.
func Component(tb testing.TB, name catalog.Component, version, archive string) *effective.Component {
	tb.Helper()
	options := Options(tb, version, archive)
	options.Inspect, options.Enabled = true, func(*rules.Rule, string) bool { return false }
	for _, subject := range Run(tb, options).Subjects {
		if subject.Component.Name == name {
			return subject.Component
		}
	}
	tb.Fatalf("there is no %s in\n%s", name, archive)
	return nil
}

// Expect compares values of a component's rule input, by dotted path, with JSON. A value that is left out is null.
func Expect(tb testing.TB, c *effective.Component, want map[string]string) {
	tb.Helper()
	for path, expected := range want {
		var value any = c.Input()
		for key := range strings.SplitSeq(path, ".") {
			object, _ := value.(map[string]any)
			value = object[key]
		}
		if got, err := json.Marshal(value); err != nil || string(got) != expected {
			tb.Errorf("%s on %s: %s is %s, want %s", c.Name, c.Minor, path, got, expected)
		}
	}
}
