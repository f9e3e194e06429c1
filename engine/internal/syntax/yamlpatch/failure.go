// Package yamlpatch applies patches to YAML nodes: JSON patches (RFC 6902) and Kubernetes' strategic merge. A JSON merge
// patch (RFC 7386) is [yaml.Merge].
//
// Every value keeps its place, and no argument is changed. A target may be known only in part: nil, an unknown node and an
// open map or list may hold anything, so nothing fails for want of a member there. A patch that fails is still applied as
// far as it can be, so that what it sets can be checked.
package yamlpatch

import (
	"fmt"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Cause is why a patch cannot be applied.
type Cause string

// The causes. The comments say what [Failure.Subject] holds.
const (
	NotOperations    Cause = "not-operations"    // nothing
	NotObject        Cause = "not-object"        // nothing
	UnknownOperation Cause = "unknown-operation" // the operation's name
	MissingMember    Cause = "missing-member"    // the key that an operation lacks
	MissingPath      Cause = "missing-path"      // the shortest start of the path that the target lacks
	FailedTest       Cause = "failed-test"       // the path
	MissingMergeKey  Cause = "missing-merge-key" // the key that an item of a merged list lacks
	UnknownDirective Cause = "unknown-directive" // the value of $patch
	OtherShape       Cause = "other-shape"       // what the target has there, and what the patch has
)

// Failure is what makes the real tool refuse a patch, whatever fills the holes.
type Failure struct {
	Cause   Cause
	Subject string
	// At is the part of the patch to change.
	At source.Span
}

// Reason words the failure as a clause.
func (f *Failure) Reason() string {
	switch f.Cause {
	case NotOperations:
		return "a JSON patch must be a list of operations"
	case NotObject:
		return "a merge patch must be a map"
	case UnknownOperation:
		return fmt.Sprintf("%q is not add, remove, replace, move, copy or test", f.Subject)
	case MissingMember:
		return "the operation has no " + f.Subject
	case MissingPath:
		return "the target has no " + f.Subject
	case OtherShape:
		return "the target has " + f.Subject
	case FailedTest:
		return "the target has another value at " + f.Subject
	case MissingMergeKey:
		return "the item has no " + f.Subject + ", by which its list is merged"
	default:
		return fmt.Sprintf("$patch is %q, and not replace or delete", f.Subject)
	}
}

// isOpen reports whether a node may have members that it does not show.
func isOpen(node *yaml.Node) bool { return node == nil || node.Open || node.Kind == yaml.Unknown }
