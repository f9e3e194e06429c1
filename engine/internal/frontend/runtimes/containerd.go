package runtimes

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/frontend/neighbour"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file finds containerd's main files, with what they import and the release that they are for.

const containerd catalog.Component = "containerd"

// config is containerd's configuration.
type config struct {
	reading
	// documents are the main file's and then the imported ones, in the order in which containerd merges them.
	documents []*yaml.Node
	// release is the version of containerd that the files state, or empty.
	release string
	// printed says that the main file started as the output of containerd config default.
	printed bool
	// why completes "open because ...".
	why string
}

func planContainerd(site *frontend.Site) {
	var mains []*model.File
	// written has the files of the tree and the machines that have a main file which containerd did not print.
	written := map[string]bool{}
	for _, file := range site.Files {
		if isMain(file) {
			if mains = append(mains, file); step.PrintedAt(file.Text).IsZero() {
				written[file.Path], written[cmp.Or(file.Machine, file.Path)] = true, true
			}
		}
	}
	for _, file := range mains {
		c := config{reading: reading{program: string(containerd)}, release: statedRelease(startOf(file))}
		printedAt := step.PrintedAt(file.Text)
		c.printed = !printedAt.IsZero()
		if file.Opaque || c.printed && (written[file.Path] || written[file.Machine] || !c.followsEdits(file, printedAt)) {
			continue
		}
		c.load(file, site.Index)
		launch := neighbour.Launch(containerd, file, startOf(file), c.settings())
		if c.why != "" {
			launch.Extent, launch.Why = model.Likely, c.why
		}
		c.finish(site, launch)
	}
}

// isMain reports whether a file is the one that containerd is started with, by its path or else by its name.
func isMain(file *model.File) bool {
	if strings.HasPrefix(file.Install, containerdFolder) {
		return file.Install == containerdFolder+"config.toml" && isContainerd(file)
	}
	if file.Format != model.TOML || strings.HasSuffix(file.Folder(), ".d") {
		return false
	}
	// Any other word in the name makes it a part of a configuration.
	stem, isTOML := strings.CutSuffix(file.Name, ".toml")
	return isTOML && strings.Trim(strings.NewReplacer("containerd", "", "config", "").Replace(stem), "-_.") == ""
}

// followsEdits reports whether the printed default that kubevet knows, which is 1.x's, is the one that a file's steps
// are for, and whether these are all that is done to it.
func (c *config) followsEdits(file *model.File, printedAt source.Span) bool {
	// The tasks after the one that prints it are followed in the file that the renderer gives.
	if strings.Contains(file.Machine, model.TaskScript) {
		return false
	}
	script := printedAt.File
	if strings.HasPrefix(c.release, "2.") || signs.ContainsAny(script.Content, []string{"io.containerd.cri.v1", "containerd/conf.d", "pinned_images"}) {
		return false
	}
	for line := range skim.ContentLines(script.Content) {
		if strings.Contains(line, cgroupKey) && otherEditor().MatchString(line) {
			return false
		}
	}
	return true
}

// otherEditor matches the programs with which people edit the file, and whose work leaves no step.
var otherEditor = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(python3?|ruby|g?awk|crudini|dasel|toml(q|-cli)?|ed|ex|vim?|nano|patch) |\.(replace|sub)\(`)
})

// releaseStatement matches a package, an archive or a variable with containerd's version.
var releaseStatement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)containerd(?:\.io)?(?:[=_-]|_?ver(?:sion)?\s*[:=]\s*["']?|/releases/download/)v?([12]\.\d+(?:\.\d+)?)`)
})

// statedRelease returns the version of containerd that the file at a place states, unless it states none or several.
func statedRelease(at source.Span) (release string) {
	if at.IsZero() {
		return ""
	}
	for line := range skim.ContentLines(at.File.Content) {
		for _, match := range releaseStatement().FindAllStringSubmatch(line, -1) {
			if release != "" && release != match[1] {
				return ""
			}
			release = match[1]
		}
	}
	return release
}

// maxImports is how many files one configuration is read from.
const maxImports = 64

// load reads the main file and all that it imports.
func (c *config) load(main *model.File, index *locate.Index) {
	for queue := []*model.File{main}; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		switch {
		case file == nil || len(c.files) == maxImports:
			c.documents = append(c.documents, unknown())
		case !slices.Contains(c.files, file):
			document := c.parse(file)
			c.documents = append(c.documents, document)
			imports := document.Get("imports")
			if imports.Is(yaml.Unknown) || len(imports.Elements()) > maxImports {
				queue = append(queue, nil)
				continue
			}
			for _, item := range imports.Elements() {
				queue = append(queue, c.imported(file, item.Text(), index)...)
			}
		}
	}
}

// imported returns the files that an import names. One that is not in view is nil.
func (c *config) imported(by *model.File, name source.Text, index *locate.Index) (files []*model.File) {
	target := name.String()
	if target == "" || !name.Known() {
		return []*model.File{nil}
	}
	if !path.IsAbs(target) {
		target = path.Join(path.Dir(cmp.Or(by.Install, containerdFolder+by.Name)), target)
	}
	if !strings.Contains(target, "*") {
		return []*model.File{index.Find(by, target, func(file *model.File) bool { return path.Ext(file.Name) == ".toml" }).File}
	}
	for _, entry := range index.Under(by, path.Dir(target)) {
		if matches, _ := path.Match(path.Base(target), entry.Rel); matches {
			files = append(files, entry.File)
		}
	}
	if len(files) == 0 {
		c.why = "it imports " + target + ", which is not in the tree"
	}
	return files
}

// KindLaunch returns the containerd of kind's nodes, as a list of patches leaves it.
func KindLaunch(r *frontend.Reader, from *model.File, patches *yaml.Node) *model.Launch {
	c := config{reading: reading{program: string(containerd), files: []*model.File{from}}}
	merged := c.parseText(source.Plain(kindConfig), false)
	for _, item := range patches.Elements() {
		patch := c.parseText(r.Placeholders.Restore(item.Text()), !item.Is(yaml.String))
		// kind passes over a patch for another version.
		if version := patch.Get("version"); version == nil || version.String() == "2" {
			merged = overlay(merged, patch)
		}
	}
	if distribution.IsOpen(patches) {
		merged = unknown()
	}
	c.documents = []*yaml.Node{merged}
	launch := neighbour.Launch(containerd, from, patches.Span(), c.settings())
	launch.Provider, launch.Remarks, r.Set.Unchecked = model.Kind, c.remarks, append(r.Set.Unchecked, c.unchecked...)
	return launch
}

// kindConfig is what every node image of kind sets, of the keys that matter here. The cgroup driver depends on the image.
// Source: images/base/files/etc/containerd/config.toml of kind.
const kindConfig = `version = 2
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
options.SystemdCgroup = ${SystemdCgroup}
`

// overlay merges a later table, which may be nil, into an earlier one at every depth. What a hole may set or have set is unknown.
func overlay(earlier, later *yaml.Node) *yaml.Node {
	switch {
	case distribution.IsOpen(later):
		return later
	case distribution.IsOpen(earlier) && later != nil:
		return unknown()
	}
	return yaml.Merge(earlier, later)
}
