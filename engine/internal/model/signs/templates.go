package template

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// header matches the start of a component's own document, or of one that embeds such documents.
	header = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(kubeadm|config|audit|apiserver|admission)\.k8s\.io/|(kind|cluster)\.x-k8s\.io/|kind\W+\w*(Config|Configuration)\W*$`)
	})
	// mentions matches a component's name in any spelling, or the prefix of their variables.
	mentions = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i:hyperkube|kubelet|kubeadm|kubeconfig|etcd|apiserver|kube.?(proxy|controller|scheduler))|KUBE_|clusters:`)
	})
	// program matches a component's name as a whole word, or as the end of a path.
	program = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|[\s/"'\[])(hyperkube|kubelet|etcd|kube-(proxy|apiserver|controller-manager|scheduler))($|[\s"':,\]])`)
	})
)

// MayConfigure reports whether any branch of a template could configure a
// component, judging by its source. Most templates that mention one only mount
// its folder or wait for its service, and are not worth exploring.
func MayConfigure(content string) bool {
	objects := strings.Contains(content, "apiVersion:")
	settings, mention := false, false
	for line := range strings.Lines(content) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case (strings.Contains(line, "k8s.io/") || strings.HasPrefix(strings.TrimLeft(line, `"' `), "kind")) && header().MatchString(line) && !strings.Contains(line, "Webhook"):
			return true
		case objects && startsProgram(line):
			return true
		case !objects:
			settings, mention = settings || passesSettings(line), mention || mentions().MatchString(line)
		}
	}
	return settings && mention
}

// Configures reports whether a file may configure a component, by its text or
// by the name that it is installed under. One that cannot be read may.
func Configures(tree Tree, name, installed string) bool {
	if !tree.Relevant(name) {
		return false
	}
	file, err := tree.Read(name)
	return err != nil || NamesComponent(installed) || MayConfigure(file.Content)
}

// startsProgram reports whether a line of a Kubernetes object could run a component.
func startsProgram(line string) bool {
	line = strings.TrimLeft(line, "- ")
	if key, value, isKey := strings.Cut(line, ": "); isKey && !strings.Contains(key, " ") {
		if line = value; key != "command" && key != "args" && key != "image" {
			return false
		}
	}
	return (strings.Contains(line, "kube") || strings.Contains(line, "etcd")) && program().MatchString(line)
}

// passesSettings reports whether a line could be part of a unit, an env file or a command line.
func passesSettings(line string) bool {
	name, _, assigns := strings.Cut(strings.TrimPrefix(line, "export "), "=")
	return assigns && name == strings.ToUpper(name) || line == "[Service]" || strings.Contains(line, "--") && line != "---" ||
		strings.Contains(line, " include ") || strings.Contains(line, "clusters:")
}

// NamesComponent reports whether the name of an installed file says that it
// configures a component, whatever its template looks like.
func NamesComponent(name string) bool {
	for _, prefix := range []string{
		"kubeadm", "kubelet", "kubeproxy", "kube-proxy", "kube-apiserver", "kube-controller", "kubescheduler", "kube-scheduler",
		"apiserver", "controller-manager", "scheduler.", "etcd.", "audit-policy", "encryption", "admission",
	} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
