package release

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// placeholderVersion is what Kubernetes' go.mod requires of a module in its staging folder.
const placeholderVersion = "v0.0.0"

// stagingVersion gives the version under which a release of Kubernetes publishes its staging modules.
func stagingVersion(kubernetes string) string { return "v0" + strings.TrimPrefix(kubernetes, "v1") }

// stagingVersions gives, for each staging module, the nearest release of that minor which the module proxy serves.
func stagingVersions(ctx context.Context, kubernetes string, upstream goMod) map[string]string {
	versions, candidates := map[string]string{}, thisAndEarlier(stagingVersion(kubernetes))
	for _, required := range upstream.Require {
		if required.Version != placeholderVersion {
			continue
		}
		// Each is asked for, since a proxy's list of versions may leave out old ones.
		at := slices.IndexFunc(candidates, func(version string) bool {
			return goJSON(ctx, new(module), "list", "-m", "-json", required.Path+"@"+version) == nil
		})
		// With none, the build names the module, if it needs it at all.
		versions[required.Path] = candidates[max(at, 0)]
	}
	return versions
}

// thisAndEarlier lists a version and the earlier patches of its minor, the latest first.
func thisAndEarlier(version string) []string {
	versions := []string{version}
	var minor, patch int
	if _, err := fmt.Sscanf(version, "v0.%d.%d", &minor, &patch); err == nil {
		for patch--; patch >= 0; patch-- {
			versions = append(versions, fmt.Sprintf("v0.%d.%d", minor, patch))
		}
	}
	return versions
}
