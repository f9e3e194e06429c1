// Package terraform evaluates the modules of Terraform and OpenTofu, with the templates that they render.
//
// A root module with one set of tfvars files is a cluster. Each of its resources, and each call of a module that is not in
// the tree, is a job: its arguments are evaluated, and the files, scripts and documents among them are emitted for the front
// ends. Variables, locals and the outputs of local modules are evaluated when an argument asks for them. What a provider
// computes is unknown.
//
// Most of a module has nothing to do with a component. Before anything is evaluated, a graph of references tells which
// arguments may carry a component's text, and only those are evaluated. A first run, the survey, then finds the versions
// and the templates. What no resource turns out to take is checked last, by itself.
package terraform
