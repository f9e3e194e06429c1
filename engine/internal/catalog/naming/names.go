// Package naming tells which component a name stands for: exactly for a program or an image, and
// by a guess for a part of some other name. The names are those of the catalog's descriptors.
package naming

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// Program returns the component that a program's path names, if any. The name
// may carry a version, or be a hole with a name such as KUBELET_BIN.
func Program(program string) catalog.Component {
	if strings.HasPrefix(program, "-") || strings.Contains(program, "=") || strings.HasSuffix(program, "/") {
		return ""
	}
	name := ProgramName(program)
	if name == "" {
		return holeFor(program, "bin", "binary", "path", "cmd", "command", "exe", "executable")
	}
	name = withoutVersion(name)
	inFolder := path.Base(path.Dir(program)) + "/" + name
	return catalog.Find(func(d *catalog.Descriptor) bool {
		return slices.Contains(d.Programs, name) || slices.Contains(d.Programs, inFolder)
	})
}

// withoutVersion takes the version off a name such as kubelet-v1.30.3.
func withoutVersion(name string) string {
	if at := strings.LastIndexAny(name, "-_"); at >= 0 && VersionIn(source.Plain(name)).String() == name[at+1:] {
		return name[:at]
	}
	return name
}

// holeFor returns the component that a placeholder such as ${KUBE_PROXY_BIN} is named after. The
// name must end in at least one of the suffixes.
func holeFor(hole string, suffixes ...string) catalog.Component {
	if !source.StartsWithHole(hole) {
		return ""
	}
	words := strings.FieldsFunc(strings.ToLower(source.Display(hole)), func(r rune) bool { return strings.ContainsRune("${}_.", r) })
	end := len(words)
	for end > 0 && slices.Contains(suffixes, words[end-1]) {
		end--
	}
	if end == len(words) {
		return ""
	}
	name := catalog.Component(strings.Join(words[:end], "-"))
	return catalog.Find(func(d *catalog.Descriptor) bool { return d.Name == name && len(d.Programs) > 0 })
}

// Image returns the component that an image is named after, the Kubernetes
// version in its tag, and whether it is Kubernetes' own build. A hyperkube
// image has a version and no component.
func Image(image source.Text) (c catalog.Component, version source.Text, stock bool) {
	registry, name, tag := SplitImage(image)
	if c = catalog.Find(func(d *catalog.Descriptor) bool { return slices.Contains(d.Images, name) }); c == "" {
		c = holeFor(name, "image", "img")
	}
	if c == "" && name != "hyperkube" {
		return "", source.Text{}, false
	}
	if c == "" || c.HasKubernetesVersion() {
		version = VersionIn(tag)
	}
	switch path.Base(registry) {
	case "registry.k8s.io", "k8s.gcr.io", "google_containers", "google-containers":
		stock = true
	}
	return c, version, stock
}

// SplitImage leaves the architecture out of the name, and the digest out of the tag.
func SplitImage(image source.Text) (registry, name string, tag source.Text) {
	image, _, _ = image.Cut("@")
	slash := strings.LastIndexByte(image.String(), '/') + 1
	base, tag, _ := image.From(slash).Cut(":")
	name = base.String()
	if at := strings.LastIndexByte(name, '-'); at >= 0 {
		switch name[at+1:] {
		case "amd64", "arm64", "arm", "ppc64le", "s390x":
			name = name[:at]
		}
	}
	return image.String()[:slash], name, tag
}

// VersionIn finds a Kubernetes version such as v1.30.3. The minor must have two
// digits, since a custom build's own v1.0.0 says nothing of Kubernetes.
func VersionIn(text source.Text) source.Text {
	for version := range catalog.Kubernetes.VersionsIn(text.String()) {
		if minor := version.Release.Minor; 10 <= minor && minor < 100 && version.Numbers <= 3 {
			return text.Slice(version.Start, version.End)
		}
	}
	return source.Text{}
}

// EtcdVersionIn finds the version in the path of etcd's program, such as /opt/etcd-v3.5.21/etcd.
func EtcdVersionIn(c catalog.Component, program source.Text) source.Text {
	for version := range catalog.EtcdProduct.VersionsIn(program.String()) {
		if c == catalog.Etcd && strings.HasSuffix(strings.TrimRight(program.String()[:version.Start], "-_/"), string(c)) {
			return program.Slice(version.Start, version.End)
		}
	}
	return source.Text{}
}

// ProgramName is the last element of a path, less a hole that stands for its folder.
func ProgramName(program string) string {
	name := path.Base(program)
	if source.StartsWithHole(name) {
		if parts := source.Literals(name); len(parts) == 2 {
			return parts[1]
		}
	}
	return name
}
