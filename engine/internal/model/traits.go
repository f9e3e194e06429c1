package model

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Traits are what rules, the join and fixes need to know of a launcher. They test these
// and not its name, so that a new launcher does not silently fall on one side of a test.
type Traits struct {
	// OwnsConfigFile says that the launcher writes the configuration file from [Launch.Config], the same for every node that shares those documents.
	OwnsConfigFile bool
	// StockBinary says that the program is the release's own, with no plugins added.
	StockBinary bool
	// Linux says that the component surely does not run on Windows.
	Linux bool
	// AddsDashes says that the user writes a flag's bare name, and the launcher puts the dashes before it.
	AddsDashes bool
	// FixedKeys says that the launcher has a key of its own for each setting that it passes on, and takes no other.
	FixedKeys bool
	// EvictsOn lists the signals of the launcher's own hard eviction thresholds, if they take the place of the kubelet's.
	EvictsOn []string
	// MountKey is the launcher's setting that mounts a folder, if the user does not write the mounts of a pod.
	MountKey string
	// FlagsOnly says that the user can give the component flags, but no fields.
	FlagsOnly bool
	// MountedFolder is where the user can put a file for the container, if the launcher takes no mounts.
	MountedFolder string
	// ConfigPlace completes "Set maxPods in ..." if that is not simply the --config file.
	ConfigPlace string
}

// Spelling is how the user of a launcher writes a component's flags, if not as the component takes them.
type Spelling struct {
	// List is the setting that lists flags without their dashes, such as kubelet-arg. It is empty if they keep their dashes.
	List string
	// Map is that setting's value, if it is a map of names to values that a fix may add to.
	Map *yaml.Node
	// Settings maps each flag that the launcher fills in from a setting of its own to that setting.
	Settings map[string]string
	// Fields does the same for the dotted paths of the configuration's fields.
	Fields map[string]string
}

// Item is how a flag is written as an item of a launcher's list.
type Item struct {
	// Words hold the item, with the launcher's own option if it is on a command line. Without any, it cannot be removed.
	Words []source.Text
	// Prefix is what stands before another item in a word of its own.
	Prefix string
	// Key is set if the item is the whole value of that key of a document, and in no list.
	Key source.Text
	// InMap says that the map that holds Key goes with it.
	InMap bool
	// Only says that the list has no other item, and Open that text which is not known may add one.
	Only, Open bool
}

// DropIn is a file or folder that a launcher copies into the kubelet's --config-dir.
type DropIn struct {
	// Name is what the copy is called there.
	Name string
	// Path is where the original lies.
	Path   source.Text
	Folder bool
}
