package excerpt

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// GitHub knows a line by a polynomial hash of the UTF-16 units from its start
// on, blanks left out, with a mark and then zeros after the end of the file.
const (
	hashWindow = 100
	hashBase   = 37
	endOfFile  = 0xffff
)

// LineHash returns what GitHub computes as a line's primaryLocationLineHash,
// which it warns about if a report differs. Secrets are masked first, so the
// two do differ within 100 characters before one.
func (m *Maker) LineHash(file *source.File, line int) string {
	hashes := m.hashes[file]
	if hashes == nil {
		hashes = lineHashes(m.masker.Span(source.Span{File: file, End: len(file.Content)}))
		m.hashes[file] = hashes
	}
	return hashes[min(line, len(hashes))-1]
}

func lineHashes(content string) []string {
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n", " ", "", "\t", "").Replace(content)
	units := append(utf16.Encode([]rune(content)), endOfFile)
	length := len(units)
	units = append(units, make([]uint16, hashWindow)...)
	var hashes []string
	seen := map[uint64]int{}
	for start := range length {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for _, unit := range units[start : start+hashWindow] {
			hash = hash*hashBase + uint64(unit)
		}
		seen[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, seen[hash]))
	}
	return hashes
}
