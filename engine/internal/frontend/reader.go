// Package extract recognises files by their content and takes out the fragments
// that components are joined from. A document that holds other files, such as a
// ConfigMap or a cloud-init script, hands them back to the same pipeline.
package extract

import (
	"fmt"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
)

// The limits on one file of the tree.
const (
	// MaxDepth is how deeply files may be embedded in each other.
	MaxDepth = 8
	// MaxEmbedded is how many bytes its embedded files may hold in all.
	MaxEmbedded = 4 * source.MaxFileSize
	// MaxExpanded is how many bytes the variables of its pods may expand to in all.
	// It is lower because each byte may have a place of its own.
	MaxExpanded = 256 << 10
	// MaxPatches is how many patches and patch operations are applied.
	MaxPatches = 1000
)

// Plain reads a file of the tree. The set is empty for an unrelated file.
func Plain(place model.Place, file *source.File) model.Set {
	e := extractor{}
	e.read(&model.File{Place: place, Text: file.Text(), Mark: file.Mark})
	return e.set
}

// Rendered reads the output of a template. What is installed as YAML is kept
// even if it is not recognised, since a component may name it.
func Rendered(place model.Place, text source.Text) model.Set {
	e := extractor{}
	file := &model.File{Place: place, Text: text}
	if place.Install != "" && !text.Known() && strings.TrimSpace(strings.Join(source.Literals(text.String()), "")) == "" {
		// Nothing is known of the file but that it exists.
		return model.Set{Files: []*model.File{{Place: place, Opaque: true}}}
	}
	if !e.read(file) && place.Install != "" && file.Format == model.Documents {
		file = &model.File{Place: place, Text: text}
		e.readAny(file)
		e.set.Files = append(e.set.Files, file)
	}
	return e.set
}

// Named reads a file that a component names, whether it is recognised or not.
func Named(place model.Place, file *source.File) *model.File {
	named := &model.File{Place: place, Text: file.Text(), Mark: file.Mark}
	new(extractor).readAny(named)
	return named
}

// extractor collects what one file of the tree holds.
type extractor struct {
	set          model.Set
	placeholders placeholder.Replacer
	// depth and caveat hold for the text that is being read.
	depth  int
	caveat model.Caveat
	// templated says that control flow has been reported.
	templated bool
	// These count towards the limits.
	embedded, expanded, patches int
	machines                    int
}

// read fills in a file from its text, and keeps it if it is recognised.
func (e *extractor) read(file *model.File) bool {
	if readDamaged(file) {
		e.set.Files = append(e.set.Files, file)
		return true
	}
	if boundary := boundaryOf(file.Text.String()); boundary != "" {
		return e.multipart(file, boundary)
	}
	if file.Format = formatOf(file); file.Format == model.Other {
		if quotesUnit(file) {
			e.unevaluated(file.Text.Slice(0, 0).Span(), "it holds a unit among other text")
		}
		return false
	}
	file.Text = e.placeholders.Replace(file.Text, syntaxOf(file.Format))
	switch file.Format {
	case model.Documents:
		if !e.documents(file) {
			return false
		}
	case model.Script:
		e.script(file)
	default:
		if count, first := placeholder.ControlFlow(file.Text); count > 0 {
			if startsComponent(file) {
				e.noteControlFlow(first)
			}
			withoutBlocks(file)
		}
	}
	e.set.Files = append(e.set.Files, file)
	return true
}

// readAny fills in a file without looking for anything inside it.
func (e *extractor) readAny(file *model.File) {
	if readDamaged(file) {
		return
	}
	file.Format = formatOf(file)
	file.Text = e.placeholders.Replace(file.Text, syntaxOf(file.Format))
	count, _ := placeholder.ControlFlow(file.Text)
	if file.Opaque = file.Opaque || count > 0; !file.Opaque && file.Format == model.Documents {
		parseAll(file)
	}
}

func syntaxOf(format model.Format) placeholder.Syntax {
	switch format {
	case model.Documents, model.Flags:
		return placeholder.Data
	case model.Script:
		return placeholder.Shell
	default:
		return placeholder.Service
	}
}

// unchecked reports a text that is past a limit.
func (e *extractor) unchecked(span source.Span, reason string) {
	e.set.Unchecked = append(e.set.Unchecked, source.Note{Span: span, Message: reason})
}

// unevaluated reports a text that depends on something that is not evaluated.
func (e *extractor) unevaluated(span source.Span, reason string) {
	e.set.Unevaluated = append(e.set.Unevaluated, source.Note{Span: span, Message: reason})
}

// unread reports a text that was not read, for any cause.
func (e *extractor) unread(err *source.Error) {
	switch {
	case err.Limit:
		e.unchecked(err.Span, err.Message)
	case err.Unevaluated:
		e.unevaluated(err.Span, err.Message)
	default:
		e.broken(err.Span, err.Message)
	}
}

// broken reports a text that its own tool refuses.
func (e *extractor) broken(span source.Span, message string) {
	if e.caveat != model.Templated {
		e.set.Broken = append(e.set.Broken, &source.Error{Span: span, Message: message})
	}
}

// under reads with a caveat on all that is found.
func (e *extractor) under(caveat model.Caveat, read func()) {
	outer := e.caveat
	e.caveat = max(outer, caveat)
	read()
	e.caveat = outer
}

func caveatIf(conditional bool) model.Caveat {
	if conditional {
		return model.Conditional
	}
	return model.NoCaveat
}

// deeper reads an embedded text, unless that passes MaxDepth.
func (e *extractor) deeper(at source.Span, read func()) {
	if e.depth == MaxDepth {
		e.unchecked(at, fmt.Sprintf("files are embedded more than %d deep", MaxDepth))
		return
	}
	e.depth++
	read()
	e.depth--
}

// spend counts an embedded text towards MaxEmbedded, and reports whether it may be used.
func (e *extractor) spend(size int, at source.Span) bool {
	return e.within(&e.embedded, size, MaxEmbedded, at, "its embedded files hold more than %d bytes")
}

// within adds to a count, and reports once that it has passed its limit.
func (e *extractor) within(count *int, more, limit int, at source.Span, reason string) bool {
	if *count <= limit && *count+more > limit {
		e.unchecked(at, fmt.Sprintf(reason, limit))
	}
	*count += more
	return *count <= limit
}
