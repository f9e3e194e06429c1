// Package syntax is the stage that parses file formats. A source.Text goes in, and values
// that still map to their files come out: YAML nodes, a unit's settings, a script's commands.
// What the values mean to a component is left to later stages.
//
// Each parser imitates the program that really reads the format, and not its specification,
// since the question is always whether that program would accept the file. A component, kubeadm
// and Ansible disagree on where a YAML document ends and on when it is JSON, so each has its
// own yaml.Reader. systemd drops many malformed lines and carries on, so its parser returns
// what was dropped along with what was kept.
//
// Files in a repository are often unfinished: a later tool fills in ${X} or NODE_IP. Such
// placeholders are turned into holes before parsing, and every parser accepts holes. A value
// with a hole is unknown, and a map with a line of holes is open, which means that it may have
// more members. A YAML or JSON error that a hole could explain is not held against the file.
//
// Formats nest, as with a unit in a here-document in a YAML string. The values that a parser
// returns are Texts too, so they can be handed to the next parser and keep their positions.
//
// Nothing is executed, and no input is trusted. A shell variable has a value only where the
// script leaves no doubt about it. Nesting, YAML aliases and shell expansion have limits, and
// exceeding one is reported as a limit, not as a fault of the file.
//
// The packages:
//
//   - placeholder finds the placeholders of many tools, and replaces them with holes.
//   - yaml reads YAML and JSON.
//   - yamlpatch applies JSON patches and strategic merge patches to what yaml reads.
//   - skim reads lines and keys without parsing, so it works on broken files too.
//   - toml reads TOML as its programs do, into the nodes of yaml.
//   - braces finds the keys and literals in Nix, CUE, Jsonnet and TOML, also in a template or a broken file.
//   - systemd reads units, environment files and their command lines.
//   - shell works out which commands a script runs and which files it writes.
package syntax
