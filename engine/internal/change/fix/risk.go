package fix

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/change/mention"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/present/wording"
)

// Safe reports whether the rule calls its fix safe, and nothing in the tree speaks against that.
func (c *Change) Safe() bool { return c.Finding.Fix.Safe && c.Risk() == nil }

// Risk says why the change could alter what some cluster, node or other program does, or is nil. The rule that offers a
// fix cannot know that, since it sees one component on one minor.
func (c *Change) Risk() error { return c.risk() }

// assess returns the first risk. The version risk is checked last, since it is the only one that goes away with an
// upgrade.
func (p *planner) assess() error {
	if !p.change.Finding.Certain() {
		return errors.New(wording.Uncertainty(p.change.Finding))
	}
	noted := func() error { return p.risk }
	for _, risk := range []func() error{p.spreadRisk, noted, p.sharingRisk, p.aliasRisk, p.variableRisk, p.templateRisk, p.patchRisk, p.overlayRisk, p.rewriteRisk, p.versionRisk} {
		if err := risk(); err != nil {
			return err
		}
	}
	return nil
}

// mayHarm notes a risk that shows while the change is worked out.
func (p *planner) mayHarm(reason error) {
	if p.risk == nil {
		p.risk = reason
	}
}

// edits reports whether the change touches what a text is made from.
func (p *planner) edits(text source.Text) bool {
	return slices.ContainsFunc(p.change.Splices, func(splice edit.Splice) bool { return text.Uses(splice.Span) })
}

// places returns the span of each splice, without its leading white space.
func (p *planner) places() []source.Span {
	places := make([]source.Span, len(p.change.Splices))
	for i, splice := range p.change.Splices {
		places[i] = splice.Span
		if text := strings.TrimLeft(splice.Span.String(), " \t\r\n"); text != "" {
			places[i].Start = splice.Span.End - len(text)
		}
	}
	return places
}

// nearby is the scope of the component's project, or else of its files.
func (p *planner) nearby() mention.Scope {
	if project := p.change.Finding.Grounds.Project; project != nil {
		return mention.Below(project.Dir())
	}
	return mention.Below(p.home())
}

// home returns the lowest folder that holds all the component's files, and their machine.
func (p *planner) home() string {
	home := siteOf(p.Launch.From)
	for _, file := range p.Files {
		for !mention.Contains(home, file.Path) {
			home = path.Dir(home)
		}
	}
	return home
}

// siteOf returns the folder of a file's machine, or else its own.
func siteOf(file *model.File) string {
	if file.Install != "" && path.Join(file.Machine, path.Dir(file.Install)) == path.Dir(file.Path) {
		return file.Machine
	}
	folder := path.Dir(file.Path)
	if strings.HasSuffix(folder, ".d") {
		return path.Dir(folder)
	}
	return folder
}

func (p *planner) hasFile(name string) bool {
	return slices.ContainsFunc(p.Files, func(file *model.File) bool { return file.Path == name })
}

// at names a place in a reason.
func at(place source.Span) string {
	line, _ := place.File.Position(place.Start)
	return fmt.Sprintf("%s:%d", place.File.Path, line)
}
