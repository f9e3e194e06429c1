// Package base is the bottom stage: source maps and small helpers. It knows nothing of
// Kubernetes, and imports no other stage.
//
// A finding has to point at the characters that a person must change. But by the time a
// value is checked it may have been cut out of a YAML string, unquoted as a shell would and
// pasted into a template. So a file's bytes go in here, and what comes out is not a string
// but a source.Text: a string that maps each of its bytes to a span of a file. Slicing and
// concatenating keep the map, so a parser that builds its output from slices of its input
// has positions for free, at any depth of embedding. Text that no file holds, such as a flag
// that kubeadm generates, maps to nothing and so is never blamed.
//
// The second idea is the hole: a part of a text that is not known, such as a placeholder or
// a template expression without a value. A hole is written into the string itself, as a name
// between two private-use characters. It therefore passes through any parser, third-party
// ones included, as part of an ordinary word, and two paths that are built from the same
// variable compare equal.
//
// The third is that a failure to read says whose fault it is. A source.Error tells a syntax
// error, which the file's own tool would refuse too, from a limit of kubevet's and from
// something that kubevet does not evaluate. Only the first means that the file is wrong.
//
// The packages:
//
//   - source has files, spans, texts, holes and errors.
//   - glob matches paths against patterns in the style of .gitignore.
//   - memo computes a value once for each key, safely under concurrency.
//   - paths finds what lies in a folder, and how far two paths agree.
//   - parallel maps a function over a slice on the idle cores, and keeps the order, so that
//     results do not depend on scheduling.
package base
