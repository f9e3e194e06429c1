package excerpt

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// GitHub identifies a line by a polynomial hash of the hashWindow UTF-16 units from its start on, leaving out blanks.
// After the end of the file come an end mark and then zeros.
const (
	hashWindow = 100
	hashBase   = 37
	endOfFile  = 0xffff
)

// LineHash returns what GitHub computes as a line's primaryLocationLineHash. GitHub warns if a report has another
// value. Secrets are masked before hashing, so the two do differ for lines that start within 100 characters before a
// secret.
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
