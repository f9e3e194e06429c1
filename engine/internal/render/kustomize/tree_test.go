package kustomize

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// testTree is a tree in which a file bears on a component unless its path has the word "unrelated".
type testTree struct{ *templatetest.Tree }

func (t testTree) Bears(name string) bool { return t.Relevant(name) && !IsKustomization(name) }

func (testTree) Omits(name string) bool { return strings.Contains(name, "excluded") }

func (t testTree) Sniff(name string, test func(string, []byte) bool) (bool, error) {
	file, err := t.Read(name)
	return err == nil && test(name, []byte(file.Content)), err
}
