package terraform

import "github.com/kubevet/kubevet/engine/internal/base/source"

// marks holds the bytes of files that some texts were made from.
type marks map[*source.File][]bool

func (m marks) add(text source.Text) {
	for span := range text.Sources {
		if m[span.File] == nil {
			m[span.File] = make([]bool, len(span.File.Content))
		}
		for at := span.Start; at < span.End; at++ {
			m[span.File][at] = true
		}
	}
}

func (m marks) hasAnyOf(file *source.File) bool { return m[file] != nil }

// hasMostOf reports whether more than half of what a text is made from is marked.
func (m marks) hasMostOf(text source.Text) bool {
	lead := 0
	for span := range text.Sources {
		for at := span.Start; at < span.End; at++ {
			if marked := m[span.File]; marked != nil && marked[at] {
				lead++
			} else {
				lead--
			}
		}
	}
	return lead > 0
}
