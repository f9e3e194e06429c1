package minikube

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

//go:embed tables/facts.tsv
var factsTable string

var facts = distribution.Facts(factsTable)

const (
	extraConfig       = "--extra-config"
	featureGates      = "--feature-gates"
	kubernetesVersion = "--kubernetes-version"
)

// The lists of this file are those of pkg/minikube/bootstrapper/bsutil in v1.38.1.
var (
	// prefixes are what an --extra-config may start with, in the order of their launches.
	prefixes   = []string{"apiserver", "controller-manager", "scheduler", "etcd", "kubelet", "kube-proxy", "kubeadm"}
	components = map[string]catalog.Component{
		"apiserver": catalog.APIServer, "controller-manager": catalog.ControllerManager, "scheduler": catalog.Scheduler,
		"etcd": catalog.Etcd, "kubelet": catalog.Kubelet, "kube-proxy": catalog.KubeProxy, "kubeadm": catalog.Kubeadm,
	}
	kubeadmOptions = []string{
		"ignore-preflight-errors", "dry-run", "kubeconfig", "kubeconfig-dir", "node-name", "cri-socket",
		"experimental-upload-certs", "certificate-key", "rootfs", "skip-phases", "pod-network-cidr",
	}
	// kubeadmGates are those of --feature-gates that go to kubeadm, and to no component.
	kubeadmGates = []string{"IPv6DualStack", "PublicKeysECDSA", "RootlessControlPlane"}
	// kubeletFields holds the keys that go to the kubelet's file, with their fields.
	kubeletFields = map[string]string{
		"localStorageCapacityIsolation": "localStorageCapacityIsolation", "runtime-request-timeout": "runtimeRequestTimeout",
		"hairpin-mode": "hairpinMode", "FailCgroupV1": "failCgroupV1",
	}
)

// valuedOptions are the common ones whose next word is a value, even if it is not known.
var valuedOptions = []string{
	extraConfig, featureGates, kubernetesVersion, "-p", "--profile", "-d", "--driver", "--vm-driver", "--cpus", "--memory", "--disk-size",
	"-n", "--nodes", "--container-runtime", "--cni", "--addons", "--wait", "--insecure-registry", "--mount-string", "--service-cluster-ip-range",
}

// start is one run of minikube start.
type start struct {
	distribution.Node
	args []source.Text
	// flags holds each component's settings as flags, one of each name.
	flags map[catalog.Component][]model.Arg
	// open says that there may be more settings.
	open bool
}

func newStart(node *model.Node, from *model.File, anchor source.Span, args []source.Text) *start {
	s := &start{
		Node: distribution.Node{Node: node, Tool: minikube, Remarks: distribution.Remarks{By: "minikube"}, From: from, Anchor: anchor, OwnVersion: true, Facts: facts()},
		args: args, flags: map[catalog.Component][]model.Arg{}, open: distribution.MayHaveMore(args, valuedOptions),
	}
	for _, use := range distribution.Options(args, extraConfig) {
		s.add(use)
	}
	gates := s.Remarks.OnlyLast(args, featureGates)
	forComponents := s.gateFlag(gates)
	for _, prefix := range prefixes {
		component := components[prefix]
		flags := s.flags[component]
		if forComponents != nil && signs.IsKubernetes(component) && component != catalog.KubeProxy {
			flags = append(flags, *forComponents)
		}
		s.flags[component] = s.Remarks.LastOfEach(flags, func(flag model.Arg) source.Text {
			if flag.Item == nil {
				return gates.Name
			}
			name, _, _ := flag.From(len("--")).Cut("=")
			return name
		})
	}
	return s
}

// add reads one --extra-config.
func (s *start) add(use distribution.Option) {
	prefix, rest, hasPrefix := use.Value.Cut(".")
	key, value, hasValue := rest.Cut("=")
	component := components[prefix.String()]
	switch {
	case !prefix.Known() || !key.Known():
		s.open = true
	case !hasPrefix || !hasValue || strings.Contains(prefix.String(), "="):
		s.Remarks.Malformed(use.Value, "component.name=value, as in kubelet.max-pods=50")
	case component == "":
		s.Remarks.Unknown(prefix, extraConfig, distribution.Refused, meantPrefix(prefix.String()))
	case component == catalog.Kubeadm && !slices.Contains(kubeadmOptions, key.String()):
		meant, _ := suggest.Nearest(key.String(), slices.Values(kubeadmOptions))
		s.Remarks.Unknown(key, extraConfig+"=kubeadm", distribution.Refused, meant)
	default:
		item := &model.Item{Words: use.Words, Prefix: extraConfig + "=" + prefix.String() + "."}
		s.flags[component] = append(s.flags[component], model.Arg{Text: model.FlagWord(key, value), Item: item})
	}
}

