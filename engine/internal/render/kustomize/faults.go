package kustomize

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/glob"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// Fault is something wrong with a kustomization that bears on a component.
type Fault struct {
	source.Note
	Kind FaultKind
	// Files are those of the first build that has it, any of which may be what to change.
	Files []string
}

// FaultKind says what becomes of the build.
type FaultKind uint8

// The kinds.
const (
	// Refused is a build that surely fails.
	Refused FaultKind = iota
	// Suspect is one that may fail, or that passes over a patch.
	Suspect
	// Malformed is a text that does not parse.
	Malformed
	// TooLarge is a build that is past a limit.
	TooLarge
)

type fault struct {
	Fault
	// lacks is the path that is missing, if that is the fault.
	lacks string
}

// refuse notes why kustomize fails, if that bears on a component.
func (l *layer) refuse(at source.Span, bears bool, reason string, args ...any) {
	if bears && !at.IsZero() {
		message := "kustomize cannot build " + l.folderName() + ": " + fmt.Sprintf(reason, args...)
		l.trace.faults = append(l.trace.faults, fault{Fault: Fault{Note: source.Note{Span: at, Message: message}}})
	}
}

// folderName names the layer's folder in a message.
func (l *layer) folderName() string {
	if l.folder == "." {
		return l.file
	}
	return l.folder
}

// missing notes that a path leads to no file or kustomization, unless it was never meant to be in the tree.
func (l *layer) missing(item *yaml.Node, name string) {
	written := item.String()
	isRemote := signs.ContainsAny(written, []string{"://", "git@", "git::", "?"}) || strings.HasPrefix(written, "github.com")
	if !l.reaches[l.folder] || item.Span().IsZero() || written == "" || isRemote || path.IsAbs(written) || strings.HasPrefix(name+"/", "../") || isTemplate(item.Text()) {
		return
	}
	if len(template.Below(l.tree, name)) > 0 {
		name = path.Join(name, "kustomization.yaml")
	}
	if !l.tree.Omits(name) && !l.isIgnored(name) {
		l.refuse(item.Span(), true, "there is no %s", name)
		l.trace.faults[len(l.trace.faults)-1].lacks = name
	}
}

// isIgnored reports whether a .gitignore names a file, so that it may exist wherever kustomize runs.
func (g *graph) isIgnored(name string) bool {
	for folder := name; folder != "."; {
		folder = path.Dir(folder)
		file, err := g.tree.Read(path.Join(folder, ".gitignore"))
		if err != nil {
			continue
		}
		for line := range strings.Lines(file.Content) {
			patterns, err := glob.CompileAll([]string{strings.TrimSpace(line)})
			if relative := strings.TrimPrefix(name, folder+"/"); err == nil && (patterns.Covers(relative) || patterns.Matches(relative, true)) {
				return true
			}
		}
	}
	return false
}

// maxSearched is how many missing files the tree is searched for.
const maxSearched = 100

// settle decides which of the missing files something may write before kustomize runs.
func (g *graph) settle(faults []fault) []Fault {
	var sought []string
	for _, f := range faults {
		if base := path.Base(f.lacks); f.lacks != "" && len(sought) < maxSearched && !slices.Contains(sought, base) {
			sought = append(sought, base)
		}
	}
	unmentioned := g.unmentioned(sought)
	settled := make([]Fault, len(faults))
	for i, f := range faults {
		if settled[i] = f.Fault; f.lacks == "" {
			continue
		}
		base, siblings := path.Base(f.lacks), g.namesIn(path.Dir(f.lacks))
		isMadeFrom := func(sibling string) bool {
			stem := strings.TrimSuffix(base, path.Ext(base))
			return strings.HasPrefix(sibling, stem+".") && strings.Count(sibling[len(stem):], ".") > 1
		}
		if len(siblings) == 0 || slices.ContainsFunc(siblings, isMadeFrom) || !slices.Contains(unmentioned, base) {
			settled[i].Kind, settled[i].Message = Suspect, f.Message+", unless something writes it first"
		} else if meant, tied := suggest.Within(2, base, siblings); meant != "" && !tied {
			settled[i].Message += ". Did you mean " + meant + "?"
		}
	}
	return settled
}

// namesIn lists the names of the files and folders in a folder.
func (g *graph) namesIn(folder string) (names []string) {
	for _, name := range template.Below(g.tree, folder) {
		first, _, _ := strings.Cut(strings.TrimPrefix(name, folder+"/"), "/")
		names = append(names, first)
	}
	return slices.Compact(names)
}

// unmentioned returns those of some names that no file has, other than a kustomization.
func (g *graph) unmentioned(names []string) []string {
	for _, file := range g.tree.Paths() {
		if len(names) > 0 && !IsKustomization(file) {
			// A file that cannot be read mentions nothing.
			_, _ = g.tree.Sniff(file, func(_ string, block []byte) bool {
				names = slices.DeleteFunc(names, func(name string) bool { return bytes.Contains(block, []byte(name)) })
				return len(names) == 0
			})
		}
	}
	return names
}
