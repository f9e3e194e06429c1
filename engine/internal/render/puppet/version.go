package puppet

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
)

// setting is a parameter or variable of a definition.
type setting struct {
	*definition
	variable string
}

// versionSettings returns those whose names say that they hold the version. A module's main class has the shortest name, and comes first.
func (m *module) versionSettings() (settings []setting) {
	for _, d := range slices.SortedStableFunc(slices.Values(m.code().all), func(a, b *definition) int { return len(a.name) - len(b.name) }) {
		names := slices.Sorted(maps.Keys(d.assigners))
		for _, p := range d.parameters {
			names = append(names, p.name.String())
		}
		for _, name := range names {
			if d.kind != functionKind && namesVersion(d.qualify(name), eval.Value{}) {
				settings = append(settings, setting{d, name})
			}
		}
	}
	return settings
}

// version returns the first version that some hosts have for the settings. One that data gives goes before a default.
func (m *module) version(settings []setting, v *view) (version source.Text) {
	for _, s := range settings {
		if v.classes.gets(s.definition) == eval.No && version.Len() > 0 {
			continue
		}
		var stated source.Text
		eval.Evaluate(eval.Watching(language, &stated), func(r *eval.Run) { r.Lookup(m.compile(r, nil, v).instance(s.definition).scope, s.variable, s.at) })
		if stated.Len() > 0 && !m.isDefault(stated) {
			return stated
		}
		if version.Len() == 0 {
			version = stated
		}
	}
	return version
}

// isDefault reports whether a text is written in the module's own manifests.
func (m *module) isDefault(text source.Text) bool {
	at := text.Span()
	return !at.IsZero() && slices.Contains(m.manifests, at.File.Path)
}

// namesVersion reports whether a setting is the version of Kubernetes, such as
// k8s::version, k8s::node::kubelet::version or profile::cluster::kube_version.
func namesVersion(name string, v eval.Value) bool {
	at := strings.LastIndex(name, "::")
	if at < 0 || name[at+2:] != "version" {
		return eval.NamesVersion(name[strings.LastIndex(name, ":")+1:], v)
	}
	for _, word := range slices.Backward(strings.Split(name[:at], "::")) {
		switch strings.TrimPrefix(word, "kube_") {
		case "params", "common", "install", "config", "package", "node", "worker", "master", "server", "control_plane",
			"apiserver", "proxy", "scheduler", "controller", "controller_manager":
		default:
			return eval.NamesVersion(word+"_version", v)
		}
	}
	return false
}

// versionKey is a key of Hiera's data that states a version of Kubernetes.
type versionKey struct {
	file    *dataFile
	key     string
	version source.Text
}

// findVersions returns those of a hierarchy, strongest first.
func (s *site) findVersions(h *hierarchy) (found []versionKey) {
	for _, file := range h.mentions.of("version") {
		if !spellsVersionKey(s.readable(file.path)[0].Content) {
			continue
		}
		root, _ := h.data(s.tree, file)
		for _, entry := range root.Members() {
			if text := entry.Value.Text(); eval.StatesVersion(text) && namesVersion(entry.Key.String(), eval.NewString(text)) {
				found = append(found, versionKey{file, entry.Key.String(), text})
			}
		}
	}
	return found
}

// spellsVersionKey saves parsing the many files that only hold the versions of other things.
func spellsVersionKey(content string) bool {
	for from := 0; ; {
		at := strings.Index(content[from:], "version")
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len("version")
		for start > from && (content[start-1] == ':' || scriptlet.WordLength(content[start-1:start]) > 0) {
			start--
		}
		if from = end; namesVersion(content[start:end], eval.Value{}) {
			return true
		}
	}
}

// storedVersion returns the version that Hiera has for some hosts under keys that their classes need not read.
// Without one, it takes that of the files that may apply. It is empty if they disagree.
func (v *view) storedVersion() source.Text {
	var sure, possible []source.Text
	seen := map[string]bool{}
	for _, h := range v.hierarchies {
		if !v.module.sees(h, v.module) {
			continue
		}
		for _, stored := range h.versions() {
			switch truth := v.hosts.Within(stored.file.hosts); {
			case truth == eval.Yes && !seen[stored.key]:
				seen[stored.key], sure = true, append(sure, stored.version)
			case truth == eval.Maybe && v.grouped[stored.file]:
				possible = append(possible, stored.version)
			}
		}
	}
	if len(sure) == 0 {
		sure = possible
	}
	if len(sure) == 0 || slices.ContainsFunc(sure, func(other source.Text) bool {
		return catalog.MinorIn(other.String()) != catalog.MinorIn(sure[0].String())
	}) {
		return source.Text{}
	}
	return sure[0]
}