func meantPrefix(written string) string {
	meant, _ := suggest.Nearest(written, slices.Values(prefixes))
	component, _ := naming.Guess(written)
	if at := slices.IndexFunc(prefixes, func(prefix string) bool { return components[prefix] == component }); at >= 0 {
		return prefixes[at]
	}
	return meant
}

// gateFlag returns the flag that --feature-gates gives the components, or nil.
func (s *start) gateFlag(gates distribution.Option) *model.Arg {
	var items []source.Text
	kept := true
	for _, item := range gates.Value.Split(",") {
		name, _, hasValue := item.Cut("=")
		switch {
		case item.Len() > 0 && !hasValue && item.Known():
			s.Remarks.Malformed(item, item.String()+"=true")
			fallthrough
		case item.Len() == 0 || slices.Contains(kubeadmGates, name.TrimSpace().String()):
			kept = false
		default:
			items = append(items, item)
		}
	}
	switch {
	case len(items) == 0:
		return nil
	case kept && len(gates.Words) == 1:
		return &model.Arg{Text: gates.Words[0]}
	}
	return &model.Arg{Text: source.Concat(gates.Name, source.Plain("="), source.Join(items, ","))}
}

func (s *start) plan() *model.Plan {
	parts := []distribution.Part{
		s.kubelet(), {Component: catalog.KubeProxy, Config: s.fields(catalog.KubeProxy, s.flags[catalog.KubeProxy]), ConfigPlace: extraConfig + "=kube-proxy"},
	}
	plan := s.Plan()
	plan.Launches = func(minor catalog.Minor, folders model.Folders) []*model.Launch {
		return slices.Insert(s.Launches(minor, parts...), 1, s.controlPlane(minor, folders)...)
	}
	return plan
}

func spelling(prefix string) *model.Spelling {
	return &model.Spelling{List: extraConfig + "=" + prefix, Settings: map[string]string{"feature-gates": featureGates}}
}

func (s *start) kubelet() distribution.Part {
	part := distribution.Part{Component: catalog.Kubelet, Spelling: spelling("kubelet"), FlagsOnly: true}
	var inFile []model.Arg
	for _, flag := range s.flags[catalog.Kubelet] {
		switch name, value, _ := flag.From(len("--")).Cut("="); {
		case kubeletFields[name.String()] != "":
			inFile = append(inFile, model.Arg{Text: model.FlagWord(source.Mapped(kubeletFields[name.String()], name.Span()), value)})
		case strings.ContainsAny(value.String(), " \"'"):
			// The flags stand in a unit's ExecStart as they are.
			for _, word := range shell.Words(flag.Text) {
				part.Flags = append(part.Flags, model.Arg{Text: word, Item: flag.Item})
			}
		default:
			part.Flags = append(part.Flags, flag)
		}
	}
	if s.open {
		part.Flags = append(part.Flags, distribution.MoreFlags("options"))
	}
	part.Config = s.fields(catalog.Kubelet, inFile)
	return part
}

// fields returns the document of the settings that minikube writes as lines of YAML.
func (s *start) fields(component catalog.Component, flags []model.Arg) []model.Document {
	fields := &yaml.Node{Kind: yaml.Map, Open: s.open}
	for _, flag := range flags {
		key, text, _ := flag.From(len("--")).Cut("=")
		value, err := yaml.ParseDocument(text)
		if value == nil || err != nil {
			value = yaml.NewUnknown(text.Span())
		}
		fields.Entries = append(fields.Entries, yaml.Entry{Key: key, Value: value})
	}
	return distribution.Fields(component, fields, s.From, model.Decoder{Name: "kubeadm"})
}
