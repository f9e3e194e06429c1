package engine

import (
	"cmp"
	"io/fs"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/upgrade"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/rules"
)

// UncheckedFile is the rule of the findings that say what was not checked.
const UncheckedFile = judge.UncheckedFile

const (
	unusedSuppression  = "unused-suppression"
	invalidSuppression = "invalid-suppression"
)

// Rule describes a rule.
type Rule struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Description is Markdown.
	Description string `json:"description"`
	// Level and Enabled are as the options and the top level of the settings have them.
	Level   rules.Level `json:"level"`
	Enabled bool        `json:"enabled"`
	// Profile is the profile that turns the rule on, if it is off by default.
	Profile string `json:"profile,omitempty"`
	// Components is empty for a rule about all of them.
	Components []string `json:"components,omitempty"`
	// Since and Until are its first and last minor, if it has any.
	Since string   `json:"since,omitempty"`
	Until string   `json:"until,omitempty"`
	Tags  []string `json:"tags,omitempty"`
	// SecuritySeverity runs from "0.1" to "10.0", for a rule about security.
	SecuritySeverity string `json:"securitySeverity,omitempty"`
	// Source is the file that defines the rule. The engine's own rules have none.
	Source string `json:"source,omitempty"`
}

// Rules lists the built-in rules and those of the user's policies, in order of id.
func Rules(fsys fs.FS, o Options) ([]Rule, error) {
	s, err := newSetup(fsys, o)
	if err != nil {
		return nil, err
	}
	return s.describe(s.ruleIDs()), nil
}

// ownRules are about files and not about components, so the engine applies them itself.
func ownRules() []Rule {
	return []Rule{{
		ID: judge.SyntaxError, Level: rules.Error,
		Title: "A component's file does not parse",
		Description: "The file looks like a component's configuration, and the component or systemd could not read it. " +
			"Mend the syntax at the place shown. Until then, the settings in it are not checked.",
	}, {
		ID: UncheckedFile, Level: rules.Error,
		Title: "A file was not checked",
		Description: "The file should have been checked and was not, or a rule failed on it, so it may hold faults that " +
			"no finding shows. The message says why. Remove the cause, or leave the file out with `exclude` in `.kubevet.yaml`. " +
			"It is a warning for what kubevet does not evaluate, such as a Mustache template, and for a file that may not be a component's.",
	}, {
		ID: judge.KustomizeBuild, Level: rules.Error,
		Title: "A component's kustomization does not build as meant",
		Description: "kustomize refuses a kustomization that leads to a component, so none of its changes reach the cluster. " +
			"The message says why. It is a warning for a patch whose target selects nothing, and for a missing file that something may write first.",
	}, {
		ID: unusedSuppression, Level: rules.Warning,
		Title: "A suppression silences nothing",
		Description: "The rule that a `kubevet:ignore` comment names finds nothing in the statement below it. " +
			"Remove the comment, or it will hide a later fault.",
	}, {
		ID: invalidSuppression, Level: rules.Warning,
		Title: "A suppression has no effect",
		Description: "A suppression is a comment on a line of its own, directly above the statement that it is for: " +
			"`# kubevet:ignore RULE[,RULE] reason`. It needs the ids of existing rules, and a reason.",
	}, {
		ID: upgrade.ChangedDefault, Level: rules.Note,
		Title: "A default changes during an upgrade",
		Description: "`kubevet upgrade` lists the settings that nothing in the tree gives, and whose defaults differ " +
			"from one minor to the next. To keep the old behaviour, write the old value before you take that step.",
	}}
}

func (s *setup) ruleIDs() []string {
	var ids []string
	for _, own := range ownRules() {
		ids = append(ids, own.ID)
	}
	for _, rule := range s.rules.All() {
		ids = append(ids, rule.ID)
	}
	slices.Sort(ids)
	return ids
}

func (s *setup) profiles() []string {
	var names []string
	for _, rule := range s.rules.All() {
		if rule.Profile != "" && !slices.Contains(names, rule.Profile) {
			names = append(names, rule.Profile)
		}
	}
	return names
}

// ruleFor gives what the settings say of a rule's findings in a file. A zero level keeps theirs.
func (s *setup) ruleFor(id, path string) (on bool, level rules.Level) {
	profile := ""
	if rule := s.rules.Get(id); rule != nil {
		profile = rule.Profile
	}
	return s.settings.Rule(id, profile, path)
}

// describe reads the metadata of some rules, which is too slow to do for all in every run.
func (s *setup) describe(ids []string) []Rule {
	described := make([]Rule, len(ids))
	own := ownRules()
	for i, id := range ids {
		if rule := s.rules.Get(id); rule != nil {
			described[i] = describeRule(rule)
		} else {
			described[i] = own[slices.IndexFunc(own, func(r Rule) bool { return r.ID == id })]
		}
		on, level := s.ruleFor(id, ".")
		described[i].Enabled, described[i].Level = on, cmp.Or(level, described[i].Level)
	}
	return described
}

func describeRule(rule *rules.Rule) Rule {
	doc := rule.Doc()
	minor := func(m int) string {
		if m == 0 {
			return ""
		}
		return catalog.Minor(m).String()
	}
	return Rule{
		ID: rule.ID, Title: doc.Title, Description: cmp.Or(doc.Description, doc.Title), Level: rule.Level,
		Profile: rule.Profile, Components: rule.Components, Since: minor(rule.Since), Until: minor(rule.Until),
		Tags: doc.Tags, SecuritySeverity: doc.SecuritySeverity, Source: rule.Path,
	}
}
