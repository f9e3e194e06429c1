package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// This file reads the curated tables about settings. A Path is a setting's dotted path in the rule
// input, such as flags.max-pods or config.maxPods, in which * stands for every key or index.

// FileUse is what a component does with a path.
type FileUse string

// The uses.
const (
	ReadsFile   FileUse = "read"
	WritesFile  FileUse = "write"
	DialsSocket FileUse = "socket"
	StoresData  FileUse = "store"
)

// FileSetting names a file that a component opens as it starts.
type FileSetting struct {
	Path string
	// Kinds are the documents that the file may hold, if it holds one.
	Kinds []string
	// Needs is a flag without which the file is not opened.
	Needs string
	Use   FileUse
}

// NameSetting takes its values from a NameSet.
type NameSetting struct {
	Path string
	Set  NameSet
}

// GatedSetting is refused while its Gate is off.
type GatedSetting struct {
	Path, Gate string
	// Idle is the value, in JSON, that asks nothing of the feature. It is empty if the table gives none.
	Idle string
}

// ChoiceSetting takes one of the Allowed words.
type ChoiceSetting struct {
	Path    string
	Allowed []string
}

var (
	files = settingTable("files", func(r row) FileSetting {
		return FileSetting{Path: r.key, Kinds: r.list("kinds"), Needs: r.text("needs"), Use: cmp.Or(FileUse(r.text("use")), ReadsFile)}
	})
	nameSettings     = settingTable("name-settings", func(r row) NameSetting { return NameSetting{r.key, NameSet(r.text("set"))} })
	gatedSettings    = settingTable("gated-settings", func(r row) GatedSetting { return GatedSetting{r.key, r.text("gate"), r.text("idle")} })
	choices          = settingTable("choices", func(r row) ChoiceSetting { return ChoiceSetting{r.key, r.list("allowed")} })
	windowsFlags     = settingTable("windows-flags", flagName)
	customaryFlags   = settingTable("kubeadm-flags", flagName)
	legacyDefaults   = settingTable("legacy-defaults", flagName)
	evictionDefaults = settingTable("eviction-defaults", func(r row) row { return r })
	admissionFiles   = curatedTable("admission-files")
	keywords         = curatedTable("keywords")
)

func flagName(r row) string { return strings.TrimPrefix(r.key, "flags.") }

// FileSettings lists the settings of c that name files, each document before the settings inside it.
// The main configuration file is not among them.
func FileSettings(c Component, m Minor) []FileSetting { return files(c, m) }

// NameSettings lists the settings of c that take plugins, cipher suites and the like.
func NameSettings(c Component, m Minor) []NameSetting { return nameSettings(c, m) }

// GatedSettings lists the settings of c that need a feature gate.
func GatedSettings(c Component, m Minor) []GatedSetting { return gatedSettings(c, m) }

// ChoiceSettings lists the fields of c whose words the catalog has.
func ChoiceSettings(c Component, m Minor) []ChoiceSetting { return choices(c, m) }

// WindowsFlags lists the flags that c has only on Windows, and that [Flags] therefore lacks.
func WindowsFlags(c Component, m Minor) []string { return windowsFlags(c, m) }

// LegacyDefaultFlags lists the flags of c whose default is not the one that their field has in a file.
func LegacyDefaultFlags(c Component, m Minor) []string { return legacyDefaults(c, m) }

// IsCustomary reports whether kubeadm itself gives a component a flag on a minor, though the flag may be deprecated there.
func IsCustomary(c Component, flag string, m Minor) bool {
	return slices.Contains(customaryFlags(c, m), flag)
}

// EvictionDefaults gives the kubelet's default hard thresholds, which [Defaults] lacks.
func EvictionDefaults(m Minor) map[string]string {
	thresholds := map[string]string{}
	for _, r := range evictionDefaults(Kubelet, m) {
		thresholds[r.key] = r.text("value")
	}
	return thresholds
}

// AdmissionFileKinds returns the documents that an admission plugin's own file may hold.
func AdmissionFileKinds(plugin string) []string {
	for _, r := range admissionFiles() {
		if r.key == plugin {
			return r.list("kinds")
		}
	}
	return nil
}

// TakesKeyword reports whether a setting takes one of a few words, or a list of such. The setting
// is a flag with its dashes, or the dotted path of a field in any document, without indexes.
func TakesKeyword(setting string) bool {
	return slices.ContainsFunc(keywords(), func(r row) bool { return setting == r.key || strings.HasSuffix(setting, "."+r.key) })
}
