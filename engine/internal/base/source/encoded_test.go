package source

import (
	"slices"
	"testing"
)

func TestEncodedTextKeepsItsPlaces(t *testing.T) {
	file := NewFile("a", []byte("call(hi)")).Text()
	plain := file.Slice(5, 7)
	pasted := Concat(Plain("content: "), Encoded("aGk=", file.Span(), plain), Plain("\n"))
	scalar := pasted.From(len("content:"))
	if got := scalar.Decoded("hi").Span(); got != plain.Span() {
		t.Errorf("the decoded text is at %q", got)
	}
	if got := scalar.Decoded("other").Span(); got != file.Span() {
		t.Errorf("other data is at %q", got)
	}
	if got, ok := scalar.TrimSpace().Original(); !ok || got.Span() != plain.Span() {
		t.Errorf("the original is %q, %v", got, ok)
	}
	if got := slices.Collect(pasted.Sources); !slices.Equal(got, []Span{plain.Span(), file.Span()}) {
		t.Errorf("the sources are %q", got)
	}
	if got := pasted.WithOriginals(); got.String() != "content: aGk=\n\nhi" {
		t.Errorf("with its originals it is %q", got)
	}
	if _, ok := pasted.Original(); ok {
		t.Error("a text that only holds an encoding has an original")
	}
}
