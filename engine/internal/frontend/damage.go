package frontend

import (
	"cmp"
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/encoded"
)

const nul = "\x00"

// damageOf finds what makes a file useless whatever its format is: a merge
// that was not finished, NUL bytes, a script that is all one line, or encryption,
// which is no fault. It also returns the text that shows what the file is for.
func (l *List) damageOf(file *model.File) (damage *source.Error, legible string) {
	content := file.Text.String()
	if encoded.IsGzip(content) {
		return nil, content
	}
	if source.IsSealed(content) {
		message := "it is encrypted, or a pointer of Git LFS"
		return &source.Error{Span: file.Text.Slice(0, 0).Span(), Message: message, Unevaluated: true}, ""
	}
	if at := strings.Index(content, "\r"); at >= 0 && !strings.Contains(content, "\n") && strings.HasPrefix(content, "#!") {
		message := "its lines end in a carriage return alone, so a shell takes them all for the first; save it with Unix line ends"
		return &source.Error{Span: file.Text.Slice(0, at).Span(), Message: message}, strings.ReplaceAll(content, "\r", "\n")
	}
	at := strings.Index(content, nul)
	if at < 0 {
		return cmp.Or(source.Conflict(file.Text), l.loneDivider(file)), content
	}
	// A script may end in an archive, and systemd takes a NUL in a unit for a line end.
	if format := l.formatOf(file); format == model.Script && strings.HasPrefix(content, "#!") || format == model.Unit && signs.ShowsLaunch(content) {
		return nil, content
	}
	message := "the file has a NUL byte, which no configuration may have; save it as UTF-8 text"
	return &source.Error{Span: file.Text.Slice(at, at+1).Span(), Message: message}, strings.ReplaceAll(content, nul, "")
}

// loneDivider finds the middle marker of a conflict whose others were deleted. In a
// script it may underline a heading, and in YAML the parser finds it.
func (l *List) loneDivider(file *model.File) *source.Error {
	const divider = "\n======="
	before, after, found := file.Text.Cut(divider)
	if rest, _, _ := strings.Cut(after.String(), "\n"); !found || strings.TrimSpace(rest) != "" {
		return nil
	}
	if format := l.formatOf(file); format != model.Unit && format != model.Env && format != model.Flags || !signs.IsNamedAsConfiguration(file.Place) {
		return nil
	}
	return source.ConflictAt(file.Text.Slice(before.Len()+1, before.Len()+len(divider)).Span())
}

// readDamaged notes a file's damage. If the file is evidently a component's, that
// is all there is to say about it. Any other is at fault only if a component reads it.
func (l *List) readDamaged(file *model.File) (done bool) {
	var legible string
	if file.Damage, legible = l.damageOf(file); file.Damage == nil {
		return false
	}
	file.Format = l.formatOf(&model.File{Place: file.Place, Text: source.Plain(legible)})
	if file.Ours = l.isEvidentlyOurs(file, legible); file.Ours || file.Damage.Unevaluated {
		file.Opaque, file.Text = true, source.Hole("content", file.Text.Span())
	}
	return file.Ours
}

func (l *List) isEvidentlyOurs(file *model.File, content string) bool {
	switch {
	case file.Format == model.Code, file.Format == model.Other && path.Ext(file.Name) == ".txt":
		return false
	case file.Format == model.Other || file.Format == model.Documents:
		return file.Install != "" && l.Mentions(file.Install) && signs.IsNamedAsConfiguration(file.Place) || l.takerOf(&model.File{Place: file.Place, Format: model.Documents}) != nil ||
			l.looksOurs(l.skimBroken(file, content), content) || l.ShapeOf(Skim(content)).Use == Auxiliary && l.Mentions(file.Name) ||
			l.ShowsConfiguration(content) || signs.ShowsLaunch(content)
	default:
		return l.Mentions(path.Join(path.Base(file.Folder()), file.Name)) || l.Mentions(content)
	}
}
