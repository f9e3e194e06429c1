package judge

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// A finding has one identity, of three layers. Each is the one before with more added, so the
// more of a file may have been edited between two checks, the fewer layers can be compared.

// Kind is what stays the same of a finding, whatever is edited.
type Kind struct {
	Rule, Path string
	Component  catalog.Component
}

// Topic is what a finding is about, wherever in its file that stands.
type Topic struct {
	Kind
	Settings string
}

// ID is the same for one fault on every minor, on every node and in every variant of a template.
type ID struct {
	Topic
	Start, End int
	// Ordinal tells apart what one rule finds at one place about the same settings.
	Ordinal int
}

// Kind returns the first layer of the finding's identity.
func (f *Finding) Kind() Kind { return Kind{f.Rule, f.Span.File.Path, f.Component} }

// ID returns the finding's identity.
func (f *Finding) ID() ID {
	return ID{Topic{f.Kind(), strings.Join(f.Settings, " ")}, f.Span.Start, f.Span.End, f.ordinal}
}
