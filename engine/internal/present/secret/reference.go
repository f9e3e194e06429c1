package secret

import (
	"regexp"
	"slices"
	"strings"
)

// longestReference is how many bytes are searched for the end of an expression.
const longestReference = 300

// referenceMarks open and close an expression of a template or a shell.
var referenceMarks = [][2]string{{"{{", "}}"}, {"${", "}"}, {"$(", ")"}, {"<%", "%>"}, {"%{", "}"}, {"#{", "}"}}

var (
	// variable is the first variable of an expression, with its attributes and keys, or the name that a look-up is given.
	variable = regexp.MustCompile(`^[^\w'"]*(?:[\w.\[\]'"]*?(?:lookup|hiera|alias|get|\bp)['"\]]*\((?:['"](?:env|vars)['"], *)?['"])?` +
		`(\w+(?:(?:\.|::?|\[['":]|['"]?\]\[['":])\w+)*)(\(?)`)
	// literal matches a quoted string. Its first group matches if the string is a name and not a value: a key in
	// brackets, or the first argument of a look-up.
	literal = regexp.MustCompile(`(\[|\]\(|(?:lookup|hiera|alias|get|\bp)['"\]]*\((?:['"]\w+['"], *)?)?(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")`)
	// shellFallback is what ${NAME:-value} gives if NAME is not set.
	shellFallback = regexp.MustCompile(`\$\{\w+:?[-=]([^}]+)\}`)

	// everydayNames are variable names too common to trace: treating one as a secret would mask unrelated values.
	everydayNames = []string{"item", "value", "name", "key", "data", "content", "stdout", "stdout_lines", "hostvars", "inventory_hostname"}
)

// afterReference returns the offset after the expression that starts at an offset, or that offset if none does.
func afterReference(text string, at int) int {
	if at == len(text) || strings.IndexByte("{$<%#", text[at]) < 0 {
		return at
	}
	window, _, _ := strings.Cut(text[at:min(len(text), at+longestReference)], "\n")
	for _, marks := range referenceMarks {
		if !strings.HasPrefix(window, marks[0]) {
			continue
		}
		if closing := strings.Index(window, marks[1]); closing > 0 {
			return at + closing + len(marks[1])
		}
	}
	if end := skip(window, 1, inVariable); window[0] == '$' && end > 1 {
		return at + end
	}
	return at
}

// wordEnd returns the offset of the first of some characters that stands outside an expression.
func wordEnd(text string, at int, ends string) int {
	for at < len(text) {
		if after := afterReference(text, at); after > at {
			at = after
		} else if strings.IndexByte(ends, text[at]) >= 0 {
			break
		} else {
			at++
		}
	}
	return at
}

// isReference reports whether a value only says where the secret comes from.
func isReference(value string) bool {
	if value == "" || afterReference(value, 0) < len(value) {
		return false
	}
	if value[0] == '$' && inVariable(value[1]) {
		return value == strings.ToUpper(value) // a password may start with a dollar too
	}
	return len(literalsIn(value)) == 0 && !strings.Contains(value, "default") && !strings.HasPrefix(value, "$(echo ")
}

// variablesIn returns the names of the variables that a value is made from.
func variablesIn(value string) []string {
	var names []string
	for at := 0; at < len(value); at++ {
		end := afterReference(value, at)
		if end == at {
			continue
		}
		expression := value[at:end]
		isCommand := strings.HasPrefix(expression, "$(") && expression != strings.ToUpper(expression)
		if match := variable.FindStringSubmatch(expression); match != nil && match[2] == "" && !isCommand {
			if name := lastPart(match[1]); strings.Trim(name, digits) != "" && !slices.Contains(everydayNames, name) {
				names = append(names, name)
			}
		}
		at = end - 1
	}
	return names
}

// lastPart returns a name without the classes, maps or folders that lead to it.
func lastPart(name string) string {
	return name[strings.LastIndexAny(name, `.:/'"`)+1:]
}

// literalsIn finds the values that an expression spells out, such as its fallbacks.
func literalsIn(expression string) []byteRange {
	var found []byteRange
	for _, match := range literal.FindAllStringSubmatchIndex(expression, -1) {
		if s := (byteRange{max(match[4], match[6]), max(match[5], match[7])}); match[2] < 0 && s.start < s.end {
			found = append(found, s)
		}
	}
	for _, match := range shellFallback.FindAllStringSubmatchIndex(expression, -1) {
		found = append(found, byteRange{match[2], match[3]})
	}
	return found
}
