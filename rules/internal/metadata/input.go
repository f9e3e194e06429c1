package metadata

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/rules/suggest"
)

// The top-level keys of the rule input.
const (
	settingRoots = "flags config gates documents facts kubeconfigs container env peers cluster"
	inputKeys    = settingRoots + " written schemaVersion component minor version release target closed launcher provider command traits node"
)

// CheckInputKey refuses a key that no input has. A rule that reads one would silently never fire.
func CheckInputKey(key string) error {
	keys := strings.Fields(inputKeys)
	if slices.Contains(keys, key) {
		return nil
	}
	if near, ok := suggest.Choice(key, keys); ok {
		return fmt.Errorf("the input has no key %q; did you mean %s?", key, near)
	}
	return fmt.Errorf("the input has no key %q; it has %s", key, strings.Join(keys, ", "))
}
