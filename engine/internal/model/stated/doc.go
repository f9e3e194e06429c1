// Package stated finds where a tree states its version of Kubernetes, and which files each statement is for.
//
// It reads text, and evaluates nothing, so one reading serves shell, Terraform, YAML, INI, make and Ruby alike. A file has
// uses, which stand where a version goes, and definitions, which give a name a value. A number is a statement if it stands
// in a use, if a use leads to it through definitions, or else if its name says what it is.
//
// A statement spreads from its file to ever wider folders, until it meets the border of its cluster. An [Index] gives each
// path the statements that reach it first.
package stated
