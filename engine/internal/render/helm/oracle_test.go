package helm

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// ourTexts renders all the templates of a generated chart, by Helm's names for them.
func ourTexts(files map[string]string) map[string]source.Text {
	s := &shelf{tree: templatetest.NewTree(files)}
	root := s.readCharts(chartDirs(s.tree))["."]
	p := &project{shelf: s, parts: partsOf(root)}
	p.load()
	set := settings(source.Plain(`word=set,map.a\.b=7,list={x,y}`), false)
	return p.probe(&release{chart: root, installedAs: source.Plain("one"), layers: append([]layer{valuesFile("values-prod.yaml")}, set...)}, p.manifests).outputs
}

// helmTexts runs helm template, which needs no cluster.
func helmTexts(t *testing.T, helm string, files map[string]string) map[string]string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), helm, "template", "one", ".", "-f", "values-prod.yaml", "--set", `word=set,map.a\.b=7,list={x,y}`)
	var failure strings.Builder
	command.Dir, command.Stderr, command.Env = dir, &failure, []string{"HOME=" + t.TempDir()}
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, failure.String())
	}
	texts := map[string]string{}
	for _, document := range strings.Split("\n"+string(output), "\n---\n# Source: ")[1:] {
		name, text, _ := strings.Cut(document, "\n")
		texts[name] = text
	}
	return texts
}

func TestTextIsThatOfHelm(t *testing.T) {
	helm := templatetest.Oracle(t, "helm")
	for seed := range uint64(12) {
		files := (&generator{Rand: rand.New(rand.NewPCG(seed, 0))}).chart(50)
		ours, theirs := ourTexts(files), helmTexts(t, helm, files)
		if len(ours) != len(theirs) {
			t.Errorf("seed %d: %d templates, want %d", seed, len(ours), len(theirs))
		}
		for name, want := range theirs {
			if got := ours[name].String(); strings.TrimSpace(got) != strings.TrimSpace(want) {
				t.Errorf("seed %d: %s\n got %s\nwant %s", seed, files[strings.Replace(strings.TrimPrefix(name, "top/"), "/sub/", "/inner/", 1)], got, want)
			}
		}
	}
}

func TestKnownValuesGiveKnownText(t *testing.T) {
	texts := ourTexts((&generator{Rand: rand.New(rand.NewPCG(1, 0))}).chart(30))
	if len(texts) != 60 {
		t.Errorf("%d templates are rendered, want 60", len(texts))
	}
	for name, text := range texts {
		if !text.Known() {
			t.Errorf("%s gives %s", name, source.Display(text.String()))
		}
	}
}

// TestFunctionsAreHelms has Helm parse a template that calls each function which is taken for one of its own.
func TestFunctionsAreHelms(t *testing.T) {
	helmTexts(t, templatetest.Oracle(t, "helm"), map[string]string{
		"Chart.yaml": "apiVersion: v2\nname: top\nversion: 0.1.0\n", "values-prod.yaml": "",
		"templates/all.yaml": "{{ if false }}{{ " + strings.Join(helmFunctions(), " }}{{ ") + " }}{{ end }}",
	})
}
