package yaml

import (
	"errors"
	"io"
	"reflect"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	reference "sigs.k8s.io/yaml"
)

// A syntaxFault is why Kubernetes' parser refuses a text.
type syntaxFault struct {
	problem string
	// at is the offset at which the parser stopped, and tokenStart that of the token which the scanner was reading.
	at, tokenStart int
	// encoding is set if the fault was found while decoding characters, and scanner if it was found while reading
	// tokens.
	encoding, scanner bool
	// limit says that the parser hit a limit of its own, so the text may still be valid.
	limit bool
}

func (f *syntaxFault) is(words string) bool { return strings.Contains(f.problem, words) }

// syntaxOnly is a decoding target that discards the document, so that only its syntax is checked.
type syntaxOnly struct{}

func (*syntaxOnly) UnmarshalYAML(func(any) error) error { return nil }

// checkWithV2 parses a text with yaml/v2, the parser under sigs.k8s.io/yaml. It returns how many bytes the parser
// consumed for the first document, or else the syntax fault.
func checkWithV2(src string) (read int, fault *syntaxFault) {
	decoder := yamlv2.NewDecoder(strings.NewReader(src))
	err := decoder.Decode(new(syntaxOnly))
	// The library's errors have no column and often the wrong line, so the
	// places are read from its state. TestErrorPlaces guards these names.
	composer := reflect.ValueOf(decoder).Elem().FieldByName("parser").Elem()
	parser := composer.FieldByName("parser")
	offset := func(owner reflect.Value, name string) int {
		mark := owner.FieldByName(name)
		return (&cursor{src: src}).seek(int(mark.FieldByName("line").Int())+1, int(mark.FieldByName("column").Int())+1)
	}
	const noError, readerError, scannerError = 0, 2, 3
	stage := parser.FieldByName("error").Int()
	fault = &syntaxFault{problem: parser.FieldByName("problem").String(), encoding: stage == readerError, scanner: stage == scannerError}
	switch {
	case err != nil && strings.Contains(err.Error(), "unknown anchor"):
		// The library's message quotes the alias, which may really be an unquoted password that starts with *.
		fault.problem = "this alias has no anchor above it, and a value that starts with * needs quotes"
		fault.at = offset(composer.FieldByName("event"), "start_mark")
	case err == nil || errors.Is(err, io.EOF) || stage == noError:
		return offset(parser, "mark"), nil
	case fault.encoding:
		fault.at = min(int(parser.FieldByName("problem_offset").Int()), len(src))
	default:
		fault.at, fault.tokenStart = offset(parser, "problem_mark"), offset(parser, "context_mark")
		fault.limit = fault.is("max depth")
	}
	return 0, fault
}

func convertsToJSON(src string) bool {
	_, err := reference.YAMLToJSON([]byte(src))
	return err == nil
}
