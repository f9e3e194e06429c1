package template

import (
	"iter"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Cluster is a project with the values of one cluster, such as those of an inventory. Values of two clusters never
// meet. A project that names no cluster has a single one without a name.
type Cluster struct {
	Name string
	// Path is the file that defines it. The user's version for that path is the cluster's.
	Path string
	// Files hold its own values. To name any of them is to ask for all its nodes.
	Files []string
	// Sample says that it only shows how to describe a cluster, beside real ones. It is checked only if it is named.
	Sample bool
	// Version is the Kubernetes version that its values state, or empty text.
	Version source.Text
	// OtherVersions are those of other minors that its values state too.
	OtherVersions []source.Text
	// FilesFirst says that its files need not all be for one Kubernetes cluster, so that each has its version as a plain file
	// does. Version then stands in only for what the rest of the tree states.
	FilesFirst bool
	// Nodes evaluates the project for each of its hosts. It may be nil.
	Nodes func(target catalog.Minor) []Node
	// Render evaluates what is not known to be on any of the hosts. It is called after Nodes, and may be nil.
	Render func(target catalog.Minor) Rendering
}

// Node is the hosts of a cluster that get the same files.
type Node struct {
	// Name tells it from the cluster's other nodes.
	Name string
	// Hosts are the names that a finding shows. There may be none.
	Hosts []string
	// Rendering has the baseline, and no variants.
	Rendering
	// Shape is equal for nodes that take the same branches on the same guesses.
	Shape string
	// Explore returns the rendering with a variant for each branch that no other node has, and if asked, for each guess.
	// It is called for the first node of each shape, and for each that has other findings than those before it. It is
	// called at most once, and never concurrently. It may show found each variant as soon as it has it.
	Explore func(testsGuesses bool, found func(Variant)) Rendering
	// Rivals are what else the hosts may get, as far as the tree tells. An error stands only if they all have it. It may be nil.
	Rivals iter.Seq[Rival]
}

// Rival is another set of values that a node's hosts may have in place of the node's.
type Rival struct {
	// Guess is what must be so for them not to have it.
	Guess model.Condition
	// Path and Version are like those of a cluster.
	Path     string
	Version  source.Text
	Baseline func(target catalog.Minor) []Output
}
