package talos

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// release is a version of Talos that a file states. The zero release is unknown.
type release struct {
	minor, patch int
	at           source.Text
}

var releasePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^v?|:v)(1\.(\d\d?)(?:\.(\d+))?)(?:$|[-@])`) })

// releaseIn reads a version, or the tag of an installer's image.
func releaseIn(text source.Text) release {
	at := releasePattern().FindStringSubmatchIndex(text.String())
	if at == nil {
		return release{}
	}
	minor, _ := strconv.Atoi(text.String()[at[4]:at[5]])
	patch, _ := strconv.Atoi(text.String()[max(at[6], 0):max(at[7], 0)])
	return release{minor, patch, text.Slice(at[2], at[3])}
}

// supporting returns the releases that support a minor of Kubernetes. The last is open if later ones than the table's may.
func supporting(minor catalog.Minor) (releases distribution.Run) {
	all := windows()
	for _, w := range all {
		if w.minors.Has(int(minor)) && releases.First == 0 {
			releases.First = w.release
		}
		if w.minors.Has(int(minor)) {
			releases.Last = w.release
		}
	}
	switch newest := all[len(all)-1]; {
	case int(minor) > newest.minors.Last:
		return distribution.Run{First: newest.release + 1}
	case releases.Last == newest.release:
		releases.Last = 0
	}
	return releases
}

// releasesOn returns the releases that a machine may be on, with a minor of Kubernetes.
func (m *machine) releasesOn(minor catalog.Minor) distribution.Run {
	if m.release.minor != 0 {
		return distribution.Run{First: m.release.minor, Last: m.release.minor}
	}
	releases := supporting(minor)
	// A machine may have been upgraded since it was installed, or since its configuration was first generated.
	releases.First = max(releases.First, m.contract.minor, m.installer().minor)
	if m.config.hasKinds() {
		releases.First = max(releases.First, kindsSince)
	}
	if releases.Last != 0 {
		releases.Last = max(releases.Last, releases.First)
	}
	return releases
}

func (m *machine) installer() release {
	return releaseIn(m.config.get("machine", "install", "image").Text())
}

// remarkOnWindow remarks on a minor of Kubernetes that the stated release does not support.
func (m *machine) remarkOnWindow(remarks *distribution.Remarks, minor catalog.Minor) {
	stated, cause := m.release, "refused"
	if stated.minor == 0 {
		if stated = m.installer(); stated.minor < checksImagesSince {
			cause = "unsupported"
		}
	}
	version := m.node.StatedVersion()
	switch own := catalog.MinorIn(version.String()); {
	case own == 0:
		cause = "unstated"
	case own != minor:
		cause = "target"
	}
	for _, w := range windows() {
		if w.release == stated.minor && !w.minors.Has(int(minor)) {
			remarks.Add(model.Remark{
				Kind: "unsupportedMinors", Span: stated.at.Span(), Name: stated.at.String(), Cause: cause,
				Value:   fmt.Sprintf("%s to %s", catalog.Minor(w.minors.First), catalog.Minor(w.minors.Last)),
				Related: []source.Note{{Span: version.Span(), Message: "the version of Kubernetes"}},
			})
		}
	}
}

// versionText returns a version as it is written, so that 1.30 keeps its zero.
func versionText(version *yaml.Node) source.Text {
	if version.Is(yaml.Float) {
		return version.Raw
	}
	return version.Text()
}
