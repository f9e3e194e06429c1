package catalog

import (
	"slices"
	"strings"
	"sync"
)

// Component is the name of a program whose configuration is checked.
type Component string

// The components that code names. [Components] lists them all.
const (
	Kubelet           Component = "kubelet"
	KubeProxy         Component = "kube-proxy"
	APIServer         Component = "kube-apiserver"
	ControllerManager Component = "kube-controller-manager"
	Scheduler         Component = "kube-scheduler"
	Kubeadm           Component = "kubeadm"
	Etcd              Component = "etcd"
)

// Role is the part that a component plays in a cluster.
type Role string

// The roles.
const (
	// NodeDaemon runs on every node.
	NodeDaemon Role = "node"
	// ControlPlaneDaemon runs on the nodes of the control plane.
	ControlPlaneDaemon Role = "control-plane"
	// Tool sets daemons up, and exits.
	Tool Role = "tool"
	// Distribution keeps running, and starts the daemons or has them built in.
	Distribution Role = "distribution"
	// Neighbour is another project's program that the daemons must agree with: a container runtime or a network plugin.
	Neighbour Role = "neighbour"
)

// Descriptor is a row of curated/components.tsv: what holds for a component on every release.
type Descriptor struct {
	Name Component
	// Product is what a version in its image's tag or its program's path is a version of.
	Product Product
	Role    Role
	// Programs and Images are its names, without folder, registry, architecture or version.
	Programs, Images []string
	// Aliases are short names, which stand for it only where the subject is known to be Kubernetes.
	Aliases []string
	// ConfigFlag, without dashes, names its configuration file. ConfigKind and ConfigGroup are
	// that file's kind and API group, if it has them.
	ConfigFlag, ConfigKind, ConfigGroup string
	// EnvPrefix starts the environment variables that it reads as flags.
	EnvPrefix string
	// Subcommands, if there are any, are the only ones that start it. OtherSubcommands do something else.
	Subcommands, OtherSubcommands []string
	// MeasuredFlags and MeasuredGates say that the catalog has all its flags, and all its feature gates.
	MeasuredFlags, MeasuredGates bool
}

// IsDaemon reports whether the component is one of a cluster's own daemons, and no tool or distribution.
func (d *Descriptor) IsDaemon() bool { return d.Role == NodeDaemon || d.Role == ControlPlaneDaemon }

var descriptors = sync.OnceValue(func() []*Descriptor {
	var all []*Descriptor
	for _, r := range curatedTable("components")() {
		all = append(all, decodeDescriptor(r))
	}
	return all
})

func decodeDescriptor(r row) *Descriptor {
	return &Descriptor{
		Name:             Component(r.key),
		Product:          Product(r.text("product")),
		Role:             Role(r.text("role")),
		Programs:         r.list("programs"),
		Images:           r.list("images"),
		Aliases:          r.list("aliases"),
		ConfigFlag:       r.text("config-flag"),
		ConfigKind:       r.text("config-kind"),
		ConfigGroup:      r.text("config-group"),
		EnvPrefix:        r.text("env-prefix"),
		Subcommands:      r.list("subcommands"),
		OtherSubcommands: r.list("other-subcommands"),
		MeasuredFlags:    r.has("measured-flags"),
		MeasuredGates:    r.has("measured-gates"),
	}
}

// Components describes every component.
func Components() []*Descriptor { return descriptors() }

// WithRole lists the components of each role in turn.
func WithRole(roles ...Role) []Component {
	var names []Component
	for _, role := range roles {
		for _, d := range Components() {
			if d.Role == role {
				names = append(names, d.Name)
			}
		}
	}
	return names
}

var noDescriptor Descriptor

// Find returns the first component that passes a test, or "".
func Find(test func(*Descriptor) bool) Component { return find(test).Name }

func find(test func(*Descriptor) bool) *Descriptor {
	if at := slices.IndexFunc(Components(), test); at >= 0 {
		return Components()[at]
	}
	return &noDescriptor
}

// Descriptor describes the component. All of it is empty for a name that is no component's.
func (c Component) Descriptor() *Descriptor {
	return find(func(d *Descriptor) bool { return d.Name == c })
}

// Variable returns the environment variable that the component reads in place of a flag.
func (c Component) Variable(flag string) string {
	return c.Descriptor().EnvPrefix + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// FlagOf returns the flag that a variable would stand for, if it has the component's prefix.
func (c Component) FlagOf(variable string) (flag string, ok bool) {
	rest, ok := strings.CutPrefix(variable, c.Descriptor().EnvPrefix)
	flag = strings.ToLower(strings.ReplaceAll(rest, "_", "-"))
	return flag, ok && rest != variable && c.Variable(flag) == variable
}

// ConfigKind returns the kind of the component's configuration file, if it has one.
func (c Component) ConfigKind() string { return c.Descriptor().ConfigKind }

// HasKubernetesVersion reports whether the component's own version is a version of Kubernetes.
func (c Component) HasKubernetesVersion() bool { return c.Descriptor().Product == Kubernetes }
