package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/rules/suggest"
)

// ErrorAt gives a message the file, line and column of a span, if it has any.
func ErrorAt(span source.Span, message string) error {
	if span.IsZero() {
		return errors.New(message)
	}
	line, before := span.File.Position(span.Start)
	return fmt.Errorf("%s:%d:%d: %s", span.File.Path, line, utf8.RuneCountInString(before)+1, message)
}

// UnknownRule says that no rule has an id, and which one may be meant.
func UnknownRule(id string, ids []string) string {
	if near, _ := suggest.Nearest(id, slices.Values(ids)); near != "" {
		return fmt.Sprintf("unknown rule %q; did you mean %s?", id, near)
	}
	return fmt.Sprintf("unknown rule %q; \"kubevet rules\" lists them", id)
}

func unknown(what, name string, known []string) string {
	if near, _ := suggest.Nearest(name, slices.Values(known)); near != "" {
		return fmt.Sprintf("unknown %s %q; did you mean %s?", what, name, near)
	}
	return fmt.Sprintf("unknown %s %q; expected one of: %s", what, name, strings.Join(known, ", "))
}
