package upgrade

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/rules"
)

var errNoOrigin = errors.New("no file states the Kubernetes version to upgrade from; give it with --from")

// origin is the minors that the components are on today.
type origin struct {
	user func(path string) catalog.Range
	// stated holds the version that the files give, by the file that starts a component or defines its cluster.
	stated          map[string]catalog.Minor
	lowest, highest catalog.Minor
}

func findOrigin(files *tree.Tree, checker Checker, user func(path string) catalog.Range, to catalog.Minor) (*origin, error) {
	result, err := checker(func(o *pipeline.Options) {
		o.Target, o.Inspect, o.Enabled = nil, true, func(*rules.Rule, string) bool { return false }
	})(files, nil)
	if err != nil {
		return nil, err
	}
	o := &origin{user: user, stated: map[string]catalog.Minor{}}
	for _, subject := range result.Subjects {
		path := cmp.Or(subject.Home, subject.Component.Launch.From.Path)
		o.stated[path] = cmp.Or(o.stated[path], subject.Version.Earliest())
		if start := o.start(path); start != 0 {
			o.lowest, o.highest = min(cmp.Or(o.lowest, start), start), max(o.highest, start)
		}
	}
	switch o.lowest = cmp.Or(o.lowest, user(".").From); {
	case o.lowest == 0:
		return nil, errNoOrigin
	case o.lowest > to:
		return nil, fmt.Errorf("%s is older than %s, where the upgrade starts", to, o.lowest)
	}
	return o, nil
}

// start returns a file's minor today, or zero if nothing says.
func (o *origin) start(path string) catalog.Minor { return cmp.Or(o.user(path).From, o.stated[path]) }

// target puts each component on a minor, unless it is beyond that already.
func (o *origin) target(minor catalog.Minor) func(path string) catalog.Range {
	return func(path string) catalog.Range {
		on := max(minor, o.start(path))
		return catalog.Range{From: on, To: on}
	}
}

func (o *origin) notices() []string {
	if o.highest <= o.lowest {
		return nil
	}
	return []string{fmt.Sprintf("The components are on %s to %s today. Each is followed from its own version.", o.lowest, o.highest)}
}
