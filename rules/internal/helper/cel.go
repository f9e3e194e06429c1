package helper

import "github.com/kubevet/kubevet/rules/internal/kubecel"

var _ = ternary("cel_problem", kubecel.Problem)
