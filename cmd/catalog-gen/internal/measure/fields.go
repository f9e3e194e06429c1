package measure

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
)

// fieldFinder gives a function that sets a flag of kube-proxy or the scheduler, and sees which field
// of the configuration that it writes out follows.
func (m *measurement) fieldFinder(component string, kinds []inspect.Kind) func(inspect.Flag) string {
	fields := fieldsOfDocument(asJSON(m.validate(component, "").Stdout), kinds)
	if fields == nil {
		m.fail(fmt.Errorf("%s writes no configuration of a known kind", component))
	}
	written := func(args []string) (inspect.Settings, sandbox.Result) {
		result := m.validate(component, "", args...)
		settings, _ := fields.Flatten(asJSON(result.Stdout)) // a run that fails, or gives help, sets nothing
		return settings, result
	}
	plain, _ := written(nil)
	return func(flag inspect.Flag) string {
		before, needs := plain, prerequisites(flag)
		if needs != nil {
			before, _ = written(needs)
		}
		var blamed string
		for _, sample := range flag.Samples() {
			after, result := written(append(needs, "--"+flag.Name+"="+sample))
			// A suggested value that changes nothing may be one that the component picks by itself.
			if field := flag.FieldSet(sample, before, after); !result.Failed && (field != "" || !slices.Contains(flag.Suggestions(), sample)) {
				return field
			}
			blamed = cmp.Or(blamed, blamedField(result.Stderr, sample, fields))
		}
		return blamed
	}
}

// prerequisites gives the arguments without which a flag is refused or has no effect.
func prerequisites(flag inspect.Flag) []string {
	switch {
	case strings.HasPrefix(flag.Name, "ipvs-") && strings.HasSuffix(flag.Name, "sync-period"):
		return []string{"--proxy-mode=ipvs"}
	case flag.Name == "leader-elect-resource-lock":
		return []string{"--leader-elect=false"}
	case strings.Contains(flag.Usage, "LoggingAlphaOptions"):
		return []string{"--feature-gates=LoggingAlphaOptions=true"}
	default:
		return nil
	}
}

// logLine matches the log, which some flags send to standard output, beside the configuration.
var logLine = regexp.MustCompile(`(?m)^([IWE]\d{4} |\{"ts":).*$`)

// asJSON gives nothing for text that is not YAML.
func asJSON(text string) json.RawMessage {
	document, _ := yaml.YAMLToJSON([]byte(logLine.ReplaceAllString(text, "")))
	return document
}

func fieldsOfDocument(document json.RawMessage, kinds []inspect.Kind) inspect.Fields {
	var head struct{ APIVersion, Kind string }
	if json.Unmarshal(document, &head) != nil {
		return nil
	}
	for _, kind := range kinds {
		if kind.APIVersion == head.APIVersion && kind.Name == head.Kind {
			return kind.Fields
		}
	}
	return nil
}

// blamedField gives the field in which validation has found a flag's value. That is the only sign
// for a flag that takes none of the samples. Messages may spell a path as Go does, after the kind.
func blamedField(log, value string, fields inspect.Fields) string {
	blame := regexp.MustCompile(`(?:\w+Configuration\.)?([\w.]+): (?:Invalid|Unsupported) value: \\?"` + regexp.QuoteMeta(value) + `\\?"`)
	if match := blame.FindStringSubmatch(log); match != nil {
		for path := range fields {
			if strings.EqualFold(path, match[1]) {
				return path
			}
		}
	}
	return ""
}
