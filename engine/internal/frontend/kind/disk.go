package kind

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file is what lies on a node. Source: images/base of kind v0.32.0, and what kubeadm init writes.

const (
	// imagePaths may hold files of the image or of the container runtime.
	imagePaths = "/bin /dev /kind /lib /opt/cni /proc /run /sbin /sys /usr /var/run /var/lib/kubelet /var/lib/etcd " +
		"/etc/ca-certificates /etc/containerd /etc/hosts /etc/resolv.conf /etc/ssl"
	// kubeadmFiles lie in /etc/kubernetes, and certificates in its pki folder, each with the extensions .crt and .key.
	kubeadmFiles = "admin.conf super-admin.conf bootstrap-kubelet.conf kubelet.conf controller-manager.conf scheduler.conf manifests pki/sa.key pki/sa.pub"
	certificates = "ca apiserver apiserver-etcd-client apiserver-kubelet-client front-proxy-ca front-proxy-client " +
		"etcd/ca etcd/server etcd/peer etcd/healthcheck-client"
)

// unitFlags are what the image's /etc/default/kubelet adds.
var unitFlags = []string{"runtime-cgroups=/system.slice/containerd.service"}

// isStock reports whether a node's image may be kind's own, or a copy of it.
func isStock(image source.Text) bool {
	name, _, _ := strings.Cut(path.Base(image.String()), ":")
	name, _, _ = strings.Cut(name, "@")
	return image.Len() == 0 || name == "node" && strings.Contains(image.String(), "kindest/")
}

// mountPoints returns where a node's extraMounts appear, and whether that is all of them.
func mountPoints(spec *yaml.Node) (points []string, all bool) {
	mounts := spec.Get("extraMounts")
	all = (spec == nil || !spec.Open) && (mounts == nil || mounts.Kind == yaml.Null || mounts.Kind == yaml.List && !mounts.Open)
	for _, mount := range mounts.Elements() {
		point := mount.Get("containerPath").Text()
		points, all = append(points, path.Clean(point.String())), all && point.Len() > 0 && point.Known()
	}
	return points, all
}

// diskOf returns the files of a node, or nil if they are not known.
func (c *cluster) diskOf(n *node, minor catalog.Minor) *model.Disk {
	points, all := mountPoints(n.spec)
	if !all || !c.isWhole {
		return nil
	}
	disk := &model.Disk{Paths: slices.Concat(points, strings.Fields(imagePaths)), Likely: !isStock(n.spec.Get("image").Text())}
	for name := range strings.FieldsSeq(kubeadmFiles) {
		disk.Paths = append(disk.Paths, "/etc/kubernetes/"+name)
	}
	for name := range strings.FieldsSeq(certificates) {
		disk.Paths = append(disk.Paths, "/etc/kubernetes/pki/"+name+".crt", "/etc/kubernetes/pki/"+name+".key")
	}
	if dir := c.configOf(c.nodes[0], minor).documents[kubeadm.ClusterKind].Get("certificatesDir").String(); dir != "" {
		disk.Paths = append(disk.Paths, dir)
	}
	return disk
}

// hasStockUnit reports whether nothing but kind and kubeadm gives a node's kubelet its flags and its configuration.
func (c *cluster) hasStockUnit(n *node) bool {
	points, all := mountPoints(n.spec)
	return all && c.isWhole && isStock(n.spec.Get("image").Text()) && !slices.ContainsFunc(points, func(point string) bool {
		return strings.Contains(point, "kubelet.service") || overlaps(point, "/etc/default/kubelet") || overlaps(point, "/etc/systemd/system/kubelet.service") ||
			point == "/var/lib/kubelet/config.yaml" || point == "/var/lib/kubelet/kubeadm-flags.env"
	})
}

// overlaps reports whether one path is the other, or lies below it.
func overlaps(a, b string) bool {
	return strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}

// absentPatchFolder remarks on a folder of kubeadm's patches that the node does not have.
func absentPatchFolder(n *node, document *yaml.Node, disk *model.Disk) []model.Remark {
	dir := document.Get("patches", "directory").Text()
	if disk == nil || disk.Likely || !dir.Known() || !path.IsAbs(dir.String()) ||
		slices.ContainsFunc(disk.Paths, func(p string) bool { return overlaps(p, path.Clean(dir.String())) }) {
		return nil
	}
	remark := refused("no-folder", dir.String(), n.Name, dir.Span())
	remark.By = "kubeadm"
	return []model.Remark{remark}
}
