package kustomize

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// printed builds a folder, and lays out the text that the front ends would get as kustomize does. It returns the first refusal too.
func printed(tb testing.TB, b *builder, folder string) (text, refusal string) {
	tb.Helper()
	b.steps, b.treeSteps = 0, 0
	built := b.finish(folder, b.base(folder, nil))
	for _, t := range built.trace.all() {
		if len(t.faults) > 0 {
			return "", t.faults[0].Message
		}
	}
	var documents []string
	for _, r := range built.resources {
		written := yaml.Write(r.node).String()
		asJSON, err := kubeyaml.YAMLToJSON([]byte(written))
		if err != nil {
			tb.Fatalf("%s: %v in\n%s", folder, err, written)
		}
		document, _ := kubeyaml.JSONToYAML(asJSON)
		documents = append(documents, string(document))
	}
	return strings.Join(documents, "---\n"), b.exceeded
}

type verdict struct {
	text string
	err  error
}

func byKustomize(program, folder string) verdict {
	var messages strings.Builder
	command := exec.Command(program, "build", "--load-restrictor", "LoadRestrictionsNone", folder)
	command.Stderr = &messages
	text, err := command.Output()
	if err != nil {
		return verdict{messages.String(), err}
	}
	return verdict{text: string(text)}
}

func TestBuildsAsKustomize(t *testing.T) {
	program := templatetest.Oracle(t, "kustomize")
	files, tops := generated(1, 120)
	root := t.TempDir()
	templatetest.Write(t, root, files)
	b := newBuilder(newGraph(testTree{templatetest.NewTree(files)}, nil))
	built := 0
	for i, want := range parallel.Map(tops, func(top string) verdict { return byKustomize(program, filepath.Join(root, top)) }) {
		switch got, refusal := printed(t, b, tops[i]); {
		case want.err != nil && refusal == "":
			t.Errorf("%s builds, but kustomize says: %s", tops[i], want.text)
		case want.err == nil && refusal != "":
			t.Errorf("%s: kustomize builds it, but we say: %s", tops[i], refusal)
		case want.err == nil && got != want.text:
			t.Errorf("%s:\n%s", tops[i], udiff.Unified("kustomize", "ours", want.text, got))
		case want.err == nil:
			built++
		}
	}
	if built < len(tops)/2 {
		t.Errorf("only %d of %d trees build", built, len(tops))
	}
	t.Logf("%d of %d trees build alike, and both refuse the others", built, len(tops))
}
