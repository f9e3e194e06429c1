package extract

import (
	"path"
	"strings"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Relevant reports cheaply whether a file may be about a component, judging by
// its path and a block of its bytes. It errs towards yes.
func Relevant(name string, head []byte) bool {
	if IsSourceOrProse(name) {
		return false
	}
	start := string(head)
	if strings.Contains(start, nul) && !source.IsSealed(start) {
		// Only a text file with stray NULs, or in a wide encoding, is worth a finding.
		if start = strings.ReplaceAll(start, nul, ""); !isNamedAsConfiguration(PlaceOf(name)) || strings.ContainsFunc(start, isBinary) {
			return false
		}
	}
	return mentionsComponent(name) || strings.Contains(name, "etc/kubernetes/") || isSharedDropIn(name) || mentionsComponent(start)
}

// isSharedDropIn reports whether systemd applies a file to every service, or to each whose name starts with kube-.
func isSharedDropIn(name string) bool {
	folder := path.Base(path.Dir(name))
	return folder == "service.d" || folder == "kube-.service.d"
}

func isBinary(r rune) bool { return r < ' ' && !unicode.IsSpace(r) }

// IsSourceOrProse reports whether a path alone shows that a file is not [Relevant].
func IsSourceOrProse(name string) bool {
	// The kubelet runs a backup that is left among its static pods.
	backupsRun := strings.HasSuffix(path.Dir(name), "etc/kubernetes/manifests")
	name = path.Base(name)
	switch strings.ToLower(path.Ext(name)) {
	case ".orig", ".bak":
		return !backupsRun
	case ".go", ".py", ".rb", ".rs", ".c", ".h", ".cc", ".cpp", ".cs", ".java", ".kt", ".scala", ".groovy", ".php", ".pl", ".lua",
		".js", ".jsx", ".mjs", ".ts", ".tsx", ".vue", ".css", ".proto", ".sql", ".ps1", ".psm1", ".bat", ".bats",
		".tf", ".tfvars", ".tfstate", ".hcl", ".nix", ".cue", ".jsonnet", ".libsonnet", ".rego", ".bzl", ".bazel", ".mk", ".toml", ".spec",
		".md", ".mdx", ".markdown", ".rst", ".adoc", ".org", ".tex", ".html", ".htm", ".xml", ".svg", ".csv", ".tsv", ".ipynb", ".po",
		".pem", ".crt", ".csr", ".key", ".pub",
		".log", ".lock", ".sum", ".mod", ".diff", ".txtar", ".sarif", ".snap", ".rej":
		return true
	}
	stem, _, _ := strings.Cut(name, ".")
	switch stem {
	case "Makefile", "Dockerfile", "dockerfile", "Containerfile", "Vagrantfile", "Jenkinsfile", "Tiltfile", "BUILD", "README", "CHANGELOG", "OWNERS":
		return true
	}
	return strings.HasSuffix(name, "~") && !backupsRun
}

// mentionsComponent looks for a component's name, or the API group or the kind of its
// configuration. It searches for a few rare fragments, each in one fast pass.
func mentionsComponent(s string) bool {
	return follows(s, "kube", "let", "adm", "proxy", "-proxy", "_proxy", "-apiserver", "_apiserver", "-controller", "_controller",
		"-scheduler", "_scheduler", "scheduler") ||
		follows(s, "Kube", "let", "adm", "Proxy", "Scheduler") ||
		follows(s, "KUBE", "LET", "ADM", "_") ||
		precedes(s, "k8", "config.", "audit.", "apiserver.", "admission.", "kind.x-", "kind.sigs.", "kind.") ||
		precedes(s, "Config", "Encryption", "Admission", "Authentication", "Authorization", "EgressSelector", "PodSecurity", "Init", "Join", "Cluster") ||
		follows(s, "level: ", "Metadata", "Request") || strings.Contains(s, "- role: control-plane") || strings.Contains(s, "hyperkube") ||
		strings.Contains(s, "etcd") || strings.Contains(s, "ETCD_")
}

func follows(s, word string, endings ...string) bool {
	for {
		_, after, ok := strings.Cut(s, word)
		if !ok {
			return false
		}
		for _, ending := range endings {
			if strings.HasPrefix(after, ending) {
				return true
			}
		}
		s = after
	}
}

func precedes(s, word string, beginnings ...string) bool {
	for {
		before, after, ok := strings.Cut(s, word)
		if !ok {
			return false
		}
		for _, beginning := range beginnings {
			if strings.HasSuffix(before, beginning) {
				return true
			}
		}
		s = after
	}
}

// PlaceOf says where a file of the tree is installed, if its path ends in a
// place where components keep their files.
func PlaceOf(name string) model.Place {
	place := model.Place{Path: name, Name: installedName(path.Base(name))}
	rooted := "/" + path.Dir(name) + "/"
	at := -1
	for _, folder := range [...]string{
		"/usr/local/lib/systemd/system/", "/usr/lib/systemd/system/", "/lib/systemd/system/", "/etc/systemd/system/", "/run/systemd/system/",
		"/etc/default/", "/etc/sysconfig/", "/etc/kubernetes/", "/etc/etcd/",
		"/var/lib/kubelet/", "/var/lib/kube-proxy/", "/var/lib/kubernetes/",
	} {
		if at = strings.LastIndex(rooted, folder); at >= 0 {
			break
		}
	}
	if at >= 0 {
		place.Machine, place.Install = path.Clean("./"+rooted[:at]), rooted[at:]+place.Name
	}
	return place
}

// installedName drops the suffix that marks a file with placeholders.
func installedName(name string) string {
	switch extension := path.Ext(name); extension {
	case ".tpl", ".tmpl", ".tftpl", ".template", ".in", ".envsubst", ".gotmpl", ".j2", ".jinja", ".erb", ".epp":
		if extension != name {
			return strings.TrimSuffix(name, extension)
		}
	}
	return name
}
