// Package runtimes is the front end for the configuration of containerd and CRI-O.
//
// Their files are kept as they are read, and parsed once all are known, since one may import another. A tree seldom
// says which containerd its nodes have, and 1.x and 2.x make different things of one file. So the file is read as each of
// them would, and the rules see both results.
package runtimes

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/toml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const (
	containerdFolder = "/etc/containerd/"
	crioFolder       = "/etc/crio/"
)

// containerdWords are found in containerd's files, and in no other program's TOML.
var containerdWords = []string{"io.containerd.grpc.v1", "io.containerd.cri.v1", "[plugins.cri", "disabled_plugins", "SystemdCgroup"}

// FrontEnd comes first, as a line of TOML may look like one of an environment file.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words:     append([]string{"containerd/config.toml", "containerd config default", "[crio", "crio/crio.conf"}, containerdWords...),
		Paths:     []string{crioFolder[1:]},
		Folders:   []string{containerdFolder, crioFolder},
		Names:     []string{"/containerd/config.toml", "/containerd/conf.d/", "/crio/crio.conf"},
		Lines:     []string{"SystemdCgroup", "[crio.runtime]"},
		CodeWords: []string{"containerd"},
	},
	Takes:    func(file *model.File) bool { return isContainerd(file) || isCRIO(file) },
	ReadFile: keep,
	// What a line means depends on the table that it lands in, and on the file's version.
	ReadAdded: func(_ *frontend.Reader, file *model.File) bool { return isContainerd(file) || isCRIO(file) },
	Plan: func(site *frontend.Site) {
		planContainerd(site)
		planCRIO(site)
	},
}

// builtIn are parts of the paths at which distributions keep the files of their own containerd, which they complete.
var builtIn = []string{"rancher", "k3s", "rke2", "k0s", "microk8s", "/etc/cri/", "buildkit"}

func isContainerd(file *model.File) bool {
	switch {
	case path.Ext(file.Name) != ".toml" || file.Name == "hosts.toml":
		return false
	case strings.HasPrefix(file.Install, containerdFolder):
		return !strings.Contains(file.Path, "rancher/")
	}
	return mayBeRenamed(file) && signs.ContainsAny(file.Text.String(), containerdWords)
}

func isCRIO(file *model.File) bool {
	if strings.HasPrefix(file.Install, crioFolder+"crio.conf") {
		return true
	}
	return path.Ext(file.Name) == ".conf" && strings.Contains(file.Text.String(), "[crio") && mayBeRenamed(file)
}

// mayBeRenamed reports whether a file that lies elsewhere may end up as the machine's own runtime's.
func mayBeRenamed(file *model.File) bool {
	return file.Format != model.Script && !strings.HasPrefix(file.Machine, model.ConfigMapMachine("")) && !signs.ContainsAny(file.Path+file.Install, builtIn)
}

func keep(r *frontend.Reader, file *model.File) bool {
	file.Format = model.TOML
	r.MakeHoles(file)
	r.Keep(file)
	return true
}

// The kinds of remark.
const (
	refusedKind = "refusedRuntimeSettings"
	ignoredKind = "ignoredRuntimeSettings"
)

// reading collects what is noticed in the files of one runtime.
type reading struct {
	// program is its name in messages.
	program string
	files   []*model.File
	remarks []model.Remark
	// unchecked are the files that are past a limit.
	unchecked []source.Note
}

// parse returns a file's document, which is unknown if it does not parse or is a template with control flow.
func (r *reading) parse(file *model.File) *yaml.Node {
	r.files = append(r.files, file)
	return r.parseText(file.Text, file.Opaque || file.Caveat == model.Templated)
}

func (r *reading) parseText(text source.Text, opaque bool) *yaml.Node {
	text = new(placeholder.Replacer).Replace(text, placeholder.Data)
	if count, _ := placeholder.ControlFlow(text); opaque || count > 0 {
		return unknown()
	}
	document, err := toml.Parse(text)
	switch {
	case err == nil:
		return document
	case err.Limit:
		r.unchecked = append(r.unchecked, source.Note{Span: err.Span, Message: err.Message})
	case err.IsFault():
		r.remarks = append(r.remarks, model.Remark{Kind: refusedKind, By: r.program, Cause: "syntax", Span: err.Span, Name: "TOML", Value: err.Message})
	}
	return unknown()
}

// remark notes a key or a name.
func (r *reading) remark(kind, by, cause string, at source.Text, value, suggestion string) {
	r.remarks = append(r.remarks, model.Remark{Kind: kind, By: by, Cause: cause, Span: at.Span(), Name: at.String(), Value: value, Suggestion: suggestion})
}

// finish adds a launch to a site, with all that was read for it.
func (r *reading) finish(site *frontend.Site, launch *model.Launch) {
	launch.Files, launch.Remarks = r.files, r.remarks
	site.Launches = append(slices.Clip(site.Launches), launch)
	site.Unchecked = append(slices.Clip(site.Unchecked), r.unchecked...)
}

// startOf returns the place of a file's first character.
func startOf(file *model.File) source.Span { return file.Text.Slice(0, min(1, file.Text.Len())).Span() }
