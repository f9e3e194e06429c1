package model

import (
	"cmp"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// Cluster is a Kubernetes cluster that the tree describes.
type Cluster struct {
	// Name is what its files call it, or else the path of the file or folder that describes it.
	Name string
	// Path is that file or folder. It tells two clusters of one name apart.
	Path string
	// Version is the text that states its Kubernetes version, and so the evidence for it. It may be empty.
	Version source.Text
	// Surmised says that no file describes it: it is what lies around a statement of a version.
	Surmised bool
}

// NewCluster returns the cluster that the file or folder at a path describes. Its name may be empty or unknown.
func NewCluster(name source.Text, path string) *Cluster {
	return &Cluster{Name: cmp.Or(NameIn(name), path), Path: path}
}

// NameIn returns a text as the name of a cluster or node, or "" if a part of it is not known.
func NameIn(text source.Text) string {
	if !text.Known() {
		return ""
	}
	return text.String()
}

// Node is a host, or a group of hosts that get the same files.
type Node struct {
	// Cluster is nil for a machine whose cluster the tree does not describe.
	Cluster *Cluster
	// Name is the host's name, or the group's role. No other node of the cluster has it.
	Name string
	// Version is the text that states a version for this node alone, as the image of a kind node does.
	Version source.Text
	// Hosts is how many hosts it stands for, if the tree says so.
	Hosts int
	// Pool says that it is a template for any number of hosts.
	Pool bool
}

// StatedVersion returns the text that states the node's version: its own, or else its cluster's.
func (n *Node) StatedVersion() source.Text {
	if n.Version.Len() > 0 || n.Cluster == nil {
		return n.Version
	}
	return n.Cluster.Version
}

// Plan is how a tool such as kubeadm starts the components of a node. What a tool
// passes to them depends on the release, so a plan gives its launches for each minor.
type Plan struct {
	Node *Node
	// OwnVersion says that the node's version is that of a distribution, so the one that a project
	// of templates states for Kubernetes is for something else, such as kubectl.
	OwnVersion bool
	// From is the file that paths are resolved from.
	From *File
	// Documents are those that the tool reads. They are not judged again on their own.
	Documents []Document
	// Launches returns the components, which are each other's peers. Their number and order are the same on every minor.
	Launches func(catalog.Minor, Folders) []*Launch
	// Applies reports whether the tool follows this plan on a minor. If it is nil, the tool always does.
	Applies func(catalog.Minor) bool
}

// Folders finds the files below a folder that a file names.
type Folders interface {
	Under(from *File, dir string) []Entry
}

// Entry is a file below a folder.
type Entry struct {
	// Rel is the path from the folder.
	Rel  string
	File *File
	// ByName says that the folder only has the name of the one that was asked for.
	ByName bool
}

// Provider is a program that completes a tool's configuration before it runs the tool.
type Provider string

// The providers.
const (
	NoProvider Provider = ""
	Kind       Provider = "kind"
	ClusterAPI Provider = "cluster-api"
)
