package measure

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
)

const nonsense = "nonsense"

var (
	// offersChoice picks the flags that are worth a run, by their help.
	offersChoice = regexp.MustCompile(`(?i)\b(values|options|supported|modes?|one of|scope|policy to use)\b`)
	// choiceList finds the part of a refusal that says what would have been taken.
	choiceList = regexp.MustCompile(`(?i)(?:\b(?:allowed|valid|supported|known) \w+(?::| are)|must be one of:?|ProxyMode.*? must be) ` +
		`(.+?)(?:\. |, --|[\]\n(]|$)`)
	choiceWord = regexp.MustCompile(`[A-Za-z][\w/-]*(?:\.[\w/-]+)*`)
)

// allowedValues lists the values of a flag, if the binary refuses nonsense and says what it takes
// instead. Neither that message nor the help is trusted: every word that they offer is tried.
func (m *measurement) allowedValues(component string, flag inspect.Flag) []string {
	if !flag.TakesWord() || !offersChoice.MatchString(flag.Usage) {
		return nil
	}
	log := func(value string) string { return m.validate(component, "", "--"+flag.Name+"="+value).Stderr }
	return choices(flag, log)
}

// choices is allowedValues, given what the binary logs for each value.
func choices(flag inspect.Flag, log func(value string) string) []string {
	refusal := choiceList.FindStringSubmatch(withoutHelp(log(nonsense)))
	if refusal == nil {
		return nil
	}
	refused := func(value string) bool { return strings.Contains(withoutHelp(log(value)), refusal[1]) }
	listed := choiceWord.FindAllString(refusal[1], -1)
	if flag.Default != "" && !slices.Contains(listed, flag.Default) || refused(flag.Default) {
		return nil // the list is of something else
	}
	candidates := slices.Concat(listed, flag.Suggestions())
	slices.Sort(candidates)
	allowed := slices.DeleteFunc(slices.Compact(candidates), func(value string) bool { return value != flag.Default && refused(value) })
	if len(allowed) == 0 || !refused(strings.ToUpper(allowed[0])) {
		return nil // no list holds every way to spell a value
	}
	return allowed
}

// withoutHelp drops the help that some releases print beside an error: its lines are indented.
func withoutHelp(log string) string {
	var kept strings.Builder
	for line := range strings.Lines(log) {
		if !strings.HasPrefix(line, "  ") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
