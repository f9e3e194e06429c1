package stated

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/model"
)

// The names of files and folders are all that most trees have to show where one cluster ends and the next begins.

// nameWords returns the words of a file's or folder's name without its ending, and without the number that orders it.
func nameWords(name string) []string {
	if stem := strings.TrimSuffix(name, path.Ext(name)); stem != "" && isEnding(path.Ext(name)) {
		return nameWords(stem)
	}
	return wordsOf(strings.TrimLeft(name, "0123456789"))
}

func isEnding(extension string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".ini", ".toml", ".env", ".sh", ".tf", ".tfvars", ".auto", ".conf", ".cfg", ".j2", ".tpl", ".tmpl", ".d"}, extension)
}

// keepsToItself reports whether what a file or folder states is for nothing outside it: it holds tests, examples,
// documentation, CI, leftovers or other people's code, or it is about a cluster of another distribution that a cloud or a workstation runs.
func keepsToItself(name string, isFolder bool, of model.Distribution) bool {
	if isFolder && name[0] == '.' {
		return name != ".mise" && name != ".config" && name != ".taskfiles"
	}
	return slices.ContainsFunc(nameWords(name), func(word string) bool {
		switch word {
		case "test", "tests", "testing", "testdata", "e2e", "fixtures", "ci", "old", "legacy", "deprecated", "obsolete", "unused", "backup", "backups", "bak", "minikube":
			return true
		case "example", "examples", "samples", "molecule", "doc", "docs", "documentation", "spec", "tmp", "archive", "archived", "attic", "vendor", "third", "contrib":
			return isFolder
		}
		return isManaged(word) && word != string(of)
	})
}

// isManaged reports whether a word names a cloud's own clusters.
func isManaged(word string) bool {
	return slices.Contains([]string{"eks", "aks", "gke", "doks", "lke", "oke", "azurerm"}, word)
}

// isSample reports whether a file is one that people copy and edit, such as .env.example or inventory/sample/hosts.
func isSample(file string) bool {
	return slices.ContainsFunc(wordsOf(file), func(word string) bool { return word == "example" || word == "sample" || word == "dist" })
}

// holdsClusters reports whether each entry of a folder is for another cluster.
func holdsClusters(folder string) bool {
	return slices.Contains([]string{"clusters", "environments", "environment", "envs", "env", "sites", "stages", "regions", "inventories", "inventory", "overlays"}, path.Base(folder))
}

// holdsParts reports whether the entries of a folder are parts of one cluster, whatever their names.
func holdsParts(folder string) bool {
	return slices.Contains([]string{"roles", "nodes", "hosts", "machines", "modules", "group_vars", "host_vars", "etc"}, path.Base(folder))
}

// namesPart reports whether a name is that of a part of a cluster or of its set-up, as scripts and worker-2 are. Any other may be that of a cluster.
func namesPart(name string) bool {
	words := nameWords(name)
	for i, word := range words {
		// Nodes are numbered, but so are clusters.
		if bare := strings.TrimRight(word, "0123456789"); isNode(bare) || bare == "" && i > 0 && isNode(words[i-1]) {
			continue
		}
		if role := roleOf(word); role != ofKubernetes && role != ofVersion && role != ofPart && !isPart(word) && !isPart(strings.TrimSuffix(word, "s")) {
			return false
		}
	}
	return true
}

func isNode(word string) bool {
	return slices.Contains([]string{"node", "worker", "master", "server", "agent", "host", "cp", "plane", "controlplane", "controller"}, word)
}

func isPart(word string) bool {
	switch word {
	case "script", "template", "file", "config", "configuration", "conf", "manifest", "patch", "patches", "unit", "systemd", "addon", "asset", "resource", "util", "lib", "src",
		"ansible", "playbook", "role", "task", "var", "default", "group", "inventory", "inventories", "terraform", "tf", "module", "packer", "vagrant", "cloud", "cloudinit", "userdata", "butane", "ignition",
		"setup", "bootstrap", "provision", "provisioning", "deploy", "join", "infra", "infrastructure", "base", "shared", "all", "global", "version", "setting", "variable",
		"etc", "usr", "opt", "system", "machine", "proxy", "scheduler", "manager", "etcd", "audit", "policy", "policies", "k3s", "rke2", "k0s", "talos", "omni":
		return true
	}
	return isNode(word)
}

// stageIn returns the stage that a word names, in one spelling, or "".
func stageIn(word string) string {
	switch word {
	case "prod", "production", "prd":
		return "prod"
	case "staging", "stage", "stg":
		return "staging"
	case "dev", "development":
		return "dev"
	case "mgmt", "management":
		return "management"
	case "preprod", "qa", "uat", "lab", "sandbox", "demo", "workload":
		return word
	}
	return ""
}

// clustersOf returns what the entry of a folder says of the cluster that it is for, the most exact first.
func clustersOf(folder, name string) (clusters []string) {
	words := nameWords(name)
	for i, word := range words {
		if stage := stageIn(word); stage != "" {
			words[i], clusters = stage, append(clusters, stage)
		}
	}
	if holdsClusters(folder) && !namesPart(name) {
		return slices.Insert(clusters, 0, strings.Join(words, "-"))
	}
	return clusters
}
