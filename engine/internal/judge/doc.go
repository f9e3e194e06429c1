// Package judge turns a component's effective configuration into findings. It reads no files.
//
// # From a rule's result to a finding
//
// A rule sees plain values, on one minor, and blames the settings that its result rests on. It does not know where they
// are written, or how sure they are. [Judge.Findings] looks each one up: the first that a file holds gives the finding
// its place, and the others are related places. A result that blames an unknown value is dropped.
//
// # Doubts
//
// An error is never a guess. Whatever could make a finding wrong for the real component is noted on it as a
// [model.Doubt]: a file outside the tree, a command line that is not in force, a version outside the catalog. Two kinds of
// error are evaluated again, and get a doubt unless they are confirmed. That of an open component must hold without the
// defaults, and that of a component whose version is not sure must hold on every minor.
//
// Doubts, and the condition of a template's branch, stay data. [Finding.Level] alone derives the level from them, and
// package wording alone puts them into words.
//
// # Merging
//
// One fault is found many times: on each minor, in each variant of a template, and on each node that gets the file.
// All of these have the same [ID], and [Merge] makes one finding of them, which lists its minors and its launches.
//
// # Fixes
//
// A fix must also be right on minors that were not asked for. So a finding with a fix keeps its [Grounds], through
// which its component can be joined and judged again.
package judge
