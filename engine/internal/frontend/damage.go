package extract

import (
	"cmp"
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

const nul = "\x00"

// damageOf finds what makes a file useless whatever its format is: a merge
// that was not finished, NUL bytes, a script that is all one line, or encryption,
// which is no fault. It also returns the text that shows what the file is for.
func damageOf(file *model.File) (damage *source.Error, legible string) {
	content := file.Text.String()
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
		return cmp.Or(source.Conflict(file.Text), loneDivider(file)), content
	}
	// A script may end in an archive, and systemd takes a NUL in a unit for a line end.
	if format := formatOf(file); format == model.Script && strings.HasPrefix(content, "#!") || format == model.Unit && showsLaunch(content) {
		return nil, content
	}
	message := "the file has a NUL byte, which no configuration may have; save it as UTF-8 text"
	return &source.Error{Span: file.Text.Slice(at, at+1).Span(), Message: message}, strings.ReplaceAll(content, nul, "")
}

// loneDivider finds the middle marker of a conflict whose others were deleted. In a
// script it may underline a heading, and in YAML the parser finds it.
func loneDivider(file *model.File) *source.Error {
	const divider = "\n======="
	before, after, found := file.Text.Cut(divider)
	if rest, _, _ := strings.Cut(after.String(), "\n"); !found || strings.TrimSpace(rest) != "" {
		return nil
	}
	if format := formatOf(file); format != model.Unit && format != model.Env && format != model.Flags || !isNamedAsConfiguration(file.Place) {
		return nil
	}
	return source.ConflictAt(file.Text.Slice(before.Len()+1, before.Len()+len(divider)).Span())
}

// readDamaged notes a file's damage. If the file is evidently a component's, that
// is all there is to say about it. Any other is at fault only if a component reads it.
func readDamaged(file *model.File) (done bool) {
	var legible string
	if file.Damage, legible = damageOf(file); file.Damage == nil {
		return false
	}
	file.Format = formatOf(&model.File{Place: file.Place, Text: source.Plain(legible)})
	if file.Ours = isEvidentlyOurs(file, legible); file.Ours || file.Damage.Unevaluated {
		file.Opaque, file.Text = true, source.Hole("content", file.Text.Span())
	}
	return file.Ours
}

func isEvidentlyOurs(file *model.File, content string) bool {
	switch {
	case file.Format == model.Other && path.Ext(file.Name) == ".txt":
		return false
	case file.Format == model.Other || file.Format == model.Documents:
		return file.Install != "" && mentionsComponent(file.Install) && isNamedAsConfiguration(file.Place) || patchTarget(file.Place) != "" ||
			skimBroken(file, content).looksOurs(content) || skim(content).shape() == kubeconfig && mentionsComponent(file.Name) ||
			showsConfiguration(content) || showsLaunch(content)
	default:
		return mentionsComponent(path.Join(path.Base(folderOf(file.Place)), file.Name)) || mentionsComponent(content)
	}
}
