package secret

import (
	"regexp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// nearLines is how many lines may lie between a secret's name and a malformed line that holds its value.
const nearLines = 3

// leadingKey is what a malformed line can be trusted to start with: its indentation and its key, or a conflict marker.
var leadingKey = regexp.MustCompile(`^(?:[<=>|]{7}.*|[ \t{\[-]*(?:["']?[\w./-]+["']?[ \t]*[:=][ \t]*)?)`)

// Distrust masks all but the key of a line that does not parse, if a secret's name is near it, since there is no
// telling which name the line's value belongs to. Call it before anything is masked.
func (m *Masker) Distrust(at source.Span) {
	file := at.File
	number, _ := file.Position(at.Start)
	last, _ := file.Position(len(file.Content))
	line, f := file.Line(number), newFinder(file, m.names)
	near := file.Content[file.Line(max(number-nearLines, 1)).Start:file.Line(min(number+nearLines, last)).End]
	start := line.Start + len(leadingKey.FindString(line.String()))
	if name := skip(file.Content[:line.End], start, inName); f.suspect(file.Content[start:name]) >= likely {
		start = skip(file.Content[:line.End], name, isBlank) // a key without its colon
	}
	isNear := f.mentions(likely, near) || mayBeOwned(near, file.Content)
	if value := strings.TrimSpace(file.Content[start:line.End]); isNear && likely.hides(value) {
		found := m.of(file)
		found.hidden = merged(append(found.hidden, byteRange{start, line.End}))
	}
}
