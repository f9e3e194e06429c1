package inspect

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Flag is a flag as pflag holds it.
type Flag struct {
	Name, Shorthand, Type, Default, Bare string
	// Usage and Deprecation are upstream's sentences. Facts are taken from them; they are not stored.
	Usage, Deprecation string
	Hidden             bool
	// Field is the field of the config file that the flag sets.
	Field string
	// Choices are the only values that the flag takes, if it holds them itself.
	Choices []string
}

var quotedWord = regexp.MustCompile("['\"`]([\\w-]+)['\"`]")

// Suggestions lists the words that the flag's help quotes.
func (f Flag) Suggestions() []string {
	var words []string
	for _, quoted := range quotedWord.FindAllStringSubmatch(f.Usage, -1) {
		words = append(words, quoted[1])
	}
	return words
}

// TakesWord reports whether the flag's value is one piece of text.
func (f Flag) TakesWord() bool { return f.Type == "string" || strings.HasSuffix(f.Type, "Mode") }

func (f Flag) takesNumber() bool {
	return slices.Contains([]string{"int", "uint", "float", "Level", "quantity"}, strings.TrimRight(f.Type, "2346"))
}

// Samples lists values, other than the default, of which the flag should take at least one. Each is
// spelled as a config file would give it back.
func (f Flag) Samples() []string {
	var samples []string
	switch {
	case f.Bare == "true":
		samples = []string{"true", "false"}
	case f.takesNumber():
		samples = []string{"7"}
	case f.TakesWord():
		samples = append([]string{"192.0.2.0/24", "/dev/null"}, f.Suggestions()...)
	case f.Type == "duration":
		samples = []string{"13s", "7s", "17m0s"}
	case f.Type == "mapStringBool":
		samples = []string{"AllAlpha=false"}
	default:
		samples = []string{"192.0.2.7:77", "192.0.2.7", "192.0.2.0/24", "a=1", "a<1", "70-77", "a=b:NoSchedule", "0:memory=1Gi"}
	}
	return slices.DeleteFunc(samples, func(sample string) bool { return sample == f.Default })
}

// FieldSet names the one field that has taken the sample given to the flag. A flag that gives only a
// part of a value, such as the port of an address, is not the same setting as any field.
func (f Flag) FieldSet(sample string, before, after Settings) string {
	changed := after.Since(before)
	// A list or a map is spelled in its own way on the command line, so it must be all that has changed.
	takesSeveral := !f.TakesWord() && !f.takesNumber() && f.Bare == "" && len(changed) == 1
	var fields []string
	for path, value := range changed {
		if value == sample || value == strconv.Quote(sample) || takesSeveral && strings.ContainsAny(value[:1], "[{") {
			fields = append(fields, path)
		}
	}
	if len(fields) != 1 {
		return ""
	}
	return fields[0]
}
