package naming

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// Guess returns the daemon that some words name, as part of the name of a variable, a file or a
// class. byAlias says that they are only a short name such as "proxy" or "controller", "manager".
// Other software has those too, so the caller needs a reason to think that the subject is Kubernetes.
func Guess(words ...string) (c catalog.Component, byAlias bool) {
	name := strings.Join(words, "-")
	if c = Program(name); c.Descriptor().IsDaemon() {
		return c, false
	}
	name = withoutVersion(name)
	c = catalog.Find(func(d *catalog.Descriptor) bool { return d.IsDaemon() && slices.Contains(d.Aliases, name) })
	return c, c != ""
}
