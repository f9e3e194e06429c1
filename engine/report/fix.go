package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/kubevet/kubevet/engine"
)

// Fixed writes a line for each file that was fixed.
func Fixed(w io.Writer, fixes *engine.Fixes, o Options) error {
	p := newPrinter(w, o)
	for _, file := range fixes.Files {
		count := map[string]int{}
		for _, rule := range file.Rules {
			count[rule]++
		}
		var parts []string
		for _, rule := range slices.Sorted(maps.Keys(count)) {
			parts = append(parts, fmt.Sprint(count[rule], " ", rule))
		}
		p.line("%s %s: %s", p.paint(cyan, "fixed"), p.file(file.Path), strings.Join(parts, ", "))
	}
	return p.Flush()
}

// NotFixed writes a line for each finding that had to be left, with the reason.
// A Text report has these lines itself.
func NotFixed(w io.Writer, fixes *engine.Fixes, o Options) error {
	p := newPrinter(w, o)
	for _, f := range fixes.After.Findings {
		if f.NotFixed != "" {
			p.line("%s: %s %s", p.file(f.Location.Path), p.notFixed(f), p.paint(faint, "["+f.Rule+"]"))
		}
	}
	return p.Flush()
}

func (p printer) notFixed(f engine.Finding) string {
	return p.paint(cyan, "not fixed:") + " " + strings.TrimSuffix(f.NotFixed, ".") + "."
}

// fixable tells how many findings the fixing flags would mend.
func (p printer) fixable(findings []engine.Finding) {
	var safe, unsafe int
	for _, f := range findings {
		if f.Fix != nil && f.Fix.Safe {
			safe++
		} else if f.Fix != nil {
			unsafe++
		}
	}
	switch {
	case safe > 0 && unsafe > 0:
		p.line("--fix can mend %d of them, and %d more with --unsafe-fixes.", safe, unsafe)
	case safe > 0:
		p.line("--fix can mend %d of them.", safe)
	case unsafe > 0:
		p.line("--fix --unsafe-fixes can mend %d of them.", unsafe)
	}
}

// remedyWithPaths copies a remedy, with the paths to show.
func (o Options) remedyWithPaths(remedy *engine.Remedy) *engine.Remedy {
	if remedy == nil {
		return nil
	}
	edits := slices.Clone(remedy.Edits)
	for i := range edits {
		edits[i].Location.Path = o.path(edits[i].Location.Path)
	}
	return &engine.Remedy{Safe: remedy.Safe, Edits: edits}
}

func sarifFixes(remedy *engine.Remedy) []*sarif.Fix {
	if remedy == nil || len(remedy.Edits) == 0 {
		return nil
	}
	description := "Apply the safe fix."
	if !remedy.Safe {
		description = "Apply the fix, which could change behaviour."
	}
	fix := sarif.NewFix().WithDescription(sarifMessage(description))
	fix.Properties = sarif.NewPropertyBag().Add("safe", remedy.Safe)
	var change *sarif.ArtifactChange
	for i, edit := range remedy.Edits {
		place := sarifLocation(edit.Location).PhysicalLocation
		if i == 0 || edit.Location.Path != remedy.Edits[i-1].Location.Path {
			change = sarif.NewArtifactChange().WithArtifactLocation(place.ArtifactLocation)
			fix.AddArtifactChange(change)
		}
		change.AddReplacement(sarif.NewReplacement().WithDeletedRegion(place.Region).WithInsertedContent(sarif.NewArtifactContent().WithText(edit.Text)))
	}
	return []*sarif.Fix{fix}
}
