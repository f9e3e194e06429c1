// Package policies holds the built-in rules, in a folder per component or topic. Beside each rule
// is a txtar file of the same name, with broken and mended cases.
package policies

import "embed"

//go:generate go test -run Generated -update

// FS holds the rules, for rules.Load.
//
//go:embed */*.rego */*.cel.yaml precompiled/*.bin
var FS embed.FS
