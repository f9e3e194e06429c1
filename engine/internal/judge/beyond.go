package judge

import (
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// dating dates a rule's result by the facts that it blames. Without any, it is one of the component's own checks
// of values. Those come and go, so a built-in one is known no earlier than the catalog, unless its rule says since when.
func dating(c *effective.Component, rule *rules.Rule, result rules.Result) (all effective.Dating) {
	if c.Name == catalog.Etcd {
		return all
	}
	isCheck := rule.BuiltIn && c.Name.Descriptor().MeasuredGates
	for _, blamed := range result.Blame {
		if one, isFact := c.DatingOf(blamed.Path); isFact {
			all, isCheck = effective.Dating{Since: max(all.Since, one.Since), MayEnd: all.MayEnd || one.MayEnd}, false
		}
	}
	if isCheck {
		if all.Since = catalog.Minor(rule.Since); rule.Since == 0 {
			all.Since = catalog.Oldest()
		}
	}
	return all
}

// beyondCatalog gives the doubt of a fault that may not hold on a version which is older or newer than the catalog.
func beyondCatalog(dating effective.Dating, version model.Version) model.Doubt {
	// A chosen range fails if any of its minors does. Of several stated minors, all must.
	older, newer := version.To, version.From
	if version.Unsettled != nil {
		stated := version.Unsettled.Stated()
		older, newer = stated[0], stated[len(stated)-1]
	}
	switch {
	case version.IsZero():
	case older < min(dating.Since, catalog.Oldest()):
		return model.Doubt{Kind: model.BeforeCatalog, Detail: older.String()}
	case newer > catalog.Newest() && dating.MayEnd:
		return model.Doubt{Kind: model.AfterCatalog, Detail: newer.String()}
	}
	return model.Doubt{}
}
