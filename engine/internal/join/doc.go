// Package join is the stage that works out the configuration that a component really runs
// with. In go a launch, which is one command line with its environment and container, a
// Kubernetes minor, and an index for finding the files that the command line names. Out comes
// an effective.Component, from which the input of the rules is made.
//
// The join does what the component does at start-up: it parses the flags, decodes the
// configuration file and its drop-ins, and applies the component's own precedence between
// them. So a rule reads one value wherever that was set, and is written once for units, static
// pods and kubeadm alike. Names, types and defaults come from the catalog and differ between
// minors, so a launch is joined once for each minor.
//
// The result is a tree of settings. Each records where it was written and which values it
// overrode, so a rule need only name a setting for its finding to have a position. Defaults are
// kept out of that tree, and added only to the rule input: what a person wrote can always be
// told from what the component assumes.
//
// The join records, and does not judge. Where the component would stop, at an unknown flag or
// a value of the wrong type, it notes a fact and goes on. Rules give the facts their words and
// levels, and one run shows every fault and not just the first.
//
// It also records what it cannot see. A value with a hole is unknown. A component is open if a
// file that supplies its settings is not in the repository, and each part of the settings says
// how certain it is that what is absent there is really unset. That is what later keeps a
// guess from being reported as an error.
//
// The packages:
//
//   - effective runs the join, builds the rule input, and traces its paths back to files.
//   - cmdline reads arguments as the component's flag parser does.
//   - schema decodes a document by the catalog's types.
//   - literal checks the syntax of Kubernetes' scalar types.
//   - setting is the tree of values that the others build.
package join
