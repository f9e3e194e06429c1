// Package unread is the front end for the files that set a component's flags or gates in a form that kubevet does not
// read: Nix, CUE, Jsonnet, Bottlerocket's TOML, and the documents of programs that have no front end.
//
// Such a file gets one warning, so that it does not look clean. Each literal list of flags or gates in it that is surely
// a component's becomes a launch of its own, which is only a part of a command line. A list is surely so if it lies in
// one of the forms of a table, or if both its key and its names point to the component.
package unread

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/braces"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// FrontEnd comes last, as it speaks only of what the others have left.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words: []string{
			bottlerocketTable, "bottlerocket:", "core.gardener.cloud/", "TenantControlPlane", "KamajiControlPlane", "KubeOneCluster", "vcluster",
			"apiServer:", `"apiServer"`, "controllerManager:", "kubeAPIServer", "kubeApiServer", "kubeControllerManager", "kubeScheduler", "kubeProxy",
			"kubekey.kubesphere.io/", "apiServer.extra", "controllerManager.extra",
		},
		Groups:    []string{"core.gardener.cloud/", "kamaji.clastix.io/", "kubeone.k8c.io/"},
		Code:      slices.Collect(maps.Keys(braces.ByExtension)),
		CodeWords: append([]string{"kubernetes"}, componentWords...),
	},
	Takes: func(file *model.File) bool {
		return file.Format == model.Code || file.Format != model.Script && isBottlerocket(file.Text.String())
	},
	ReadFile:       readCode,
	AfterDocuments: readDocuments,
}

const bottlerocketTable = "settings.kubernetes"

// isBottlerocket reports whether a text is the user data of that system, all of whose keys lie below one.
func isBottlerocket(content string) bool {
	return strings.Contains(content, bottlerocketTable) && strings.HasPrefix(strings.TrimPrefix(skim.FirstLine(content), "["), "settings")
}

func newSearch(r *frontend.Reader, file *model.File) *search {
	return &search{Reader: r, file: file, meanings: map[string]meaning{}}
}

func readCode(r *frontend.Reader, file *model.File) bool {
	language := braces.TOML
	if file.Format == model.Code {
		language = braces.Of(file.Name)
	}
	s := newSearch(r, file)
	if s.mayMatter(language, file.Text) {
		s.code(language, file.Text)
	}
	if !s.finish() {
		return false
	}
	file.Format, file.Ours = model.Code, true
	r.Keep(file)
	return true
}

// readDocuments parses a document anew, so that the other front ends see no more documents than they ask for.
func readDocuments(d *frontend.Documents) {
	s := newSearch(d.Reader, d.File)
	for _, part := range d.File.Reader.Split(d.File.Text) {
		content := part.String()
		named := strings.Contains(content, bottlerocketTable) || slices.ContainsFunc(forms(), func(f *form) bool { return f.name != "" && f.within != braces.TOML.Name && f.mayBeIn(content) })
		if !named && d.File.Ours {
			continue
		}
		if _, _, hasList := listKeyIn(content, true); !named && !hasList && !hasParameters(content) {
			continue
		}
		h := frontend.Skim(content)
		if s.onlyNamed = d.File.Ours || d.HasShape(h); h.Kind != "CustomResourceDefinition" && (named || !s.onlyNamed) {
			s.document(part, h)
		}
	}
	d.File.Ours = s.finish() || d.File.Ours
}

func (s *search) document(part source.Text, h frontend.Header) {
	if count, _ := placeholder.ControlFlow(part); count == 0 {
		if node, err := yaml.ParseDocument(part); err == nil {
			s.value(node, place{inValues: h.Kind == "" && isValuesFile(s.file.Name)})
			return
		}
	}
	// Of a template or a broken document, only the lines can be gone by.
	at := slices.IndexFunc(forms(), func(f *form) bool { return f.name != "" && f.within == h.Group()+"/"+h.Kind })
	if start, end, found := listKeyIn(part.String(), false); found && at >= 0 {
		s.note(&s.list, part.Slice(start, end), place{form: forms()[at]}, meaningOf(part.String()[start:end]).holds)
	} else if start := strings.Index(part.String(), "["+bottlerocketTable); start >= 0 {
		s.code(braces.TOML, part.From(start))
	}
}
