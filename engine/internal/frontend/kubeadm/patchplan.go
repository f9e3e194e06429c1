package kubeadm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file finds the folders of patches, and gives each a plan for what no configuration in the tree applies.

var patchFlags = []string{"--patches", "--experimental-patches"}

// folderUse is a folder of patches, with what names it.
type folderUse struct {
	folder   patchFolder
	version  source.Text
	provider model.Provider
}

// planPatches is given the folders that commands name apart from any document.
func planPatches(site *frontend.Site, ofCommands []folderUse) {
	var uses []folderUse
	var plans []*model.Plan
	applied := map[*model.File]bool{}
	for _, plan := range site.Plans {
		if dirs := PatchDirs(plan.Documents); len(dirs) > 0 {
			provider := noteApplied(applied, plan, site.Index)
			for _, dir := range dirs {
				uses = append(uses, folderUse{folderAt(site.Index, plan.From, dir), plan.Node.StatedVersion(), provider})
			}
		}
	}
	uses = append(uses, ofCommands...)
	seen := map[string]bool{}
	for _, use := range slices.Concat(uses, unnamedFolders(site.Files, uses)) {
		if len(use.folder) == 0 || seen[use.folder.key()+use.version.String()] {
			continue
		}
		seen[use.folder.key()+use.version.String()] = true
		if plan := use.plan(applied); plan != nil {
			plans = append(plans, plan)
		}
	}
	for _, plan := range plans {
		noteApplied(applied, plan, site.Index)
	}
	if len(applied) > 0 || len(plans) > 0 {
		site.Plans = slices.Concat(site.Plans, plans)
		site.Launches = slices.DeleteFunc(slices.Clone(site.Launches), func(launch *model.Launch) bool { return applied[launch.From] })
	}
}

// noteApplied adds the patches that a plan accounts for to a set, and returns the plan's provider.
func noteApplied(applied map[*model.File]bool, plan *model.Plan, folders model.Folders) model.Provider {
	launches := plan.Launches(catalog.Newest(), folders)
	for _, launch := range launches {
		for _, file := range launch.Patches {
			applied[file] = true
		}
	}
	return launches[0].Provider
}

// PatchDirs returns the folders of patches that kubeadm's documents name.
func PatchDirs(documents []model.Document) (dirs []string) {
	for _, document := range documents {
		var owners []*yaml.Node
		switch document.Kind {
		case InitKind, JoinKind:
			owners = []*yaml.Node{document.Node}
		case upgradeKind:
			owners = []*yaml.Node{document.Node.Get("apply"), document.Node.Get("node")}
		}
		for _, owner := range owners {
			if dir := owner.Get("patches", "directory").String(); dir != "" {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// unnamedFolders groups the patches that nothing names, and returns the groups that can only be kubeadm's.
func unnamedFolders(files []*model.File, named []folderUse) (uses []folderUse) {
	inUse := map[*model.File]bool{}
	for _, use := range named {
		for _, file := range use.folder {
			inUse[file] = true
		}
	}
	type place struct{ machine, folder string }
	var places []place
	folders := map[place]patchFolder{}
	for _, file := range files {
		if !file.Patch || inUse[file] {
			continue
		}
		at := place{file.Machine, file.Folder()}
		if file.Embedded && file.Install == "" {
			at.machine = file.Path
		}
		if folders[at] == nil {
			places = append(places, at)
		}
		folders[at] = append(folders[at], file)
	}
	isKubeadms := func(file *model.File) bool {
		name := parsePatchName(file.Name)
		return name.typed || name.target.kind != podKind || strings.HasPrefix(file.Install, "/etc/kube")
	}
	for _, at := range places {
		if folder := folders[at]; slices.ContainsFunc(folder, isKubeadms) {
			slices.SortStableFunc(folder, func(a, b *model.File) int { return cmp.Compare(a.Name, b.Name) })
			uses = append(uses, folderUse{folder: folder})
		}
	}
	return uses
}

// plan judges the names in a folder, and the components whose patches no other plan applies, as parts of a cluster that is not known.
func (u folderUse) plan(applied map[*model.File]bool) *model.Plan {
	_, misnamed := u.folder.nameRemarks(catalog.Oldest())
	left := slices.DeleteFunc(slices.Clone(u.folder), func(file *model.File) bool { return applied[file] || !parsePatchName(file.Name).isRead() })
	files := slices.Concat(left, misnamed)
	if len(files) == 0 {
		return nil
	}
	from := files[0]
	config := &Config{
		Node: &model.Node{Name: path.Dir(from.Path), Version: u.version}, From: from, Provider: u.provider,
		Documents: []model.Document{{Kind: ClusterKind, Node: &yaml.Node{Kind: yaml.Map, Open: true}, Partial: true}},
	}
	return &model.Plan{Node: config.Node, From: from, Launches: func(minor catalog.Minor, folders model.Folders) []*model.Launch {
		r := run{Config: config, minor: minor, folders: folders}
		return r.folderLaunches(u.folder, left)
	}}
}

// folderLaunches gives kubeadm its remarks on a folder, and starts the targets of some of the folder's patches.
func (r run) folderLaunches(folder, patches patchFolder) []*model.Launch {
	tool := r.launch(catalog.Kubeadm)
	remarks, misnamed := folder.nameRemarks(r.minor)
	tool.Remarks = remarks
	for _, file := range misnamed {
		if parsePatchName(file.Name).isRead() {
			tool.Files = append(tool.Files, file)
		} else {
			tool.Patches = append(tool.Patches, file)
		}
	}
	launches := []*model.Launch{tool}
	for _, t := range targets {
		own := patches.of(t.component)
		if len(own) == 0 {
			continue
		}
		// Each target's paths are resolved from its own first patch, and only its own patches decide how sure it is.
		config := *r.Config
		config.From = own[0]
		r := run{Config: &config, minor: r.minor, folders: r.folders, patches: own}
		switch t.kind {
		case podKind:
			launches = append(launches, r.staticPod(t.component))
		case KubeletKind:
			launches = append(launches, r.loneKubelet())
		default:
			// An add-on is no node's. What its patches set is judged as a fragment.
			if p := (patching{}); r.minor >= t.since {
				p.apply(own)
				tool.Remarks, tool.Files = append(tool.Remarks, p.remarks...), append(tool.Files, own...)
			}
		}
	}
	return launches
}
