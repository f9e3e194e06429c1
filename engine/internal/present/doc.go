// Package present is the stage that prepares results for people. The pipeline's findings go
// in, with raw messages and byte spans. What comes out is which of them the user has silenced,
// and text that is safe to publish, with lines, columns and snippets. Package engine calls these
// packages to build its public types, and engine/report writes those in each format.
//
// Reports end up in CI logs and pull requests, and they quote files that hold tokens and
// passwords. Masking is therefore done here, on the way out: rules see real values, and no rule
// or report format has to remember to hide them. A secret is recognised by its name, by its
// shape, or because it is copied into another secret. The engine's own parsers say where its
// value ends, and where none applies, all that could be the value is hidden. Once found, it
// is also masked wherever a message or another file repeats it.
//
// Quoted text can also act on what displays it, through terminal escapes or the commands that
// CI runners read from logs. So it is escaped as well as masked.
//
// Findings are silenced after they are made, and never by skipping a check, so a suppression
// that no longer silences anything can be noticed. A comment names rules, gives a reason and
// covers the next statement. A baseline knows findings by fingerprint and not by line, so it
// survives edits elsewhere in a file. It does not accept a finding whose level has risen.
//
// The packages:
//
//   - suppress reads kubevet:ignore comments, and tracks which were used.
//   - baseline reads and writes the file of accepted findings.
//   - secret finds and masks secrets.
//   - escape neutralises control characters and CI commands.
//   - wording puts a finding's doubts, condition and minors into words.
//   - excerpt turns a span into a position, a masked snippet and a line hash.
//   - inspect lists a component's effective settings, each with its origin.
//   - history describes how a flag, gate or field changed over the minors.
package present
