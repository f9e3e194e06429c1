package stated

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/rules/suggest"
)

// role is what a word of a name says of the value.
type role uint8

const (
	// foreign is any other word, which may name another product.
	foreign role = iota
	// ofKubernetes names Kubernetes, or a program that has its version.
	ofKubernetes
	// ofVersion says that the value is a version.
	ofVersion
	// ofForm says how the version is spelt, or which of several it is. It may follow the word for the version.
	ofForm
	// ofPart names a part of a cluster, or what the version is wanted for.
	ofPart
	// ofOther makes it a bound, an earlier version, or that of a tool which is named after Kubernetes.
	ofOther
)

func roleOf(word string) role {
	switch word {
	case "kube", "k8s", "kubernetes", "kubeadm", "kubelet", "hyperkube":
		return ofKubernetes
	case "version", "ver", "vers", "release", "semver", "latest":
		return ofVersion
	case "major", "minor", "patch", "full", "short", "long", "number", "string", "default", "target", "desired", "stable",
		"package", "packages", "pkg", "apt", "yum", "dnf", "deb", "rpm", "debian", "ubuntu", "centos", "rhel", "redhat", "repo", "repository", "tag":
		return ofForm
	case "cluster", "node", "nodes", "worker", "master", "server", "control", "plane", "controlplane", "controller", "ctl", "apiserver",
		"install", "init", "bin", "binary", "binaries", "core", "common", "components":
		return ofPart
	case "client", "kubectl", "python", "pip", "provider", "providers", "collection", "module", "chart", "helm", "plugin", "sdk", "mini", "minikube", "virtual",
		"test", "tests", "envtest", "e2e", "ci", "lint", "schema", "kubeconform", "kubeval", "docs", "autoscaler", "matrix":
		return ofOther
	}
	if isBound(word) || isIdle(word) {
		return ofOther
	}
	return foreign
}

// isBound reports whether a word makes a version a limit.
func isBound(word string) bool {
	return slices.Contains([]string{"min", "minimum", "minimal", "max", "maximum", "is", "gte", "lte", "lt", "gt"}, word)
}

// isIdle reports whether a word makes a version one that need not run now.
func isIdle(word string) bool {
	return slices.Contains([]string{"old", "oldest", "previous", "prev", "from", "next", "fallback", "supported", "required", "installed"}, word)
}

// Names reports whether the name of a variable or key says that its value is the version of Kubernetes: kube_version,
// kubernetesVersion, pillar.kubernetes.version, mycluster_k8s_minor_version or KUBE_LATEST, but neither
// kube_vip_version nor min_kube_version. The value may still be no version, as that of pin_kube_version is not.
func Names(name string) bool {
	if !containsFold(name, "kube") && !containsFold(name, "k8s") {
		return false
	}
	words := wordsOf(name)
	if slices.ContainsFunc(words, func(word string) bool { return roleOf(word) == ofOther }) {
		return false
	}
	isVersion := false
	for _, word := range slices.Backward(words) {
		switch role := roleOf(word); {
		case role == ofKubernetes:
			return isVersion
		case role == ofVersion, word == "minor":
			isVersion = true
		case role == foreign, role == ofPart && !isVersion:
			return false
		}
	}
	return false
}

// NamesPlainly reports whether a name says that and no more, so that any value of it stands for the version:
// kube_version and k8s_worker_release, but not pin_kube_version or kube_minor_version.
func NamesPlainly(name string) bool {
	if !Names(name) {
		return false
	}
	words := wordsOf(name)
	if len(words) == 3 && roleOf(words[1]) == ofPart {
		words = slices.Delete(words, 1, 2)
	}
	return len(words) == 2 && roleOf(words[0]) == ofKubernetes && roleOf(words[1]) == ofVersion && words[1] != "latest"
}

// MayName reports whether a text ends in a name of Kubernetes, followed only by words that do not turn it into another product:
// kube_version_prod, k8s::node::version and kube-scheduler, but not kube_vip_version or kubernetes.cni.version.
// It is for callers to whom a false match costs less than a missed one.
func MayName(text string) bool {
	words := wordsOf(text)
	// Up to two words may follow "version", unless they make it a limit, as in kube_version_min.
	for i := max(0, len(words)-3); i < len(words); i++ {
		if strings.HasPrefix(words[i], "version") && !slices.ContainsFunc(words[i:], isBound) && endsInKubernetes(words[:i]) {
			return true
		}
	}
	return endsInKubernetes(words)
}

func endsInKubernetes(words []string) bool {
	for _, word := range slices.Backward(words) {
		switch role := roleOf(word); {
		case role == ofKubernetes, word == "kindest":
			return true
		case (role == foreign || role == ofOther) && !isFiller(word):
			return false
		}
	}
	return false
}

// isFiller reports whether a word may stand between Kubernetes and its version in an address, a command or a declaration.
func isFiller(word string) bool {
	switch word {
	case "versions", "current", "value", "source", "image", "new", "amd64", "arm64", "io", "pool", "manager", "scheduler", "proxy",
		"upgrade", "apply", "params", "config", "lookup", "optional", "1":
		return true
	}
	return false
}

// wordsOf splits a name, and also a word such as "kubeversion".
func wordsOf(name string) (words []string) {
	for _, word := range suggest.Words(name) {
		if start, glued := strings.CutSuffix(word, "version"); glued && roleOf(start) == ofKubernetes {
			words, word = append(words, start), "version"
		}
		words = append(words, word)
	}
	return words
}

// containsFold looks for a word in lower case, in any case.
func containsFold(text, word string) bool {
	for i := 0; i+len(word) <= len(text); i++ {
		if text[i]|0x20 == word[0] && strings.EqualFold(text[i:i+len(word)], word) {
			return true
		}
	}
	return false
}
