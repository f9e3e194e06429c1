package model

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// EtcdConfiguration is the kind of a document that is etcd's configuration file, which states none itself.
const EtcdConfiguration = "etcd's configuration"

// EtcdVersion is the version of etcd that a launch is checked for.
type EtcdVersion struct {
	// Minor need not lie in the catalog. Patch is -1 if it is not known.
	Minor  catalog.Minor
	Patch  int
	Origin EtcdOrigin
	// Stated is where a file states it, if one does.
	Stated source.Span
	// Others are the other minors that it may be.
	Others []catalog.Minor
}

// EtcdOrigin is what gives a version of etcd.
type EtcdOrigin string

// The origins.
const (
	// EtcdStated stands in an image's tag, a program's path, a download or a variable.
	EtcdStated EtcdOrigin = "stated"
	// EtcdShipped is what the launcher runs with its minor of Kubernetes.
	EtcdShipped EtcdOrigin = "shipped"
	// EtcdAssumed is what kubeadm would run. The real one may be any.
	EtcdAssumed EtcdOrigin = "assumed"
)

// Release returns the version's minor release.
func (v EtcdVersion) Release() catalog.Release { return catalog.Etcd.Release(v.Minor) }

// Measured reports whether the catalog has the version's own facts.
func (v EtcdVersion) Measured() bool {
	return catalog.EtcdMinors().From <= v.Minor && v.Minor <= catalog.EtcdMinors().To
}
