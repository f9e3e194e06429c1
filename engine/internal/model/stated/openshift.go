package stated

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/outline"
)

// This file finds the release of OpenShift. Release 4.N has Kubernetes 1.(N+13), from 4.3 on.

const (
	openShiftName   = "openshift_version"
	openShiftOffset = 13
)

var (
	// openShiftVariable matches a variable that names the release and no more.
	openShiftVariable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\s*(?:export +)?(?:openshift|ocp4?|okd)_?(?:cluster_?)?(?:version|release)\s*[:=]\s*["']?(?:(?:stable|fast|eus|latest)-|v)?(4\.(\d\d?))\b`)
	})
	// openShiftUpdate matches the channel of a ClusterVersion, and the release that it is to update to.
	openShiftUpdate = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:channel: *["']?(?:stable|fast|eus|candidate)-|version: *["']?)(4\.(\d\d?))\b`)
	})
)

func mayStateOpenShift(text string) bool {
	return strings.Contains(text, "4.") && signs.ContainsAny(text, []string{"kind: ClusterVersion", "openshift_", "OPENSHIFT_", "ocp_", "OCP_", "ocp4_", "okd_", "OKD_", "openshiftVersion", "ocpVersion"})
}

// openShiftIn returns a definition of the version of Kubernetes for each release that a file states.
func openShiftIn(file *source.File) (found []definition) {
	if !mayStateOpenShift(file.Content) {
		return nil
	}
	for _, document := range file.Text().Split("\n---") {
		pattern := openShiftVariable()
		if kind := objectKind().FindStringSubmatch(document.String()); kind != nil && kind[1] == "ClusterVersion" {
			pattern = openShiftUpdate()
		} else if kind != nil {
			continue
		}
		for line := range outline.Lines(document) {
			at := pattern.FindStringSubmatchIndex(line.String()[:min(line.Len(), maxLine)])
			// A status has the releases that the cluster has had, and could have.
			if at == nil || len(line.Outer) > 0 && line.Outer[0].String() == "status:" {
				continue
			}
			if minor, _ := strconv.Atoi(line.String()[at[4]:at[5]]); minor >= 3 {
				found = append(found, definition{name: openShiftName, value: source.Mapped(fmt.Sprintf("1.%d", minor+openShiftOffset), line.Slice(at[2], at[3]).Span())})
			}
		}
	}
	return found
}
