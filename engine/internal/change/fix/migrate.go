package fix

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

var (
	errBranches = errors.New("a template or a placeholder may hide parts of the document")
	errPasted   = errors.New("other values for the template may paste in fields of the old API version")
	errMerged   = errors.New("its extraArgs have a merge key or a repeated key")
)

// retired lists the fields that later API versions lack. timeout names the entry of "timeouts" that replaces a field.
// lost is a value of the field that the later versions cannot express.
var retired = []struct{ kind, path, timeout, lost string }{
	{kind: clusterKind, path: "dns.type", lost: "kube-dns"},
	{kind: clusterKind, path: "useHyperKubeImage", lost: "true"},
	{kind: clusterKind, path: "apiServer.timeoutForControlPlane", timeout: "controlPlaneComponentHealthCheck"},
	{kind: joinKind, path: "discovery.timeout", timeout: "discovery"},
}

// migration takes all the documents of a kubeadm configuration to one API version.
type migration struct {
	*planner
	apiVersion string
	documents  []model.Document
}

func (p *planner) migrate(apiVersion string) error {
	if p.Launch.Provider != model.NoProvider {
		return errProvider
	}
	// A migration only changes how settings are written, so no component's values may change.
	p.change.reach = reach{renamed: []string{"timeouts"}}
	m := migration{planner: p, apiVersion: apiVersion}
	for _, document := range p.Launch.Config {
		if strings.HasPrefix(document.APIVersion, kubeadmGroup) {
			m.documents = append(m.documents, document)
		}
	}
	p.migrates = true
	p.idleIf(func(c *effective.Component) bool {
		_, exists := catalog.KindAt(apiVersion, clusterKind, c.Minor)
		return exists
	})
	if p.change.Finding.Grounds.Project != nil && pastesStructure().MatchString(p.Launch.Anchor.File.Content) {
		p.mayHarm(errPasted)
	}
	if m.hidesParts() {
		return errBranches
	}
	for _, document := range m.documents {
		if err := m.convert(document); err != nil {
			return err
		}
	}
	return nil
}

// versioned matches what a migration may have to change.
var versioned = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[^#\n]*?\b(apiVersion: *"?kubeadm\.|extraArgs|kubeletExtraArgs|timeoutForControlPlane|timeout:|useHyperKubeImage|include\b)`)
})

// pastesStructure matches a template's expression that gives whole lines, or a collection.
var pastesStructure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:\{\{|<%=)|(?:\| *|\.)(?:to_?)?(?:nice_)?(?:yaml|json) *(?:[(|]|-?[}%])`)
})

// hidesParts reports whether a template has something to change in a branch that was not taken, or in another file.
func (m migration) hidesParts() bool {
	seen := map[source.Span]bool{}
	var visit func(*yaml.Node)
	visit = func(node *yaml.Node) {
		for _, entry := range node.Members() {
			key := entry.Key.Span()
			seen[source.Span{File: key.File, Start: key.Start}] = true
			visit(entry.Value)
		}
	}
	for _, document := range m.documents {
		visit(document.Node)
	}
	file := m.Launch.Anchor.File
	return edit.HasStatements(file.Content) && slices.ContainsFunc(versioned().FindAllStringSubmatchIndex(file.Content, -1), func(match []int) bool {
		return !seen[source.Span{File: file, Start: match[2]}]
	})
}

func (m migration) convert(document model.Document) error {
	version, _ := document.Node.Entry("apiVersion")
	if document.Node.Open {
		return errBranches
	}
	if document.APIVersion != m.apiVersion {
		if err := m.setEntry(version.Key, m.apiVersion); err != nil {
			return err
		}
	}
	for _, component := range []catalog.Component{catalog.APIServer, catalog.ControllerManager, catalog.Scheduler, catalog.Etcd, catalog.Kubelet} {
		path := extraArgs[component]
		if entry, ok := entryAt(document.Node, path); ok && !entry.Value.Is(yaml.List) && m.typeOf(m.apiVersion, document.Kind, path) == catalog.List {
			if err := m.toList(entry); err != nil {
				return err
			}
		}
	}
	for _, field := range retired {
		path := strings.Split(field.path, ".")
		if entry, ok := entryAt(document.Node, path); ok && field.kind == document.Kind && m.typeOf(m.apiVersion, field.kind, path) == "" {
			m.change.reach.renamed = append(m.change.reach.renamed, field.path)
			m.movedKeys = append(m.movedKeys, path[len(path)-1])
			if field.lost != "" && entry.Value.String() == field.lost {
				m.mayHarm(fmt.Errorf("%s has no way to say %s: %s", m.apiVersion, field.path, field.lost))
			}
			if err := errors.Join(m.onEntry(entry.Key, edit.Entry.Remove), m.keepTimeout(document, field.timeout, entry.Value)); err != nil {
				return err
			}
		}
	}
	return nil
}

func entryAt(root *yaml.Node, path []string) (yaml.Entry, bool) {
	return root.Get(path[:len(path)-1]...).Entry(path[len(path)-1])
}

func (m migration) toList(args yaml.Entry) error {
	whole, ok := edit.EntryOf(args.Key)
	switch node := args.Value; {
	case !ok || node.Open || node.Is(yaml.Unknown) || whole.HasStatements():
		return errBranches
	case !node.Is(yaml.Map):
		return nil
	case strings.Contains(node.Raw.String(), "<<:") || slices.ContainsFunc(node.Entries, func(e yaml.Entry) bool { return e.Shadowed != nil }):
		return errMerged
	case len(node.Entries) == 0:
		return m.setEntry(args.Key, []any{})
	}
	entries := make([]edit.Entry, len(args.Value.Entries))
	for i, arg := range args.Value.Entries {
		if entries[i], ok = edit.EntryOf(arg.Key); !ok || arg.Key.Span().File != args.Key.Span().File {
			return edit.ErrNotLiteral
		}
	}
	return m.take(edit.MapToList(entries))
}

// keepTimeout moves a retired timeout into "timeouts", in the document of each node that it applied to.
func (m migration) keepTimeout(from model.Document, name string, value *yaml.Node) error {
	if name == "" || value.Is(yaml.Null) {
		return nil
	}
	if !value.Value.Literal() || value.Span().File != from.Node.Span().File {
		return edit.ErrNotLiteral
	}
	path, kept := []string{"timeouts", name}, false
	for _, document := range m.documents {
		if document.Node == from.Node && from.Kind == joinKind || from.Kind == clusterKind && (document.Kind == initKind || document.Kind == joinKind) {
			kept = true
			if document.Node.Get(path...) != nil {
				continue
			}
			if err := m.put(document.Node, path, value.String()); err != nil {
				return err
			}
		}
	}
	usual := strings.Trim(catalog.Defaults(m.apiVersion, initKind, m.Minor)["timeouts."+name], `"`)
	if kept || (&setting.Setting{Text: usual}).Equal(&setting.Setting{Text: value.String()}) {
		return nil
	}
	return m.onEntry(lastKey(from.Node), func(e edit.Entry) ([]edit.Splice, error) {
		return e.AddDocument(map[string]any{"apiVersion": m.apiVersion, "kind": initKind, "timeouts": map[string]any{name: value.String()}})
	})
}
