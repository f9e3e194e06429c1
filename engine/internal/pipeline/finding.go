package pipeline

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/rules"
)

// The findings that the engine makes itself.
const (
	// SyntaxError is a file that looks like a component's and does not parse.
	SyntaxError = "syntax-error"
	// UncheckedFile is a file that should have been read and was not, or a rule that failed.
	UncheckedFile = "unchecked-file"
)

// Finding is a fault, at its place.
type Finding struct {
	Rule  string
	Level rules.Level
	// Message is whole: it holds the condition and the minors, where they matter.
	// Neither it nor the text of a span is masked.
	Message string
	// Span is never nowhere. For a file that was not read, its file has no content.
	Span    source.Span
	Related []source.Note
	// Component is empty for a finding about a file.
	Component catalog.Component
	// Settings names what the rule blames, which tells two findings on one line apart.
	Settings []string
	// Minors are those of the target on which the finding holds.
	Minors []catalog.Minor
	// Condition completes "when ..." for a finding in a branch of a template.
	Condition string
	// Fix is the edit that the rule asks for, on the settings of Subject. These three are nil without one.
	Fix     *rules.Fix
	Subject *effective.Component
	Grounds *Grounds
	// Doubt says why the finding is not certain, which leaves it no safe fix.
	Doubt string
	// Fellows are the components that have this fault, with a safe fix, in the very same text.
	Fellows []catalog.Component
}

// Subject is a component that was checked.
type Subject struct {
	// Component is its configuration on the first minor that it was checked on.
	Component *effective.Component
	Version   Version
}

// Result is what a run found. Its lists are in a fixed order.
type Result struct {
	Findings []Finding
	// Files are the selected files that were recognised, and those joined to them.
	Files []*source.File
	// Consulted are the files that templates took values or text from.
	Consulted []*source.File
	// Components counts the components that were checked.
	Components int
	// Subjects are those components, if [Options.Inspect] is set. A template gives its baseline's.
	Subjects []Subject
	// Stated lists the minors that the checked files state, in order.
	Stated []catalog.Minor
	// Notices say which versions were assumed, each in a sentence.
	Notices []string
	// Panicked says that an UncheckedFile finding stands for a bug in kubevet.
	Panicked bool
}
