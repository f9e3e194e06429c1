package effective

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// These facts tell rules what the catalog's curated tables say of the settings that are given.

// noteGatedSettings records each given setting that needs a feature gate, whether or not the gate is on.
func (j *joiner) noteGatedSettings() {
	for _, gated := range catalog.GatedSettings(j.Name, j.Minor) {
		j.Root.Each(gated.Path, func(path []string, value *setting.Setting) {
			origin := value.Origin
			if !value.Written() && value.AnyWritten() {
				origin = setting.At(firstWritten(value))
			}
			j.facts.Add("gatedSettings", origin).With("setting", settingName(path)).With("gate", gated.Gate).With("idle", gated.Idle)
		})
	}
}

// noteDisallowedFields records each field whose value is none of its choices.
func (j *joiner) noteDisallowedFields() {
	for _, field := range catalog.ChoiceSettings(j.Name, j.Minor) {
		j.Root.Each(field.Path, func(path []string, value *setting.Setting) {
			if value.Kind == setting.String && !slices.Contains(field.Allowed, value.Text) {
				j.facts.Add("disallowedFields", value.Origin).With("setting", settingName(path)).WithList("allowed", field.Allowed)
			}
		})
	}
}

// noteCloudProvider records a provider that is named, and whether the minor has it built in.
func (j *joiner) noteCloudProvider() {
	if value := j.flags.Get("cloud-provider"); value.Known() && value.Text != "" && value.Text != "external" {
		_, builtIn := catalog.NameHistory(catalog.CloudProviders, value.Text).At(j.Minor)
		j.facts.Add("cloudProviders", value.Origin).With("name", value.Text).WithBool("builtIn", builtIn)
	}
}
