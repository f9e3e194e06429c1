// Package helm evaluates the charts of a tree, as helm template would for each set of values that the tree has for them.
//
// A chart with its subcharts is a project, if it has to do with a component. Only the templates that may configure one
// are rendered, each as a job. A release is one set of values, and so a cluster: the chart's defaults, a file of values
// in the chart's folder, or what Argo CD, Flux, helmfile or a helm command hands to the chart.
package helm

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// shelf is what the charts of a tree share.
type shelf struct {
	tree      template.Tree
	vars      template.Vars
	charts    map[string]*chart
	documents template.Parsed[*yaml.Node]
	templates template.Parsed[*gotemplate.File]
	// telling holds whether each file shows a component.
	telling memo.Map[string, bool]
	// declared returns the releases that the tree's files describe.
	declared func() []*release
}

// Find returns the charts that have something to do with Kubernetes' components.
func Find(tree template.Tree, vars template.Vars) (found []template.Project) {
	s := &shelf{tree: tree, vars: vars}
	dirs := chartDirs(tree)
	if !slices.ContainsFunc(dirs, func(dir string) bool { return slices.ContainsFunc(template.Below(tree, dir), s.tells) }) {
		return nil
	}
	s.charts, s.declared = s.readCharts(dirs), sync.OnceValue(s.findReleases)
	roots := slices.DeleteFunc(dirs, func(dir string) bool { return s.charts[parentDir(dir)] != nil || s.charts[dir].isLibrary() })
	for _, p := range parallel.Map(roots, func(dir string) *project { return s.newProject(s.charts[dir]) }) {
		if p != nil {
			found = append(found, p)
		}
	}
	return found
}

func chartDirs(tree template.Tree) (dirs []string) {
	for _, name := range tree.Paths() {
		if path.Base(name) == chartFile {
			dirs = append(dirs, path.Dir(name))
		}
	}
	return dirs
}

// tells reports whether a file shows a component's document, command or image.
func (s *shelf) tells(name string) bool {
	return s.tree.Relevant(name) && !strings.Contains("/"+name, "/crds/") && path.Base(name) != "NOTES.txt" && s.telling.Get(name, func() bool {
		file, err := s.tree.Read(name)
		return err != nil || s.configures(file.Content)
	})
}

func (s *shelf) configures(content string) bool { return s.tree.Signs().ShowsComponent(content) }

// content returns a file's text, which is empty if the file cannot be read.
func (s *shelf) content(name string) string {
	if file, err := s.tree.Read(name); err == nil {
		return file.Content
	}
	return ""
}

// document returns a file of values, or a Chart.yaml.
func (s *shelf) document(name string) (*yaml.Node, *source.Error) {
	return s.documents.Get(s.tree, name, parseValues)
}

// parseValues reads values, whose documents Helm merges.
func parseValues(text source.Text) (values *yaml.Node, fault *source.Error) {
	documents, fault := parseDocuments(text)
	for _, document := range documents {
		if values == nil || values.Is(yaml.Null) {
			values = document
		} else if document.Is(yaml.Map) {
			values = yaml.Merge(values, document)
		}
	}
	return values, fault
}

// parseDocuments takes a text that is no YAML as it stands to have placeholders, which another program fills in first.
func parseDocuments(text source.Text) ([]*yaml.Node, *source.Error) {
	documents, fault := yaml.Parse(text)
	if fault == nil || !fault.IsFault() {
		return documents, fault
	}
	if strings.Contains(text.String(), "{{") || strings.Contains(text.String(), "${") {
		return yaml.Parse(new(placeholder.Replacer).Replace(text, placeholder.Data))
	}
	return documents, fault
}
