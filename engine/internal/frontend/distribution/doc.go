// Package distribution holds what the front ends of distributions share.
//
// A distribution takes settings in a schema of its own, and passes them on to the components together with its own
// flags, fields and mounts. What it sets, denies and mounts is a table of [Facts]. A front end reads the user's settings
// into one [Part] for each component, and a [Node] lays those over the facts, which gives the launches.
//
// The distribution is a component too, and its launch comes first. Its [Remarks] are about the distribution's own
// schema, and the rules in policies/distributions judge them.
package distribution
