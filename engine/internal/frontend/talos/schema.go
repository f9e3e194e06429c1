package talos

import (
	"maps"
	"strconv"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// checker holds a configuration to Talos's own schema, in the sections that reach a component.
type checker struct {
	*distribution.Remarks
	releases distribution.Run
}

func (c checker) check(config *config) {
	for _, d := range config.documents {
		if d.kind != "" && !isKind(d.kind) {
			continue
		}
		c.checkSection(d.node, d.section())
		if named := d.node.Get("kind").Text(); d.kind != "" && !c.releases.Meets(distribution.Run{First: kindsSince}) {
			c.Add(model.Remark{Kind: "futureSettings", Span: named.Span(), Name: d.kind, Value: releaseName(kindsSince)})
		}
	}
	c.checkConflicts(config)
}

func releaseName(minor int) string { return "1." + strconv.Itoa(minor) }

func (c checker) checkSection(node *yaml.Node, section string) {
	for _, entry := range node.Members() {
		key := entry.Key.String()
		f, known := sections()[section][key]
		switch {
		case isKind(section) && (key == "apiVersion" || key == "kind"), entry.Key.Span().IsZero() && f.form != sectionForm:
		case !known:
			c.checkUnknown(node, entry.Key, section)
		case !f.releases.Meets(c.releases) && f.form != otherForm:
			c.Add(model.Remark{Kind: "futureSettings", Span: entry.Key.Span(), Name: key, Value: releaseName(f.releases.First)})
		default:
			c.checkRepeats(entry)
			c.checkValue(node, key, f.form, below(section, key))
		}
	}
}

// checkUnknown remarks on a key that a section lacks. Beside the sections of the components, only a slip of one of those counts.
func (c checker) checkUnknown(holder *yaml.Node, key source.Text, section string) {
	fields := sections()[section]
	meant, _ := suggest.Nearest(key.String(), maps.Keys(fields))
	if holder.Get(meant) != nil {
		meant = ""
	}
	shown := section
	if section == rootSection {
		shown = "The configuration"
	}
	switch home := c.homeOf(key.String(), section); {
	case home != "":
		c.Misplaced(key, shown, distribution.Refused, home)
	case isOuter(section) && fields[meant].form != sectionForm && key.String() != "extraArgs" && key.String() != "extraConfig":
	case key.String() == directive:
	case isKind(section) && meant == "" && key.String() != "extraVolumes" && key.String() != "extraMounts":
		// These documents are young, and may get more keys.
		c.Unknown(key, shown, distribution.MaybeRefused, "")
	default:
		c.Unknown(key, shown, distribution.Refused, meant)
	}
}

// homeOf returns where a key belongs: a component's section in the other half of the configuration, or a flag or a field in the map for those.
func (c checker) homeOf(key, section string) string {
	if isOuter(section) {
		return homeOf(key, section)
	}
	for _, s := range settings {
		if s.section != section && s.kind != section {
			continue
		}
		if configKey := s.configKeyIn(section); configKey != "" && distribution.IsField(s.component, key) {
			return below(section, configKey)
		}
		if len(catalog.FlagHistory(s.component, key)) > 0 {
			return below(section, "extraArgs")
		}
	}
	return ""
}

func (c checker) checkValue(holder *yaml.Node, key string, f form, section string) {
	switch f {
	case sectionForm:
		c.checkSection(c.Get(holder, key, yaml.Map, distribution.Refused), section)
	case sectionsForm:
		for _, item := range c.Get(holder, key, yaml.List, distribution.Refused).Elements() {
			c.checkSection(item, section)
		}
	case argsForm:
		c.checkArgs(c.Get(holder, key, yaml.Map, distribution.Refused))
	case freeForm:
		c.Get(holder, key, yaml.Map, distribution.Refused)
	case listForm:
		c.Get(holder, key, yaml.List, distribution.Refused)
	case textForm:
		c.Get(holder, key, yaml.String, distribution.Refused)
	}
}

func (c checker) checkArgs(args *yaml.Node) {
	withLists := distribution.Run{First: listArgsSince}
	for _, entry := range args.Members() {
		switch c.checkRepeats(entry); {
		case entry.Value.Is(yaml.Map):
			c.Mistyped(entry.Key, "one string, such as \"a=b,c=d\"", distribution.Refused)
		case entry.Value.Is(yaml.List) && !c.releases.Meets(withLists):
			c.Mistyped(entry.Key, "one string, as lists need Talos "+releaseName(listArgsSince), distribution.Refused)
		}
	}
}

// checkRepeats remarks on a key that a map has twice.
func (c checker) checkRepeats(entry yaml.Entry) {
	if at := entry.Key.Span(); len(entry.Shadowed) > 0 && !entry.Merged && !hasHiddenBranches(at) {
		c.Add(model.Remark{
			Kind: "failedPatches", Cause: "repeated", Span: at, Name: entry.Key.String(),
			Related: []source.Note{{Span: entry.Shadowed[0].Span(), Message: "the first one"}},
		})
	}
}

// checkConflicts remarks on each section that stands beside the document which replaces it.
func (c checker) checkConflicts(config *config) {
	for _, k := range kinds() {
		documents := config.allOfKind(k.name)
		entry, found := entryAt(config.ofKind(""), k.conflicts)
		if len(documents) == 0 || !found || entry.Value.Is(yaml.Unknown) || !c.releases.Meets(distribution.Run{First: kindsSince}) {
			continue
		}
		named := documents[0].Get("kind").Span()
		if at := entry.Key.Span(); !at.IsZero() || config.exact {
			c.Add(model.Remark{
				Kind: "conflictingSections", Span: at.Or(named), Name: k.conflicts, Value: k.name,
				Related: []source.Note{{Span: named, Message: "the document"}},
			})
		}
	}
}
