package tables

import "strings"

// Attributes is a value made of "name=text" and bare "name" parts, with tabs between them.
type Attributes string

// With adds name=text, unless text is empty.
func (a Attributes) With(name, text string) Attributes { return a.Mark(name+"="+text, text != "") }

// WithList adds a list, unless it is empty.
func (a Attributes) WithList(name string, items []string) Attributes {
	return a.With(name, strings.Join(items, ","))
}

// Mark adds a bare name, if it holds.
func (a Attributes) Mark(name string, holds bool) Attributes {
	if !holds {
		return a
	}
	return Attributes(strings.TrimPrefix(string(a)+"\t"+name, "\t"))
}

// Parts gives the text of each attribute, by name.
func (a Attributes) Parts() map[string]string {
	parts := map[string]string{}
	for part := range strings.SplitSeq(string(a), "\t") {
		name, text, _ := strings.Cut(part, "=")
		parts[name] = text
	}
	return parts
}
