package secret

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
)

// maxDepth is how many layers of quoting and embedding are parsed. Below that, values end with their lines.
const maxDepth = 12

// finder finds the secrets of one file. Parsers say where the values of suspect
// names start and end, layer by layer. For a name that no parser accounts for,
// as in a comment, a template's code or a broken file, all that could be its value is hidden.
type finder struct {
	file  *source.File
	names *knownNames

	hidden []byteRange
	// values are the secrets as a program gets them, to be masked wherever they are quoted.
	values []string
	// sources are the variables that the file's secrets are made from.
	sources []string

	placeholders placeholder.Replacer
	// handled holds the end offsets of the names whose values are already dealt with.
	handled map[int]bool
	// visited holds the texts that were read, since several parsers may give the same.
	visited map[visit]bool
	depth   int
	// budget is how many more bytes of encoded files are read.
	budget *int
	// prose says that the text is a message, in which a colon assigns nothing and a value is one word.
	prose bool
	// distribution is nil until namesDistribution is first asked.
	distribution *bool
}

type visit struct {
	text string
	span source.Span
}

func newFinder(file *source.File, names *knownNames) *finder {
	return &finder{
		handled: map[int]bool{}, visited: map[visit]bool{},
		file: file, names: names, budget: new(frontend.MaxEmbedded),
	}
}

// search is find, guarded against a panic in a parser, since the file may have caused one during the check. After a
// panic, the whole file is hidden.
func (f *finder) search() (same *finder) {
	defer func() {
		if recover() != nil {
			f.hidden, same = byLine(f.file.Content, []byteRange{{0, len(f.file.Content)}}), f
		}
	}()
	return f.find()
}

// find looks through the whole file.
func (f *finder) find() *finder {
	f.read(f.file.Text())
	f.code()
	f.terraform()
	f.addresses()
	f.encoded()
	for _, s := range byShape(f.file.Content) {
		f.hidden, f.values = append(f.hidden, s), append(f.values, s.of(f.file.Content))
	}
	f.hidden = mergedAcrossBlanks(f.file.Content, merged(byLine(f.file.Content, f.hidden)))
	return f
}

// read looks for named secrets in a text of any syntax.
func (f *finder) read(text source.Text) {
	text = f.placeholders.Restore(text)
	if !f.worthParsing(text.String()) || f.visited[visit{text.String(), text.Span()}] {
		return
	}
	f.visited[visit{text.String(), text.Span()}] = true
	if !f.prose && f.depth < maxDepth && strings.ContainsAny(text.String(), spaces+quotes) {
		f.depth++
		if isScript(f.file, text) {
			f.script(text)
		} else if !f.documents(text) {
			f.lines(text)
		}
		f.depth--
	}
	f.unparsed(text)
}

// worthParsing reports whether a name in a text could have a secret for its value. In most files none can.
func (f *finder) worthParsing(text string) (worth bool) {
	runs(text, inName, func(name byteRange) {
		if worth {
			return
		}
		switch word := name.of(text); {
		case isUserFlag(word), slices.Contains(loginCommands, word), f.suspect(word) >= likely:
			worth = true
		case f.suspect(word) == possible:
			after := text[name.end:min(len(text), name.end+searchWindow)]
			runs(after, noneOf(spaces+quotes+"=:,&[]{}"), func(s byteRange) { worth = worth || looksLikePassword(s.of(after)) })
		}
	})
	return worth || mayBeOwned(text, text)
}

// mentions reports whether a text has a name of at least some suspicion.
func (f *finder) mentions(least suspicion, text string) (mentions bool) {
	runs(text, inName, func(name byteRange) {
		mentions = mentions || f.suspect(name.of(text)) >= least
	})
	return mentions
}

// suspect judges a name by its words, and by where its value flows.
func (f *finder) suspect(name string) suspicion {
	if f.names.flows[lastPart(name)] {
		return certain
	}
	return f.names.levels.Get(name, func() suspicion { return suspect(name) })
}

// markHandled notes that a name's value is dealt with.
func (f *finder) markHandled(name source.Text) { f.handled[endOf(name)] = true }

func endOf(name source.Text) int { return name.From(max(name.Len()-1, 0)).Span().End }

// assign hides a value if it is a secret under a name of the given suspicion, and reports whether it is.
func (f *finder) assign(level suspicion, value source.Text) bool {
	if level == harmless {
		return false
	}
	shown := source.Display(value.String())
	value = f.placeholders.Restore(value)
	written := value.String()
	if !value.Known() {
		written = value.Span().String()
	}
	if level >= likely && !isPath(written) && wordEnd(written, 0, spaces) == len(written) {
		f.sources = append(f.sources, variablesIn(written)...)
	}
	if !level.hides(written) {
		return false
	}
	f.hide(value)
	f.values = append(f.values, written, shown, value.Span().String())
	if strings.ContainsAny(written, "{(%") {
		for _, s := range literalsIn(written) {
			f.values = append(f.values, s.of(written))
		}
	}
	return true
}

// endsInSecret reports whether the last secret that was found runs to the end of a word.
func (f *finder) endsInSecret(word source.Text) bool {
	return len(f.hidden) > 0 && word.Len() > 0 && f.hidden[len(f.hidden)-1].end == endOf(word)
}

// hideContinuation hides a word that may be the rest of the secret before it.
func (f *finder) hideContinuation(word source.Text) {
	f.hide(word)
	f.values = append(f.values, word.String())
}

// hide masks each place that a byte of a text comes from, and the quotes and escapes between them.
func (f *finder) hide(text source.Text) {
	first := len(f.hidden)
	for at := range text.Len() {
		span := text.Slice(at, at+1).Span()
		if span.IsZero() {
			continue
		}
		if last := len(f.hidden) - 1; last >= first && f.hidden[last].start <= span.Start &&
			skip(f.file.Content[:span.Start], f.hidden[last].end, oneOf(quotes+`\ `)) >= span.Start {
			f.hidden[last].end = max(f.hidden[last].end, span.End)
		} else {
			f.hidden = append(f.hidden, byteRange{span.Start, span.End})
		}
	}
}

// knownNames is what the finders of one masker share.
type knownNames struct {
	// flows holds the variables whose values end up in a secret, and so are secret whatever their names.
	flows map[string]bool
	// levels holds what each name says by itself. The files of a fleet have the same names over and over.
	levels memo.Map[string, suspicion]
}
