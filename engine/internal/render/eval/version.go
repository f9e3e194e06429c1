package eval

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// spellVersion writes the target in the style of the stated version: with or without a "v", and a patch.
func spellVersion(stated source.Text, target catalog.Minor) source.Text {
	number, hasV := strings.CutPrefix(stated.String(), "v")
	if stated.Known() && (number == target.String() || strings.HasPrefix(number, target.String()+".")) {
		return stated
	}
	version := target.String()
	if !stated.Known() || strings.Count(number, ".") != 1 {
		version = cmp.Or(catalog.PatchRelease(target), version+".0")
	}
	if hasV {
		version = "v" + version
	}
	return source.Mapped(version, stated.Span())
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

// NamesVersion reports whether a setting is the cluster's Kubernetes version, by
// its name and its value: kube_version, k8s_release, pillar.kubernetes.version.
func NamesVersion(name string, v Value) bool {
	if end := strings.ToLower(name[max(0, len(name)-3):]); end != "ion" && end != "ver" && end != "ase" || v.Kind >= List {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(strings.TrimPrefix(name, "pillar.")), func(c rune) bool { return c == '_' || c == '.' || c == '-' })
	if len(words) == 3 && slices.Contains([]string{"ctl", "controller", "master", "worker", "node", "cluster", "server"}, words[1]) {
		words = slices.Delete(words, 1, 2)
	}
	// Another number is something else's version. Any other text is a placeholder, or a word such as "latest".
	number := strings.TrimPrefix(v.String(), "v")
	return len(words) == 2 && (number == "" || !unicode.IsDigit(rune(number[0])) || strings.HasPrefix(number, "1.")) &&
		slices.Contains([]string{"kube", "k8s", "kubernetes", "kubeadm", "kubelet"}, words[0]) &&
		slices.Contains([]string{"version", "ver", "release"}, words[1])
}

// StatesVersion reports whether a text is a version of Kubernetes.
func StatesVersion(text source.Text) bool {
	_, ok := catalog.Kubernetes.LeadingVersion(text.String())
	return ok
}

// Watching returns a language that binds no version, and notes the first one that is stated.
func Watching(language *Language, stated *source.Text) *Language {
	watchful := *language
	watchful.IsVersion = func(name string, v Value) bool {
		if stated.Len() == 0 && language.IsVersion(name, v) && StatesVersion(v.Text) {
			*stated = v.Text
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
	ofCluster := func(word string) bool {
		return slices.Contains([]string{
			"pillar", "lookup", "common", "master", "pool", "node", "server", "cluster", "source", "package", "pkg", "binary", "release", "target", "version",
			"kube", "k8s", "kubernetes", "kubeadm", "kubelet", "hyperkube",
		}, word)
	}
	words := strings.FieldsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	return strings.HasSuffix(name, "version") && (strings.Contains(name, "kube") || strings.Contains(name, "k8s")) &&
		!slices.ContainsFunc(words, func(word string) bool { return !ofCluster(word) })
}
