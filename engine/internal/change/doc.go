// Package change is the stage that plans fixes and upgrades. A tree goes in, with a function
// that checks it. Out come the new contents of some files and the reason for each fix that was
// not made, or, for an upgrade, the findings that each later minor brings. All of it happens in
// memory; input/workspace writes the result.
//
// A rule asks for a fix in terms of settings: remove this flag, set that field. The file to
// edit may be a template, or hold YAML inside a script, so it cannot be parsed and printed
// again. An edit is instead a splice, which replaces a few characters. It is found through the
// value's source map, and leaves the layout and comments around it alone.
//
// Such an edit can misjudge an odd layout, so none is trusted. Each change declares which values
// it is meant to alter, and the edited tree is checked again. A change that leaves a new error,
// or alters another value, is dropped. Changes are tried together, and the batch is halved when
// it is not clear which one did harm. Rounds repeat until nothing is left to fix, so a second
// run finds nothing to do.
//
// A second check sees only what kubevet understands. The edited text may also feed another
// program, be the target of a patch, or serve a cluster on another version. So the text of the
// tree is searched for such uses, and any that is found makes the fix unsafe. That search can
// only hold a fix back, so it prefers a false match to a missed one.
//
// An upgrade reuses the ordinary check. It runs that on each minor along the way, and reports a
// finding at the first minor that brings it. It also reports the defaults that change.
//
// The packages:
//
//   - edit computes splices for command lines and YAML collections.
//   - mention searches the tree for versions, patches and uses of variables.
//   - fix turns a rule's request into splices, assesses their risk, and runs the trials.
//   - upgrade follows a tree from minor to minor.
package change
