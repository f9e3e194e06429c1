// Package pipeline runs the stages in order, from a tree's files to findings. What a file means is for the
// front ends to say, and what is wrong with a component is for package judge.
//
// # The stages
//
// [Run] scans the start of every file, to pick those that may be about a component. Projects of templates take theirs.
// The front ends read the rest, the plain files, into launches and plans. A launch is one way that the tree starts a
// component, and a plan is how a tool would start the components of a node on any minor.
//
// # File sets and groups
//
// Launches are checked by file set, which is files that exist together: all the plain files, or what a project's
// templates give with one choice of branches. Within a set, the launches of one machine or one plan are a group, whose
// components are each other's peers. Each launch gets a node, an identity and a version, and is then joined and judged
// on each minor of that version. Last come the documents that no component has read, each as a launch of its own.
//
// # Clusters
//
// Before any group is judged, a census sorts them into clusters, whose components see each other. It covers a file set, or
// the baselines of all the nodes of a project's cluster. The plain files also see those. Each cluster's components are
// joined once more for that, unless it has too many of one name.
//
// # Templates
//
// A project has clusters, such as its inventories, and each is rendered for each minor of its own version. Each of a
// cluster's nodes has a baseline, which is checked in full. Nodes that are alike share one set of variants. Of a
// variant, only the files that its changes can affect are joined again, and only the components that come out different
// are judged. A finding that the baseline lacks gets the variant's condition. One that only the baseline has, where that
// was a guess, gets the guess as its condition. Projects come before the plain files, as their components may read those.
//
// # Overlays
//
// Once the plain files are read, it is known which kustomizations lead to a component. Each of their builds is a file set
// of its own, and what it stands for is taken out of the plain files' set. Any component can still name those files.
//
// # Concurrency and failure
//
// Files, projects, variants and groups are worked on in parallel. Each gives a partial result, and these are added up in a
// fixed order, so the number of cores changes nothing. A panic costs one file, project or group, and becomes a finding.
package pipeline
