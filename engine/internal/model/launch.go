package model

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Extent says how much of a command line the tree shows.
type Extent uint8

// The extents, from the most to the least certain.
const (
	// Whole is all of it: a flag that is not there is not given.
	Whole Extent = iota
	// Likely is probably all of it, as with a lone DAEMON_ARGS.
	Likely
	// Part is known to have more elsewhere, as with a lone KUBELET_EXTRA_ARGS.
	Part
)

// Launcher is what starts a component.
type Launcher string

// The launchers.
const (
	Unlaunched Launcher = ""
	BySystemd  Launcher = "systemd"
	ByPod      Launcher = "pod"
	ByKubeadm  Launcher = "kubeadm"
)

// Launch is one way that the tree starts a component.
type Launch struct {
	Component catalog.Component
	// Node is where it runs. It is nil if the tree says no more of that than the place of From.
	Node     *Node
	Launcher Launcher
	// Provider is the program that runs the launcher, as kind runs kubeadm.
	Provider Provider
	Traits   Traits
	// Spelling is nil if flags are written as the component takes them, or in a way that messages need not follow.
	Spelling *Spelling
	// From is the file that paths are resolved from.
	From *File
	// Files are all the files that supplied the command line, From among them.
	Files []*File
	// Patches are the files that the launcher applies to what it generates, or passes over. They are not judged again on their own.
	Patches []*File
	// Anchor is where a finding about something missing is shown.
	Anchor source.Span
	// Command is set if the launch is a command line of kubeadm. Args then lack the words that name it.
	Command catalog.Command
	// Args are the words after the program. A word that starts with a hole, and
	// is not a flag's value, stands for any number of unknown arguments.
	Args   []Arg
	Extent Extent
	// Why completes "open because ..." when the extent is not Whole.
	Why string
	// Unseen names flags that may be given although Args lacks them, such as
	// those that kubeadm writes to kubeadm-flags.env at run time.
	Unseen []string
	// Stock names the flags that the launcher passes by itself. The user can only change those by giving them too, deprecated or not.
	Stock []string
	// Dormant says that the command line is not in force, as in a masked drop-in.
	// It gives no error.
	Dormant bool
	// Conditional says that a dormant command line is in force under a script's
	// condition. As that may be about the version, it gives the errors that hold on every one.
	Conditional bool
	// Env is the component's environment.
	Env map[string]source.Text
	// EnvLikely says that nothing in the tree shows that Env reaches the component, as with a file that no unit reads.
	EnvLikely bool
	// Config holds configuration that reaches the component without a file of
	// its own, as kubeadm's does. Later documents override earlier ones.
	Config []Document
	// Settings is the configuration of a program whose types the catalog lacks, as its front end has joined it.
	Settings *yaml.Node
	// DropIns are added to those that the tree has in the kubelet's --config-dir.
	DropIns []DropIn
	// Installed are the files that the launcher puts on the machine. A path leads to these before any other.
	Installed []*File
	// Joins says that the node joins a cluster that another has set up.
	Joins bool
	// Disk is nil unless all the files of the machine are known.
	Disk *Disk
	// Container is nil for a component that runs on the host.
	Container *Container
	// Version is the version of the component's product that the files state, as in an image tag.
	Version source.Text
	Remarks []Remark
}

// Arg is one word of a command line.
type Arg struct {
	source.Text
	// Generated says that a tool adds the word, though its value may come from a file.
	Generated bool
	// Explained says that a remark accounts for the word, so it is not to be
	// reported again as a stray argument or an unknown flag.
	Explained bool
	// Item is set if the user wrote the word as an item of a launcher's list.
	Item *Item
	Role ArgRole
}

// ArgRole is what a word is to a command of kubeadm, if it is neither a flag nor a value.
type ArgRole uint8

// The roles.
const (
	NoRole ArgRole = iota
	// Operand is a word that the command takes, as kubeadm join does an endpoint.
	Operand
	// Subcommand is a word that stands where a subcommand must, and names none.
	Subcommand
)

// Args turns words that a person wrote into arguments.
func Args(words []source.Text) []Arg {
	args := make([]Arg, len(words))
	for i, word := range words {
		args[i].Text = word
	}
	return args
}

// FlagWord returns --name=value, as a program writes it for a component that it starts.
func FlagWord(name, value source.Text) source.Text {
	return source.Concat(source.Plain("--"), name, source.Plain("="), value)
}

// Container is the container that a component runs in.
type Container struct {
	Image source.Text
	// Stock says that the image is Kubernetes' own, so it has no added plugins,
	// and no files but the program's.
	Stock  bool
	Mounts []Mount
	// Displaced are the mounts that a tool would add, had the user not given another
	// the same name. The span of each is that name.
	Displaced []Mount
	// MountsOpen says that there may be more mounts than are listed.
	MountsOpen bool
	// MountsLikely says that there are probably no more, though a file outside the tree may add some.
	MountsLikely bool
	// InCluster says that a service account token may be mounted. A static pod has none.
	InCluster bool
	// OnEveryNode says that a DaemonSet runs it, and not on one node only.
	OnEveryNode bool
	// Spec is the container's entry in its pod, if it has one.
	Spec *yaml.Node
}

// Disk is what lies on a machine that is made from an image, as a node of kind is.
type Disk struct {
	// Paths are the files and folders that may be there.
	Paths []string
	// Likely says that the image is not the stock one, and may hold more.
	Likely bool
}

// Mount is a file or folder that a container can see.
type Mount struct {
	// Path is where it appears in the container.
	Path source.Text
	// Host is the path on the machine, for a host path volume.
	Host string
	// HostType is what the kubelet requires that path to be, such as DirectoryOrCreate.
	HostType source.Text
	// ConfigMap and Key give the source of a ConfigMap volume. Without a key,
	// Path is a folder that holds every key.
	ConfigMap, Key string
	ReadOnly       bool
	// Span is where the mount is declared.
	Span source.Span
}

// Remark is something notable in how a launcher reads its files, such as an
// assignment that systemd drops. Rules find it in input.facts under its kind,
// and decide what it means.
type Remark struct {
	// Kind is a plural in lower camel case, such as droppedAssignments.
	Kind string
	Span source.Span
	// Name and Value are what the remark is about, and Cause is a word that
	// tells its cases apart.
	Name, Value, Cause string
	// Suggestion is what was probably meant, if the kind has such a thing.
	Suggestion string
	// By names the program whose behaviour it is, if the kind is shared by several.
	By string
	// Key is the key of a map that stands at Span, if a fix may rename or remove it.
	Key     source.Text
	Related []source.Note
}
