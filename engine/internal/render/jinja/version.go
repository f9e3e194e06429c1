package jinja

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// A scheme is one of the ways in which Ansible's version test reads a version.
type scheme struct {
	// form matches a valid version, and captures its numbers and its pre-release.
	form    func() *regexp.Regexp
	example string
}

func newScheme(form, example string) scheme {
	return scheme{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(form) }), example}
}

var schemes = map[string]scheme{
	"strict": newScheme(`^(\d+\.\d+(?:\.\d+)?)([ab]\d+)?\n?$`, "1.30 or 1.30.2"),
	"semver": newScheme(`^((?:(?:0|[1-9]\d*)\.){2}(?:0|[1-9]\d*))(?:-((?:(?:0|[1-9]\d*|\d*[a-zA-Z-][\w-]*)(?:\.|\b))+))?(?:\+[\w.-]+)?\n?$`, "1.30.2"),
	// Of the many forms of PEP 440 this has the plain ones, so it has no example, and refuses nothing.
	"pep440": newScheme(`^\s*v?(\d+(?:\.\d+)*)((?:a|b|rc)\d+)?\s*$`, ""),
}

// looseParts matches the parts that a version has by default: numbers, lower-case words, and whatever else lies between dots.
var looseParts = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+|[a-z]+|[^\da-z.]+`) })

// versionTest applies Ansible's version test. If Ansible cannot compare the two, that is a fault, but only if the
// repository writes them so: a version that is bound to the target is spelt as kubevet guesses. Either way the answer
// is then the one that the author meant, so that the rest of the template is still checked.
func (o operation) versionTest(v eval.Value, mayFail bool) eval.Value {
	other := o.arg(0, "version")
	v = o.AsVersion(v, other)
	order, known := eval.CompareVersions(v, other)
	if known {
		o.Spend(v.Text.Len() + other.Text.Len())
		exact, refusal := o.orderVersions(v.String(), other.String(), order)
		if order = exact; refusal != "" && mayFail && isAsWritten(v) && isAsWritten(other) {
			o.Fail(source.Error{Span: o.Span, Message: fmt.Sprintf("this version test cannot compare %s with %s, so Ansible fails the task: %s", v, other, refusal)})
		}
	}
	return o.Ordered(v, symbolOf(o.Or(1, "operator", eval.Plain("eq")).String()), other, order, known, o.Span)
}

// isAsWritten reports whether a value is a number, or a text whose characters are all in the repository's files.
func isAsWritten(v eval.Value) bool {
	var written strings.Builder
	for span := range v.Text.Sources {
		written.WriteString(span.String())
	}
	return v.IsNumber() || v.Text.Len() > 0 && written.String() == v.String()
}

// orderVersions returns Ansible's order of two versions, or else the fallback and why Ansible has none.
func (o operation) orderVersions(a, b string, fallback int) (order int, refusal string) {
	name := strings.Replace(o.arg(3, "version_type").String(), "semantic", "semver", 1)
	if o.flag(2, "strict") {
		name = "strict"
	}
	s, found := schemes[name]
	if !found {
		left, right := looseParts().FindAllString(a, -1), looseParts().FindAllString(b, -1)
		for i := range min(len(left), len(right)) {
			switch {
			case isDigit(left[i][0]) == isDigit(right[i][0]):
				if order = comparePart(left[i], right[i]); order != 0 {
					return order, ""
				}
			case i == 0 && (left[0] == "v" || right[0] == "v"):
				return fallback, "only one of them has a leading v"
			default:
				return fallback, fmt.Sprintf("%q and %q are not both numbers", left[i], right[i])
			}
		}
		return cmp.Compare(len(left), len(right)), ""
	}
	var releases, previews [2][]string
	for i, version := range []string{a, b} {
		match := s.form().FindStringSubmatch(version)
		if match == nil && s.example == "" {
			return fallback, ""
		} else if match == nil {
			return fallback, fmt.Sprintf("a %s version is like %s, and %s is not", name, s.example, version)
		}
		releases[i], previews[i] = strings.Split(match[1], "."), looseParts().FindAllString(match[2], -1)
		for len(releases[i]) > 0 && comparePart(releases[i][len(releases[i])-1], "0") == 0 {
			releases[i] = releases[i][:len(releases[i])-1]
		}
	}
	// A release follows its previews.
	final := cmp.Compare(min(len(previews[1]), 1), min(len(previews[0]), 1))
	return cmp.Or(slices.CompareFunc(releases[0], releases[1], comparePart), final, slices.CompareFunc(previews[0], previews[1], comparePart)), ""
}

// comparePart orders numbers of any length by their value, and anything else as text.
func comparePart(a, b string) int {
	if !isDigit(a[0]) || !isDigit(b[0]) {
		return strings.Compare(a, b)
	}
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}
