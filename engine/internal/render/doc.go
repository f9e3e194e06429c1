// Package render is the stage that turns templates into files. A tree goes in. Out come projects, each a set of
// templates that share their values, which can be rendered for any minor.
//
// Nothing is executed. An expression whose value the repository does not give becomes a hole in the text, and each
// other byte keeps the place that it was written at, whether in the template or in a file of values.
//
// A template with n conditions can give 2^n texts, so they are not all made. A rendering has a baseline, which is what
// the repository's own values give, and one variant for each branch that the baseline leaves out. A variant holds only
// the files that differ from the baseline's, with the condition that leads to them. Two branches are tried together
// only if they write the same setting.
//
// Where the values do not decide a condition, the baseline guesses. It lists the stretches of text that rest on a
// guess, and an undecided variant tries the other answer. So the pipeline can tell a fault that is there whatever was
// guessed from one that is not. A file that cannot be evaluated is listed as unchecked, and is never passed over.
//
// The packages:
//
//   - template holds the types that a project gives, and projects lists the kinds of project.
//   - eval has the values, and explores the branches, for every language.
//   - jinja, ruby, hcl and gotemplate are template languages. scriptlet has what the parsers of Ruby and Puppet share, and
//     yamlwriter writes their values as YAML.
//   - ansible, terraform, helm, kubekey, salt, puppet and erb find their tool's projects, and know where it takes values from and
//     installs files. named reads the values for a role or a module that is not in the tree.
//   - kustomize builds overlays. It has no branches, and gives no project.
package render
