// Package stated finds where a tree states its version of Kubernetes.
package stated
