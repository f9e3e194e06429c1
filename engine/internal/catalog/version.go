package catalog

import (
	"iter"
	"strconv"
	"strings"
)

// Version is a version number that was found in a text.
type Version struct {
	Release Release
	// Start and End are its offsets. They include a leading "v", and no suffix such as "+k3s1".
	Start, End int
	// Numbers is 2 for 1.34, and 3 for 1.34.3.
	Numbers int
}

// VersionsIn yields each run of dotted numbers in a text that can be a version of the product.
func (p Product) VersionsIn(text string) iter.Seq[Version] {
	return func(yield func(Version) bool) {
		var end int
		for start := 0; start < len(text); start = end + 1 {
			end = len(text) - len(strings.TrimLeft(text[start:], "0123456789."))
			run := strings.TrimRight(text[start:end], ".")
			major, rest, _ := strings.Cut(run, ".")
			if major != p.major() {
				continue
			}
			digits, _, _ := strings.Cut(rest, ".")
			minor, _ := strconv.Atoi(digits)
			if len(digits) > 3 || strconv.Itoa(minor) != digits {
				continue
			}
			withV := len(strings.TrimSuffix(text[:start], "v"))
			if !yield(Version{Release{p, minor}, withV, start + len(run), strings.Count(run, ".") + 1}) {
				return
			}
		}
	}
}

// LeadingVersion returns the version of the product that a text starts with, if it does.
func (p Product) LeadingVersion(text string) (Version, bool) {
	for version := range p.VersionsIn(text) {
		return version, version.Start == 0
	}
	return Version{}, false
}

// MinorIn returns the minor of Kubernetes in an image's tag, a kubernetesVersion or a label such as
// stable-1.34, or zero. A number that runs into a letter or a hole, as in 1.3x, states none.
func MinorIn(text string) Minor {
	for version := range Kubernetes.VersionsIn(text) {
		isWhole := version.Numbers > 2 || version.End == len(text) || strings.IndexByte("-+._", text[version.End]) >= 0
		if isWhole && version.Release.Minor > 0 {
			return Minor(version.Release.Minor)
		}
	}
	return 0
}
