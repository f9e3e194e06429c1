package runtimes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/neighbour"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file joins crio.conf with its drop-ins. Source: pkg/config/config.go of CRI-O v1.20.0 to v1.33.0.

const (
	crio catalog.Component = "cri-o"

	crioMain    = "crio.conf"
	crioDropIns = crioFolder + "crio.conf.d"
	crioSocket  = "/var/run/crio/crio.sock"
)

func planCRIO(site *frontend.Site) {
	// A machine's files join, and so do those of one folder that are installed nowhere.
	var homes []string
	byHome := map[string][]*model.File{}
	for _, file := range site.Files {
		if file.Format != model.TOML || !isCRIO(file) {
			continue
		}
		home := cmp.Or(file.Machine, strings.TrimSuffix(path.Dir(file.Path), "/crio.conf.d"))
		if byHome[home] == nil {
			homes = append(homes, home)
		}
		byHome[home] = append(byHome[home], file)
	}
	for _, home := range homes {
		files := withInstalled(byHome[home], site)
		r := reading{program: "CRI-O"}
		merged := neighbour.Object()
		for _, file := range files[:min(len(files), maxImports)] {
			document := r.parse(file)
			r.checkCRIO(document, "")
			merged = overlay(merged, document)
		}
		if len(files) > maxImports {
			merged = unknown()
		}
		launch := neighbour.Launch(crio, byHome[home][0], startOf(byHome[home][0]), crioSettings(merged))
		launch.Extent, launch.Why = model.Likely, "its package may bring drop-ins"
		r.finish(site, launch)
	}
}

// withInstalled adds the drop-ins of the files' machine that were not recognised, and puts all in the order in which CRI-O reads them.
func withInstalled(files []*model.File, site *frontend.Site) []*model.File {
	if files[0].Install != "" {
		for _, entry := range site.Index.Under(files[0], crioDropIns) {
			if !entry.ByName && !slices.ContainsFunc(files, func(file *model.File) bool { return file.Install == entry.File.Install }) {
				files = append(files, entry.File)
			}
		}
	}
	rank := func(file *model.File) string {
		if file.Name == crioMain && !strings.HasSuffix(file.Folder(), ".d") {
			return ""
		}
		return file.Name
	}
	slices.SortStableFunc(files, func(a, b *model.File) int { return cmp.Compare(rank(a), rank(b)) })
	return files
}

func crioSettings(merged *yaml.Node) *yaml.Node {
	inRuntime := func(key string) yaml.Entry {
		return neighbour.Named(key, neighbour.Lookup(merged, "crio", "runtime", key))
	}
	runtimes := neighbour.Named("runtimes", neighbour.Or(inRuntime("runtimes"), neighbour.Object()))
	if runtimes.Value.Is(yaml.Map) {
		described := &yaml.Node{Kind: yaml.Map, Open: runtimes.Value.Open}
		for _, runtime := range runtimes.Value.Entries {
			monitor := neighbour.Named("monitor_cgroup", neighbour.Lookup(runtime.Value, "monitor_cgroup"))
			described.Entries = append(described.Entries, yaml.Entry{Key: runtime.Key, Value: neighbour.Object(monitor)})
		}
		runtimes.Value = described
	}
	return neighbour.Object(
		neighbour.Or(inRuntime("cgroup_manager"), neighbour.String("systemd")), neighbour.Or(inRuntime("conmon_cgroup"), neighbour.String("")),
		inRuntime("default_runtime"), runtimes,
		neighbour.Named("listen", neighbour.Or(neighbour.Lookup(merged, "crio", "api", "listen"), neighbour.String(crioSocket))),
	)
}

// checkCRIO remarks on the keys for cgroups that stand outside [crio.runtime]. The path is that of the table.
func (r *reading) checkCRIO(table *yaml.Node, at string) {
	for _, entry := range table.Members() {
		switch key := entry.Key.String(); {
		case entry.Value.Is(yaml.Map) && strings.Count(at, ".") < maxKeyDepth:
			r.checkCRIO(entry.Value, at+"."+key)
		case (key == "cgroup_manager" || key == "conmon_cgroup") && !strings.EqualFold(at, ".crio.runtime") && !table.Open:
			r.remark(ignoredKind, r.program, "misplaced", entry.Key, entry.Value.String(), "[crio.runtime]")
		}
	}
}
