// Package rules loads, routes and evaluates rules written in Rego and CEL. It knows nothing of the
// files that are checked: a rule reads one component's settings as plain Go values, and its findings
// name the settings at fault. docs/writing-rules.md describes both formats.
//
// Two kinds of run shape the design. One on a single file needs few of the rules, and would spend most
// of its time compiling them. One on a fleet evaluates the same rules on thousands of components that
// hardly differ.
//
// # Loading
//
// [Load] makes a [Set] from folders in which each rule is one file. A user's rule is parsed and compiled
// at once, so that a mistake in it is reported even if the rule would not have run.
//
// Built-in rules are compiled ahead of time by [Precompile], each into a file of its own. Load reads only
// that file's header, which has the rule's routing and a hash of the rule and the libraries it imports.
// The code is decoded when the rule is first evaluated. If the file is missing or the hash differs, the
// source is used instead, so an edit to a rule takes effect before its file is generated again.
//
// # Routing
//
// A rule's routing is the part of its metadata that says when it runs: its components, its range of
// Kubernetes minors, its profile and its triggers, which are the settings without which it cannot fire.
// [Set.For] selects by component and minor. The caller applies profiles and triggers, since it knows
// what the user turned on and which settings the files write.
//
// # Evaluating
//
// [Rule.Evaluate] runs a rule on an [Input], with OPA or cel-go. Both languages call the same kube.*
// functions and give findings of the same shape, which are checked and turned into a [Result] each.
// Neither can reach the network, the clock or the disk. An evaluation that takes too much time or
// memory is stopped with [ErrRunaway].
//
// # Reusing findings
//
// A rule's findings depend only on the parts of the input that it reads. Each Rego rule records the paths
// that it has read, and caches its findings under a hash of the values there. A component with the same
// values gets the cached findings, however much it differs elsewhere. The cache lasts as long as the Set.
// CEL rules are evaluated every time.
package rules
