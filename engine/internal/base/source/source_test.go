package source

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMarksAreDecodedAndRemembered(t *testing.T) {
	for mark, data := range map[Mark]string{
		NoMark:  "é=1\r\n",
		UTF8:    "\xef\xbb\xbfé=1\r\n",
		UTF16LE: "\xff\xfe\xe9\x00=\x001\x00\r\x00\n\x00",
		UTF16BE: "\xfe\xff\x00\xe9\x00=\x001\x00\r\x00\n",
	} {
		if file := NewFile("f", []byte(data)); file.Content != "é=1\r\n" || file.Mark != mark {
			t.Errorf("%q gives %q with the mark %q", data, file.Content, file.Mark)
		}
	}
}

func TestPositions(t *testing.T) {
	file := NewFile("f", []byte("one\r\ntwo\n\nfour"))
	for offset, want := range map[int]struct {
		line   int
		before string
	}{0: {1, ""}, 3: {1, "one"}, 6: {2, "t"}, 9: {3, ""}, 14: {4, "four"}} {
		if line, before := file.Position(offset); line != want.line || before != want.before {
			t.Errorf("offset %d is on line %d after %q, want %v", offset, line, before, want)
		}
	}
	if got := file.Line(1).String(); got != "one" {
		t.Errorf("line 1 is %q", got)
	}
}

func TestEveryByteKeepsItsPlaceThroughSlicesAndJoins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	content := make([]byte, 90)
	for i := range content {
		content[i] = byte('!' + i)
	}
	text := NewFile("f", content).Text()
	for range 500 {
		parts := []Text{Plain(" ")}
		for range 1 + random.IntN(4) {
			start := random.IntN(text.Len())
			parts = append(parts, text.Slice(start, start+1+random.IntN(text.Len()-start)))
		}
		random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		text = Concat(parts...)
		text = text.Slice(0, min(text.Len(), 200))
		for i := range text.Len() {
			one := text.Slice(i, i+1)
			if one.Literal() != (one.String() != " ") {
				t.Fatalf("byte %d of %q maps to %q", i, text, one.Span())
			}
		}
	}
}

func TestAnEscapeMapsAsAWhole(t *testing.T) {
	original := NewFile("f", []byte(`a\x41b`)).Text()
	var b Builder
	b.Write(original.Slice(0, 1))
	b.WriteFor("A", original.Slice(1, 5))
	b.Write(original.From(5))
	text := b.Text()
	if got := text.Slice(1, 2).Span().String(); text.String() != "aAb" || got != `\x41` || text.Literal() {
		t.Errorf("the text is %q, and its A stands for %q", text, got)
	}
}

func TestEmptyTextHasAPoint(t *testing.T) {
	_, value, _ := NewFile("f", []byte("key=")).Text().Cut("=")
	if span := value.Span(); span.IsZero() || span.Start != 4 || span.End != 4 {
		t.Errorf("the empty value is at %+v", span)
	}
}

func TestHoles(t *testing.T) {
	hole := func(name string) string { return Hole(name, Span{}).String() }
	path := "/etc/" + hole("dir") + "/ca." + hole("a | b")
	if got := Display(path); got != "/etc/${dir}/ca.${a_b}" {
		t.Errorf("it is shown as %q", got)
	}
	if got := Literals(path); !slices.Equal(got, []string{"/etc/", "/ca.", ""}) {
		t.Errorf("its literals are %q", got)
	}
	if hole("a | b") == hole("a + b") {
		t.Error("different expressions give one hole")
	}
	for literal, want := range map[string]bool{"/etc/pki/ca.crt": true, "/etc//ca.": true, "/etc/ca.crt": false, "/var/pki/ca.crt": false} {
		if CouldEqual(path, literal) != want {
			t.Errorf("CouldEqual(%q) is not %v", literal, want)
		}
	}
}
