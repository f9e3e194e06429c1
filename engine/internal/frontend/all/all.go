// Package all lists the front ends.
package all

import (
	"sync"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/cloudinit"
	"github.com/kubevet/kubevet/engine/internal/frontend/clusterapi"
	"github.com/kubevet/kubevet/engine/internal/frontend/cni"
	"github.com/kubevet/kubevet/engine/internal/frontend/component"
	"github.com/kubevet/kubevet/engine/internal/frontend/eks"
	"github.com/kubevet/kubevet/engine/internal/frontend/etcd"
	"github.com/kubevet/kubevet/engine/internal/frontend/k0s"
	"github.com/kubevet/kubevet/engine/internal/frontend/k3s"
	"github.com/kubevet/kubevet/engine/internal/frontend/kind"
	"github.com/kubevet/kubevet/engine/internal/frontend/kops"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/frontend/minikube"
	"github.com/kubevet/kubevet/engine/internal/frontend/nested"
	"github.com/kubevet/kubevet/engine/internal/frontend/object"
	"github.com/kubevet/kubevet/engine/internal/frontend/openshift"
	"github.com/kubevet/kubevet/engine/internal/frontend/pod"
	"github.com/kubevet/kubevet/engine/internal/frontend/rke1"
	"github.com/kubevet/kubevet/engine/internal/frontend/runtimes"
	"github.com/kubevet/kubevet/engine/internal/frontend/script"
	"github.com/kubevet/kubevet/engine/internal/frontend/systemd"
	"github.com/kubevet/kubevet/engine/internal/frontend/talos"
	"github.com/kubevet/kubevet/engine/internal/frontend/taskfile"
	"github.com/kubevet/kubevet/engine/internal/frontend/unread"
	"github.com/kubevet/kubevet/engine/internal/frontend/vagrant"
)

// FrontEnds returns the list. Where two would take the same file or document the earlier
// one does, and each plans with what those before it have added.
var FrontEnds = sync.OnceValue(func() *frontend.List {
	return frontend.NewList(
		runtimes.FrontEnd,
		eks.FrontEnd,
		systemd.FrontEnd,
		clusterapi.FrontEnd,
		kubeadm.FrontEnd,
		component.FrontEnd,
		object.FrontEnd,
		kops.FrontEnd,
		pod.FrontEnd,
		kind.FrontEnd,
		cloudinit.FrontEnd,
		script.FrontEnd,
		taskfile.FrontEnd,
		vagrant.FrontEnd,
		k3s.FrontEnd,
		talos.FrontEnd,
		k0s.FrontEnd,
		minikube.FrontEnd,
		rke1.FrontEnd,
		openshift.FrontEnd,
		etcd.FrontEnd,
		cni.FrontEnd,
		nested.FrontEnd,
		unread.FrontEnd,
	)
})
