package minikube

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// section is where kubeadm takes the flags of a component, and the flags that minikube puts there by itself.
type section struct {
	prefix string
	keys   []string
	stock  [][2]string
}

var sections = []section{
	{"apiserver", []string{"apiServer", "extraArgs"}, [][2]string{{
		"enable-admission-plugins",
		"NamespaceLifecycle,LimitRanger,ServiceAccount,DefaultStorageClass,DefaultTolerationSeconds,NodeRestriction,MutatingAdmissionWebhook,ValidatingAdmissionWebhook,ResourceQuota",
	}}},
	{"controller-manager", []string{"controllerManager", "extraArgs"}, [][2]string{{"allocate-node-cidrs", "true"}, {"leader-elect", "false"}}},
	{"scheduler", []string{"scheduler", "extraArgs"}, [][2]string{{"leader-elect", "false"}}},
	{"etcd", []string{"etcd", "local", "extraArgs"}, nil},
}

// controlPlane returns the static pods that kubeadm makes.
func (s *start) controlPlane(minor catalog.Minor, folders model.Folders) (launches []*model.Launch) {
	document := model.Document{Kind: kubeadm.ClusterKind, Node: s.clusterConfiguration(), File: s.From}
	config := &kubeadm.Config{Node: &model.Node{}, From: s.From, Documents: []model.Document{document}}
	for _, launch := range config.Plan().Launches(minor, folders) {
		at := slices.IndexFunc(sections, func(section section) bool { return components[section.prefix] == launch.Component })
		if at < 0 {
			continue
		}
		launch.Node, launch.Launcher, launch.Anchor, launch.Spelling = s.Node.Node, model.Launcher(minikube), s.Anchor, spelling(sections[at].prefix)
		// minikube has no way to add a mount, so a file has to go into a folder that is mounted already.
		launch.Traits.MountKey = "one that minikube mounts, such as /var/lib/minikube/certs"
		if launch.Component == catalog.Scheduler {
			launch.Traits.MountKey = ""
		}
		given := map[source.Span]model.Arg{}
		for _, flag := range s.flags[launch.Component] {
			given[flag.From(len("--")).Span()] = flag
		}
		for i, arg := range launch.Args {
			if source.StartsWithHole(arg.From(min(arg.Len(), len("--"))).String()) {
				continue
			}
			flag, isGiven := given[arg.From(len("--")).Span()]
			if launch.Args[i].Generated = arg.Generated || !isGiven && arg.Span().IsZero(); isGiven && flag.String() == arg.String() {
				launch.Args[i] = flag
			}
		}
		launches = append(launches, launch)
	}
	return launches
}

// clusterConfiguration returns the one that minikube writes.
func (s *start) clusterConfiguration() *yaml.Node {
	pods := source.Hole("podSubnet", source.Span{})
	for _, flag := range s.flags[catalog.Kubeadm] {
		if name, value, _ := flag.Cut("="); name.String() == "--pod-network-cidr" {
			pods = value
		}
	}
	services := yaml.NewString(source.Plain("10.96.0.0/12"))
	if given := distribution.LastOption(s.args, "--service-cluster-ip-range"); given.Words != nil || s.open {
		services = cmp.Or(stringOf(given.Value), yaml.NewString(source.Hole("serviceSubnet", source.Span{})))
	}
	document := yaml.Nest(yaml.NewString(source.Plain("/var/lib/minikube/certs")), "certificatesDir")
	document = yaml.Merge(document, yaml.Nest(yaml.NewString(pods), "networking", "podSubnet"))
	document = yaml.Merge(document, yaml.Nest(services, "networking", "serviceSubnet"))
	document = yaml.Merge(document, yaml.Nest(yaml.NewString(source.Plain("/var/lib/minikube/etcd")), "etcd", "local", "dataDir"))
	for _, section := range sections {
		args, given := &yaml.Node{Kind: yaml.Map, Open: s.open}, map[string]bool{}
		for _, flag := range s.flags[components[section.prefix]] {
			name, value, _ := flag.From(len("--")).Cut("=")
			args.Entries, given[name.String()] = append(args.Entries, yaml.Entry{Key: name, Value: yaml.NewString(value)}), true
		}
		for _, flag := range section.stock {
			if !given[flag[0]] {
				args.Entries = append(args.Entries, yaml.Entry{Key: source.Plain(flag[0]), Value: yaml.NewString(source.Plain(flag[1]))})
			}
		}
		document = yaml.Merge(document, yaml.Nest(args, section.keys...))
	}
	return document
}

func stringOf(text source.Text) *yaml.Node {
	if text.Len() == 0 {
		return nil
	}
	return yaml.NewString(text)
}
