// Package policies holds the built-in rules, in a folder per component or topic. Beside each rule
// is a txtar file of the same name, with broken and mended cases.
package policies

import "embed"

// FS holds the rules, for rules.Load.
//
//go:embed */*.rego */*.cel.yaml
var FS embed.FS
