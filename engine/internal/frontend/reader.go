package frontend

import (
	"fmt"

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
)

// Limit bounds something that one file of the tree makes kubevet do.
type Limit struct {
	Max int
	// Reason completes "not checked: ...", and has a verb for Max.
	Reason string
}

// Embedded counts the bytes of embedded files.
var Embedded = &Limit{Max: MaxEmbedded, Reason: "its embedded files hold more than %d bytes"}

// Plain reads a file of the tree. The set is empty for an unrelated file.
func (l *List) Plain(place model.Place, file *source.File) model.Set {
	r := Reader{List: l}
	r.read(&model.File{Place: place, Text: file.Text(), Mark: file.Mark})
	return r.Set
}

// Rendered reads the output of a template. What is installed as YAML is kept
// even if it is not recognised, since a component may name it.
func (l *List) Rendered(place model.Place, text source.Text) model.Set {
	r := Reader{List: l}
	file := &model.File{Place: place, Text: text}
	if place.Install != "" && onlyPlaceholders(text) {
		// Nothing is known of the file but that it exists.
		return model.Set{Files: []*model.File{{Place: place, Opaque: true}}}
	}
	if !r.read(file) && place.Install != "" && file.Format == model.Documents {
		file = &model.File{Place: place, Text: text}
		r.readAny(file)
		r.Keep(file)
	}
	return r.Set
}

// Named reads a file that a component names, whether it is recognised or not.
func (l *List) Named(place model.Place, file *source.File) *model.File {
	named := &model.File{Place: place, Text: file.Text(), Mark: file.Mark}
	(&Reader{List: l}).readAny(named)
	return named
}

// Reader collects what one file of the tree holds, in the files inside it too.
type Reader struct {
	*List
	Set          model.Set
	Placeholders placeholder.Replacer
	// Caveat holds for the text that is being read, and depth is how deeply that is embedded.
	Caveat model.Caveat
	depth  int
	// templated says that control flow has been reported.
	templated bool
	spent     map[*Limit]int
	machines  int
	// edited counts the bytes that steps have been applied to.
	edited int
}

// read fills in a file from its text, and reports whether it is recognised. Only then is it kept.
func (r *Reader) read(file *model.File) bool {
	if r.readDamaged(file) {
		r.Keep(file)
		return true
	}
	if r.blurEdits(file); r.isLost(file) {
		return r.readLost(file)
	}
	file.Format = r.formatOf(file)
	if taker := r.takerOf(file); taker != nil {
		return taker.ReadFile(r, file)
	}
	if file.Format == model.Documents {
		return r.ReadDocuments(file)
	}
	if quotesUnit(file) {
		r.Unevaluated(file.Text.Slice(0, 0).Span(), "it holds a unit among other text")
	}
	return false
}

// readAny fills in a file without looking for anything inside it.
func (r *Reader) readAny(file *model.File) {
	if r.readDamaged(file) {
		return
	}
	if r.blurEdits(file); r.isLost(file) {
		file.Text, file.Opaque = source.Text{}, true
		return
	}
	file.Format = r.formatOf(file)
	r.MakeHoles(file)
	count, _ := placeholder.ControlFlow(file.Text)
	if file.Opaque = file.Opaque || count > 0; !file.Opaque && file.Format == model.Documents {
		r.parseAll(file)
	}
}

// Keep adds a recognised file to the set.
func (r *Reader) Keep(file *model.File) { r.Set.Files = append(r.Set.Files, file) }

// MakeHoles replaces a file's placeholders with holes.
func (r *Reader) MakeHoles(file *model.File) {
	syntax := placeholder.Service
	switch file.Format {
	case model.Documents, model.Flags, model.TOML:
		syntax = placeholder.Data
	case model.Script:
		syntax = placeholder.Shell
	}
	var isMarker func(string) bool
	if r.tree != nil && syntax != placeholder.Shell {
		isMarker = func(word string) bool { return r.tree.Replaces(word, file.Place) }
	}
	file.Text = r.Placeholders.ReplaceMarked(file.Text, syntax, isMarker)
}

// Unchecked reports a text that is past a limit.
func (r *Reader) Unchecked(span source.Span, reason string) {
	r.Set.Unchecked = append(r.Set.Unchecked, source.Note{Span: span, Message: reason})
}

// Unevaluated reports a text that depends on something that is not evaluated.
func (r *Reader) Unevaluated(span source.Span, reason string) {
	r.Set.Unevaluated = append(r.Set.Unevaluated, source.Note{Span: span, Message: reason})
}

// Unread reports a text that was not read, for any cause.
func (r *Reader) Unread(err *source.Error) {
	switch {
	case err.Limit:
		r.Unchecked(err.Span, err.Message)
	case err.Unevaluated:
		r.Unevaluated(err.Span, err.Message)
	default:
		r.Broken(err.Span, err.Message)
	}
}

// Broken reports a text that its own tool refuses.
func (r *Reader) Broken(span source.Span, message string) {
	if r.Caveat != model.Templated {
		r.Set.Broken = append(r.Set.Broken, &source.Error{Span: span, Message: message})
	}
}

// Under reads with a caveat on all that is found.
func (r *Reader) Under(caveat model.Caveat, read func()) {
	outer := r.Caveat
	r.Caveat = max(outer, caveat)
	read()
	r.Caveat = outer
}

// CaveatIf returns the caveat of a text that may be used only under a condition.
func CaveatIf(conditional bool) model.Caveat {
	if conditional {
		return model.Conditional
	}
	return model.NoCaveat
}

// Deeper reads an embedded text, unless that passes MaxDepth.
func (r *Reader) Deeper(at source.Span, read func()) {
	if r.depth == MaxDepth {
		r.Unchecked(at, fmt.Sprintf("files are embedded more than %d deep", MaxDepth))
		return
	}
	r.depth++
	read()
	r.depth--
}

// Spend counts something towards a limit, and reports whether it is within it. Passing the limit is reported once.
func (r *Reader) Spend(limit *Limit, amount int, at source.Span) bool {
	if r.spent == nil {
		r.spent = map[*Limit]int{}
	}
	before := r.spent[limit]
	r.spent[limit] += amount
	if before <= limit.Max && before+amount > limit.Max {
		r.Unchecked(at, fmt.Sprintf(limit.Reason, limit.Max))
	}
	return before+amount <= limit.Max
}
