package fix

import (
	"errors"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const (
	kubeadmGroup = "kubeadm.k8s.io/"
	initKind     = "InitConfiguration"
	joinKind     = "JoinConfiguration"
	clusterKind  = "ClusterConfiguration"
)

var errProvider = errors.New("another program completes this kubeadm configuration")

// extraArgs says where kubeadm's configuration has a component's flags.
var extraArgs = map[catalog.Component][]string{
	catalog.APIServer:         {"apiServer", "extraArgs"},
	catalog.ControllerManager: {"controllerManager", "extraArgs"},
	catalog.Scheduler:         {"scheduler", "extraArgs"},
	catalog.Etcd:              {"etcd", "local", "extraArgs"},
	catalog.Kubelet:           {"nodeRegistration", "kubeletExtraArgs"},
}

// addExtraArg gives a flag to a component that kubeadm starts.
func (p *planner) addExtraArg(name, value string) error {
	path := extraArgs[p.Name]
	document, ok := p.kubeadmDocument()
	if path == nil || !ok {
		return errNoFlags
	}
	item := map[string]any{"name": name, "value": value}
	switch args := document.Node.Get(path...); {
	case len(args.Elements()) > 0:
		last, _ := args.Items[len(args.Items)-1].Entry("name")
		return p.onEntry(last.Key, func(e edit.Entry) ([]edit.Splice, error) { return e.AddItem(item) })
	case args.Is(yaml.Map):
		return p.put(document.Node, append(slices.Clip(path), name), value)
	case p.Launch.Provider != model.NoProvider:
		return errProvider
	case p.typeOf(document.APIVersion, document.Kind, path) == catalog.List:
		return p.put(document.Node, path, []any{item})
	default:
		return p.put(document.Node, append(slices.Clip(path), name), value)
	}
}

// kubeadmDocument returns the document that has the component's extraArgs.
func (p *planner) kubeadmDocument() (model.Document, bool) {
	kind := clusterKind
	if p.Name == catalog.Kubelet {
		if kind = initKind; p.Launch.Joins {
			kind = joinKind
		}
	}
	if kubeadm := p.Peers[catalog.Kubeadm]; kubeadm != nil {
		for _, document := range kubeadm.Launch.Config {
			if document.Kind == kind {
				return document, true
			}
		}
	}
	return model.Document{}, false
}

// typeOf returns a field's type in an API version, or "" if that lacks it.
func (p *planner) typeOf(apiVersion, kind string, path []string) catalog.TypeKind {
	field, _ := catalog.FieldHistory(apiVersion, kind, strings.Join(path, ".")).At(p.Minor)
	return field.Kind
}
