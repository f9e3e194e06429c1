package source

// encoding is a text in base64 or gzip, with the text that it stands for.
type encoding struct {
	text  string
	plain Text
}

// Encoded returns s, which is an encoding of plain. It is located at a span, and remembers the places of plain
// wherever it is pasted, so that whoever decodes it gets them back from [Text.Decoded].
func Encoded(s string, at Span, plain Text) Text {
	return Text{s: s, pieces: []piece{{end: len(s), span: at, encodes: &encoding{s, plain}}}}
}

// Decoded returns the data that the text was found to encode. It has its own places if the text was made by [Encoded].
// Otherwise no character of it stands anywhere, so all of it maps to the encoded text.
func (t Text) Decoded(data string) Text {
	for _, p := range t.overlapping() {
		if p.encodes != nil && p.encodes.plain.s == data {
			return p.encodes.plain
		}
	}
	return Mapped(data, t.Span())
}

// Original returns what [Encoded] was given, if the text is just what it returned.
func (t Text) Original() (plain Text, ok bool) {
	for _, p := range t.overlapping() {
		if p.encodes != nil && p.encodes.text == t.s {
			return p.encodes.plain, true
		}
	}
	return t, false
}

// WithOriginals returns the text, and after it what [Encoded] was given for any of its parts, at any depth.
func (t Text) WithOriginals() Text {
	texts := []Text{t}
	var last *encoding
	for _, p := range t.overlapping() {
		// Indentation cuts one encoding into many pieces.
		if p.encodes != nil && p.encodes != last {
			texts, last = append(texts, p.encodes.plain.WithOriginals()), p.encodes
		}
	}
	if last == nil {
		return t
	}
	return Join(texts, "\n")
}
