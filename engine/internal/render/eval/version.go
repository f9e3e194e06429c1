package eval

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model/stated"
)

// spellVersion writes the target in the style of the stated version: with or without a patch, and with
// whatever surrounds its numbers, as in "v1.33", "stable-1.33" and "1.33.2-00".
func spellVersion(given source.Text, target catalog.Minor) source.Text {
	text, patched := given.String(), cmp.Or(catalog.PatchRelease(target), target.String()+".0")
	if given.Known() {
		for version := range catalog.Kubernetes.VersionsIn(text) {
			if version.Release.Minor == int(target) {
				return given
			}
			if version.Numbers == 2 {
				patched = target.String()
			}
			start := version.Start + strings.IndexByte(text[version.Start:], '1')
			return source.Mapped(text[:start]+patched+text[version.End:], given.Span())
		}
	}
	if strings.HasPrefix(text, "v") {
		patched = "v" + patched
	}
	return source.Mapped(patched, given.Span())
}

// CompareVersions orders two versions by their runs of digits and of letters.
// A leading "v" does not count. ok is false unless both are known scalars.
func CompareVersions(a, b Value) (order int, ok bool) {
	for _, v := range []Value{a, b} {
		if !v.Known() || v.Kind != String && !v.IsNumber() {
			return 0, false
		}
	}
	left, right := versionParts(a.String()), versionParts(b.String())
	for i := range min(len(left), len(right)) {
		if unicode.IsDigit(rune(left[i][0])) && unicode.IsDigit(rune(right[i][0])) {
			left[i], right[i] = strings.TrimLeft(left[i], "0"), strings.TrimLeft(right[i], "0")
			order = cmp.Compare(len(left[i]), len(right[i]))
		}
		if order = cmp.Or(order, strings.Compare(left[i], right[i])); order != 0 {
			return order, true
		}
	}
	return cmp.Compare(len(left), len(right)), true
}

func versionParts(version string) []string {
	var parts []string
	for _, field := range strings.FieldsFunc(strings.TrimPrefix(version, "v"), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		for field != "" {
			digits := unicode.IsDigit(rune(field[0]))
			end := strings.IndexFunc(field, func(c rune) bool { return unicode.IsDigit(c) != digits })
			if end <= 0 {
				end = len(field)
			}
			parts, field = append(parts, field[:end]), field[end:]
		}
	}
	return parts
}

// NamesVersion reports whether a setting is the cluster's Kubernetes version, by its name and its value:
// kube_version, k8s_release, pillar.kubernetes.version. With the zero Value, it tests the name alone.
func NamesVersion(name string, v Value) bool {
	if v.Kind >= List || !stated.Names(name) {
		return false
	}
	if !stated.NamesPlainly(strings.TrimPrefix(name, "pillar.")) {
		return v.Kind == Null && v.Text.Len() == 0 || stated.Minor(v.String()) != 0
	}
	// Another number is something else's version. Any other text is a placeholder, or a word such as "latest".
	number := strings.TrimPrefix(v.String(), "v")
	return number == "" || !unicode.IsDigit(rune(number[0])) || strings.HasPrefix(number, "1.")
}

// StatesVersion reports whether a text is a version of Kubernetes.
func StatesVersion(text source.Text) bool {
	_, ok := catalog.Kubernetes.LeadingVersion(text.String())
	return ok
}

// Watching returns a language that binds no version, and notes the first one that is stated.
func Watching(language *Language, first *source.Text) *Language {
	watchful := *language
	watchful.IsVersion = func(name string, v Value) bool {
		if first.Len() == 0 && language.IsVersion(name, v) && StatesVersion(v.Text) {
			*first = v.Text
		}
		return false
	}
	return &watchful
}

// AsVersion returns the target in place of a value that a template compares with
// a version of Kubernetes, if the value's name allows that it is the cluster's.
func (r *Run) AsVersion(v, compared Value) Value {
	name := strings.ToLower(v.Name())
	if !StatesVersion(compared.Text) || !v.Missing() && !StatesVersion(v.Text) || !mayNameVersion(name) {
		return v
	}
	if v.Missing() {
		return r.Version(source.Mapped("v", v.Span()))
	}
	return r.Version(v.Text)
}

// mayNameVersion is more lenient than [NamesVersion]. It also accepts the output of a command that asks a component.
func mayNameVersion(name string) bool {
	if strings.Contains(name, "kubelet --version") || strings.Contains(name, "hyperkube --version") || strings.Contains(name, "kubeadm version") {
		return true
	}
	return strings.HasSuffix(name, "version") && stated.MayName(name)
}
