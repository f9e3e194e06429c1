package command

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// OfKubeadm returns a command line from the word kubeadm on, if it runs that program, on whatever machine.
// It gives nil for a run that only prints help or a version.
func OfKubeadm(words []source.Text) []source.Text {
	for range MaxWrappers {
		words, _ = Unwrap(withoutRetry(words), nil)
		inner, isRemote := shell.Remote(words)
		if !isRemote {
			break
		}
		words = inner
	}
	if len(words) < 2 || naming.ProgramName(words[0].String()) != string(catalog.Kubeadm) || strings.Contains(words[0].String(), "=") {
		return nil
	}
	if slices.ContainsFunc(words, onlyPrints) || slices.Contains([]string{"help", "version", "completion"}, words[1].String()) {
		return nil
	}
	return words
}

// withoutRetry takes a script's own function such as retry off a command line, with the numbers that it is given.
func withoutRetry(words []source.Text) []source.Text {
	if len(words) == 0 || !strings.Contains(words[0].String(), "retry") {
		return words
	}
	for words = words[1:]; len(words) > 0 && strings.Trim(words[0].String(), "0123456789") == ""; {
		words = words[1:]
	}
	return words
}
