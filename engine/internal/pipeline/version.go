package pipeline

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// Version is the target of one component.
type Version struct {
	catalog.Range
	// Stated is where a file states it. It is nowhere if the user set it, or if it is unknown.
	Stated source.Span
	// target is the whole range that the user set, of which Range may be a part.
	target catalog.Range
}

func userVersion(r catalog.Range) Version { return Version{Range: r, target: r} }

var versionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^\d.])1\.([1-9]\d{0,2})(?:$|[-+._])`)
})

// statedVersion reads the minor in an image tag, a kubernetesVersion or a label such as stable-1.34.
func statedVersion(text source.Text) Version {
	if text.Len() == 0 {
		return Version{}
	}
	match := versionPattern().FindStringSubmatch(text.String())
	if match == nil {
		return Version{}
	}
	number, _ := strconv.Atoi(match[1])
	return Version{Range: catalog.Range{From: catalog.Minor(number), To: catalog.Minor(number)}, Stated: text.Span()}
}

// MinorIn returns the minor that such a text states, or zero.
func MinorIn(text source.Text) catalog.Minor { return statedVersion(text).From }

// assumed reports whether the catalog has none of the version's minors, so that another stands in.
func (v Version) assumed() bool { return v.To < catalog.Oldest() || v.From > catalog.Newest() }

// notice says which minor stands in for a version that is not wholly in the catalog.
func (v Version) notice() string {
	switch {
	case v.IsZero():
		return fmt.Sprintf("Where no Kubernetes version is stated, %s is assumed; set one with --kube-version.", v.Nearest())
	case !v.Known():
		return fmt.Sprintf("The catalog covers %s to %s, so %s is checked as %s.", catalog.Oldest(), catalog.Newest(), v.Range, v.Nearest())
	default:
		return ""
	}
}
