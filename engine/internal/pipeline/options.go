package pipeline

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/rules"
)

// Tree is the checked tree. It is safe for concurrent use.
type Tree interface {
	// Paths lists every file, in order.
	Paths() []string
	// Sniff reports whether the start of a file satisfies the test.
	Sniff(path string, relevant func(path string, head []byte) bool) (bool, error)
	// Read returns a file, and the same one each time.
	Read(path string) (*source.File, error)
	// Omits reports whether a path that is not listed may exist all the same.
	Omits(path string) bool
}

// Options says what to check. Its functions may be nil, and are called from
// several goroutines.
type Options struct {
	Tree  Tree
	Rules *rules.Set
	// Selected picks the files whose components are checked. Nil picks all.
	Selected func(path string) bool
	// Named reports whether the user has named a backup, or a folder of backups that holds it. No other is read.
	Named func(path string) bool
	// Target gives the version that the user set for a file. If it is zero, the
	// files' own version counts.
	Target func(path string) catalog.Range
	// Declared gives the version that the settings have for a file, even where the target overrides it.
	Declared func(path string) catalog.Range
	// Planned says that the files' own version will be raised to the target, so no rule compares the two.
	Planned bool
	// Enabled reports whether a rule runs on a component that a file starts. Nil
	// runs the rules that belong to no profile.
	Enabled func(rule *rules.Rule, path string) bool
	// Hint may correct what a file's path says of its place. A file whose place
	// it changes is read even if it looks unrelated.
	Hint func(model.Place) model.Place
	Vars template.Vars
	// Progress is told how much of a stage's work is done.
	Progress func(stage string, done, total int)
	// Inspect keeps each component's effective configuration in the result.
	Inspect bool
	// Observe is shown each component that is joined, selected or not, and on each minor that it is checked on.
	Observe func(*effective.Component)
}
