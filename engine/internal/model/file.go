package model

import (
	"path"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Format is what a file's content looks like.
type Format uint8

// The formats.
const (
	Other     Format = iota
	Unit             // a systemd unit or drop-in
	Env              // NAME=value lines
	Documents        // YAML or JSON
	Flags            // one flag a line
	Script           // a shell script
	Code             // a language of which only the literals are read, such as Nix
	TOML             // the configuration of a container runtime
)

// Place says where a file lies in the tree, and where it is installed.
type Place struct {
	// Path is the file of the tree that holds the text. For an embedded file it
	// is the outermost one, and for a rendered file it is the template.
	Path string
	// Name is the base name that the file has once installed, as far as is known.
	Name string
	// Machine names the file system that the file is installed on: the folder
	// above etc/, a cloud-init document, a ConfigMap (see [ConfigMapMachine]).
	// Files of two machines are never joined.
	Machine string
	// Install is the absolute path on the machine. It may hold holes. If it is
	// empty, so is Machine, and the file joins by name.
	Install string
	// Component is the program that the file is for, if something besides its
	// content says so.
	Component catalog.Component
	// Embedded says that the text is a part of the file at Path.
	Embedded bool
	// Built says that the text is what kustomize makes of that file, and so is no patch.
	Built bool
}

// IsManifest reports whether the file is installed in the kubelet's usual folder of static pods.
func (p Place) IsManifest() bool {
	folder, _ := path.Split(p.Install)
	return folder == "/etc/kubernetes/manifests/"
}

// Folder returns the folder that the file lies in, once installed if that is known.
func (p Place) Folder() string {
	if p.Embedded || p.Install != "" {
		return path.Dir(p.Install)
	}
	return path.Dir(p.Path)
}

// Caveat is a reason why a fault in a file may never reach a component.
type Caveat uint8

// The caveats, from the weakest to the strongest.
const (
	NoCaveat Caveat = iota
	// Conditional is a file that is used only under a condition, which may be about the version.
	Conditional
	// Templated is what is left of a template without the blocks that are not evaluated.
	Templated
	// Unused is a text that the program it is given to passes over.
	Unused
)

// File is a text that lands on a machine: a file of the tree, a file embedded
// in another, or a rendered template.
type File struct {
	Place
	Format Format
	// Text has holes where the file has placeholders. In a Unit or Env file,
	// references that systemd itself expands are left for it to resolve.
	Text source.Text
	// Mark is the byte order mark of a file that is installed as it is.
	Mark source.Mark
	// Masked says that the file is a link to /dev/null.
	Masked bool
	// Edited says that steps have changed the text, or may, or that it is only what they add to a file that is not in view.
	Edited bool
	// Opaque says that the file exists but its content is not known.
	Opaque bool
	Caveat Caveat
	// Ours says that a Documents file, or a damaged one, is known to configure a component, so that
	// it is at fault if it is broken. Any other is only if a component names it.
	Ours bool
	// Patch says that the file is one of kubeadm's patches, for Place.Component.
	Patch bool
	// Reader is how the program that a Documents file is for parses it.
	Reader yaml.Reader
	// Documents holds a Documents file's documents, empty ones left out.
	Documents []Document
	// Broken says why a Documents file does not parse.
	Broken *source.Error
	// Damage says what makes a file of any format unreadable, such as conflict markers or encryption.
	Damage *source.Error
}

// TerraformBlock is the apiVersion of a document that holds the arguments of a block of Terraform. Its kind is the block's type.
const TerraformBlock = "terraform"

// Document is one YAML or JSON document.
type Document struct {
	// APIVersion and Kind are empty if the document has none.
	APIVersion, Kind string
	// Group is the API group of a component's configuration as it is meant, even
	// if the apiVersion is misspelt or missing. Only a file's documents have one.
	Group string
	Node  *yaml.Node
	File  *File
	// Partial says that the document is a patch, so what it lacks may come from
	// elsewhere, its apiVersion too.
	Partial bool
	// Patch says that the launcher lays the document over what it has decoded, so only the component decodes it.
	Patch bool
	// Foreign says that another program owns the schema and converts the document,
	// as Cluster API does, so field names and types are not held to the catalog.
	Foreign bool
	// DropIn says that the launcher writes the document into the kubelet's --config-dir, if it passes that flag.
	DropIn bool
	// Flags is not nil if a command line gives the document, which then has no apiVersion. It holds the flag, with
	// its dashes, or the name of the operand that gives the field at each dotted path.
	Flags map[string]string
	// Decoder is the program that decodes the document before the component gets it, if one does.
	Decoder Decoder
}

// Decoder is a program that decodes a component's document into the component's own types.
type Decoder struct {
	// Name is what messages call it.
	Name string
	// Strict says that it refuses a field that it does not know.
	Strict bool
	// AnyCase says that it takes a field's name in any case, as Go's encoding/json does.
	AnyCase bool
}

// TaskScript is the path at which the command of one of Ansible's tasks stands as a script.
const TaskScript = "/run/ansible/task.sh"

// ConfigMapMachine is the Machine of a ConfigMap's keys, each installed at /KEY.
func ConfigMapMachine(name string) string { return "configmap:" + name }

// SecretName is the name under which a Secret stands among the ConfigMaps.
func SecretName(name string) string { return "secret/" + name }

// Bind makes a file or folder of the tree appear on a machine, as kind's
// extraMounts do.
type Bind struct {
	Machine, Install string
	// Path is as it is written: relative to a working folder that is not known,
	// or absolute. It may hold holes.
	Path string
}

// Object is an object of Kubernetes' API that a front end joins with those that it names.
type Object struct {
	Node *yaml.Node
	File *File
	// Placeholders has made the holes in it.
	Placeholders placeholder.Replacer
	// Generated has, for the object or for parts of it, the file that a tool is given on the machine which that part sets up.
	Generated map[*yaml.Node]*File
	// Defines is a name by which objects that are deployed apart from it may use it, and Uses is such a name. Most have neither.
	Defines, Uses string
}

// Set is what was found in some files.
type Set struct {
	// Files are the recognised files, embedded ones included.
	Files    []*File
	Launches []*Launch
	Plans    []*Plan
	Binds    []Bind
	Objects  []*Object
	// Broken lists texts that look like a component's and do not parse, other
	// than those in File.Broken.
	Broken []*source.Error
	// Unchecked lists texts that are past a limit or cannot be read, with the reason.
	Unchecked []source.Note
	// Unevaluated lists texts that depend on something that kubevet does not
	// evaluate, such as a template's control flow, with the reason.
	Unevaluated []source.Note
}

// IsEmpty reports whether nothing was found.
func (s *Set) IsEmpty() bool {
	return len(s.Files)+len(s.Launches)+len(s.Plans)+len(s.Objects)+len(s.Broken)+len(s.Unchecked)+len(s.Unevaluated) == 0
}

// Add appends the content of another set.
func (s *Set) Add(other Set) {
	s.Files = append(s.Files, other.Files...)
	s.Launches = append(s.Launches, other.Launches...)
	s.Plans = append(s.Plans, other.Plans...)
	s.Binds = append(s.Binds, other.Binds...)
	s.Objects = append(s.Objects, other.Objects...)
	s.Broken = append(s.Broken, other.Broken...)
	s.Unchecked = append(s.Unchecked, other.Unchecked...)
	s.Unevaluated = append(s.Unevaluated, other.Unevaluated...)
}
