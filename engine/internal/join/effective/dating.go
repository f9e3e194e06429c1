package effective

import (
	"strconv"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// Dating says how far beyond the catalog's minors a fault is known to hold.
type Dating struct {
	// Since is the minor before which it may not hold. It is zero if it always did.
	Since catalog.Minor
	// MayEnd says that it is about a name or a word that a later release may bring.
	MayEnd bool
}

// DatingOf dates the fault that a path of the rule input names. It reports false if the path is no fact.
func (c *Component) DatingOf(path []string) (Dating, bool) {
	if len(path) < 3 || path[0] != Facts {
		return Dating{}, false
	}
	fact := c.Root.Get(path[:3]...)
	since, _ := strconv.Atoi(fact.Get("since").String())
	cause := setting.Cause(fact.Get("cause").String())
	isAbsence := fact.Get("exact") != nil
	switch kind := path[1]; {
	case kind == "lockedGates", isAbsence && cause == setting.Removed:
		return Dating{Since: catalog.Minor(since)}, true
	case c.Launch.Command != "" && kind != "cutOffFlags" && kind != "mistypedFlags":
		// No older kubeadm has been measured.
		return Dating{Since: catalog.Oldest(), MayEnd: isAbsence && fact.Get("sure").String() != "true"}, true
	case kind == "gatedSettings":
		return Dating{Since: catalog.Oldest()}, true
	case kind == "unknownKinds", fact.Get("allowed") != nil, isAbsence && cause == setting.Never:
		// A misspelling of a name that exists was never right, and will not be.
		dating := Dating{MayEnd: fact.Get("sure").String() != "true"}
		if fact.Get("suggestion").String() == "" {
			dating.Since = catalog.Oldest()
		}
		return dating, true
	}
	return Dating{}, true
}
