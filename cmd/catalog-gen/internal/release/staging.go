package release

import (
	"context"
	"fmt"
	"strings"
)

// placeholderVersion is what Kubernetes' go.mod requires of a module in its staging folder.
const placeholderVersion = "v0.0.0"

// stagingVersion gives the version under which a release of Kubernetes publishes its staging modules.
func stagingVersion(kubernetes string) string { return "v0" + strings.TrimPrefix(kubernetes, "v1") }

// stagingVersions gives a stand-in for each staging module that the module proxy does not serve at a release of Kubernetes.
func stagingVersions(ctx context.Context, kubernetes string, upstream goMod) (map[string]string, error) {
	standIns, wanted := map[string]string{}, stagingVersion(kubernetes)
	for _, required := range upstream.Require {
		var found module
		if required.Version != placeholderVersion || goJSON(ctx, &found, "list", "-m", "-json", required.Path+"@"+wanted) == nil {
			continue
		}
		if err := goJSON(ctx, &found, "list", "-m", "-json", "-versions", required.Path); err != nil {
			return nil, err
		}
		standIns[required.Path] = nearest(wanted, found.Versions)
	}
	return standIns, nil
}

// nearest picks the final release whose minor, and then whose patch, is nearest to that of a version. It is empty if there is none.
func nearest(version string, listed []string) (best string) {
	const patchesInMinor = 1000
	place := func(version string) (int, bool) {
		var minor, patch int
		_, err := fmt.Sscanf(version+";", "v0.%d.%d;", &minor, &patch)
		return minor*patchesInMinor + patch, err == nil
	}
	wanted, _ := place(version)
	var least int
	for _, candidate := range listed {
		if at, final := place(candidate); final {
			if distance := max(at-wanted, wanted-at); best == "" || distance < least {
				best, least = candidate, distance
			}
		}
	}
	return best
}
