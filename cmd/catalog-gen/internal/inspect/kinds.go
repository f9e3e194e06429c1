package inspect

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/goproc"
)

const (
	schemeType      = "apimachinery/pkg/runtime.(*Scheme)"
	internalVersion = "__internal"
)

// Kind is one API version of a configuration document.
type Kind struct {
	APIVersion, Name string
	Fields           Fields
	Defaults         Settings
	// DeprecatedIn is the minor that the type itself names, or 0. Few types name one.
	DeprecatedIn int
}

// registered is a kind in a scheme.
type registered struct {
	scheme, gvk      goproc.Value
	apiVersion, name string
	goType           *goproc.Type
}

// documentName tells the kinds that people write from the events, lists and records beside them.
var documentName = regexp.MustCompile(`(Configuration|Config|Args|Policy|Admission)$`)

// documentPackages matches the Go packages of the documents that a component is the judge of.
// Binaries link each other's types too, so a kind is taken only from the one that reads it.
var documentPackages = map[string]*regexp.Regexp{
	Kubelet:           regexp.MustCompile(`k8s.io/(kubelet/config|client-go/tools/clientcmd/api)/`),
	KubeProxy:         regexp.MustCompile(`k8s.io/kube-proxy/config/`),
	APIServer:         regexp.MustCompile(`k8s.io/apiserver/pkg/apis/|[/-]admission/.*\bapis?/|/config/apis/webhookadmission/`),
	ControllerManager: regexp.MustCompile(`k8s.io/controller-manager/config/`),
	Scheduler:         regexp.MustCompile(`k8s.io/kube-scheduler/config/`),
	Kubeadm:           regexp.MustCompile(`/apis/kubeadm/`),
}

// watchSchemes notes every scheme that the binary fills.
func watchSchemes(p *goproc.Process) func() []goproc.Value {
	var addresses []uint64
	p.Watch(p.Func(schemeType+".AddKnownTypes"), func() {
		if !slices.Contains(addresses, p.Arg(0)) {
			addresses = append(addresses, p.Arg(0))
		}
	})
	return func() []goproc.Value {
		var schemes []goproc.Value
		for _, address := range addresses {
			schemes = append(schemes, p.At(p.Type("*runtime.Scheme").Elem(), address))
		}
		return schemes
	}
}

// lateSchemes lists the packages whose types the API server registers only once it reads such a file.
var lateSchemes = []string{"apiserver/pkg/apis/config/v1"}

func configKinds(p *goproc.Process, component string, schemes []goproc.Value) []registered {
	if component == APIServer && len(schemes) > 0 {
		for _, pkg := range lateSchemes {
			for _, register := range slices.Concat(p.Funcs(pkg+".addKnownTypes"), p.Funcs(pkg+".RegisterDefaults")) {
				p.Call(register, 0, schemes[0].Address())
			}
		}
	}
	found := map[string]registered{}
	for _, scheme := range schemes {
		for _, entry := range scheme.Field("gvkToType").Entries() {
			k := readRegistered(p, scheme, entry)
			if strings.HasSuffix(k.apiVersion, internalVersion) || !documentName.MatchString(k.name) ||
				!documentPackages[component].MatchString(k.goType.Package()) {
				continue
			}
			// Of two schemes with the kind, the one that decodes files is the one with defaults.
			key := k.name + " " + k.apiVersion
			if earlier, ok := found[key]; !ok || earlier.defaulters() < k.defaulters() {
				found[key] = k
			}
		}
	}
	var kinds []registered
	for _, key := range slices.Sorted(maps.Keys(found)) {
		kinds = append(kinds, found[key])
	}
	return kinds
}

func readRegistered(p *goproc.Process, scheme goproc.Value, entry goproc.Entry) registered {
	return registered{
		scheme:     scheme,
		gvk:        entry.Key,
		apiVersion: apiVersionOf(entry.Key),
		name:       entry.Key.Field("Kind").Text(),
		goType:     p.TypeAt(entry.Value.Words()[1]),
	}
}

func apiVersionOf(groupVersion goproc.Value) string {
	return strings.TrimPrefix(groupVersion.Field("Group").Text()+"/"+groupVersion.Field("Version").Text(), "/")
}

func (k registered) defaulters() int { return len(k.scheme.Field("defaulterFuncs").Entries()) }

// describe has the scheme make an empty document and fill in its defaults.
func (k registered) describe(p *goproc.Process) Kind {
	fields := fieldsOf(k.goType)
	scheme := []uint64{k.scheme.Address()}
	object := p.Call(p.Func(schemeType+".New"), 2, slices.Concat(scheme, k.gvk.Words())...)
	document := p.At(k.goType, object[1])
	empty := k.settings(p, document, fields)
	p.Call(p.Func(schemeType+".Default"), 0, slices.Concat(scheme, object)...)
	defaults := k.settings(p, document, fields).Since(empty)
	kind := Kind{APIVersion: k.apiVersion, Name: k.name, Fields: fields, Defaults: defaults}
	for _, lifecycle := range p.Funcs(k.goType.Package() + ".(*" + k.name + ").APILifecycleDeprecated") {
		kind.DeprecatedIn = int(p.Call(lifecycle, 2, document.Address())[1])
	}
	return kind
}

func (k registered) settings(p *goproc.Process, document goproc.Value, fields Fields) Settings {
	settings, err := fields.Flatten(marshal(p, document))
	if err != nil {
		p.Failf("%s: %w", k.name, err)
	}
	return settings
}
