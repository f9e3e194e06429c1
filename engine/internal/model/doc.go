// Package model holds the plain types that the stages hand to each other.
//
// A [File] is a text that lands on a machine: a file of the tree, one embedded in another, or the output of
// a template. The front ends read files into a [Set] of launches and plans. A [Launch] is one way that the tree
// starts a component, with its command line and the files behind it. A [Plan] gives launches for each release,
// for a tool such as kubeadm or k3s that generates them.
//
// A launch runs on a [Node], which may belong to a [Cluster]. Either may state a version, and [Version] is the
// one that a component is checked on, with its evidence. [LaunchID] names a launch in a way that survives edits.
//
// What keeps a finding from being certain is data too: a [Doubt] is something that the tree does not show, and a
// [Condition] is the branch of a template that the finding lies in.
//
// Two packages lie below this one. Package signs tells cheaply whether a file may be about a component, and
// package locate finds the file that a path stands for.
package model
