package stated

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/outline"
)

// definition gives a name a version, or an expression that may lead to one.
type definition struct {
	// name is the variable or key. One that says too little alone, such as "version", follows the keys that it lies under.
	name  string
	value source.Text
	// isDefault says that the value yields to any other of that name.
	isDefault bool
}

var (
	// assignment matches a name and what gives it a value, in any of the languages.
	assignment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^\s*ENV[ \t]+(\w+)[ \t]+|([A-Za-z_][\w.-]*(?:(?:::|/)[\w.-]+)*)["'\]]*[ \t]*(:-|[:?]=|=>|=|:)[ \t]*)(?:&\w+[ \t]+|!!str[ \t]+)?`)
	})
	// fallback matches what leads to the default in an expression: ${1:-, default(, or ||.
	fallback = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\w:[-=]|\b(?:default|d)[( ]|\|\| *|\bor +|\b(?:fetch|coalesce|optional|get)\([^()]*, *)["']?`)
	})
	// blockName matches the name of what other lines are indented under: a key, or the label of a block.
	blockName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\s-]*(?:(?:variable|output) +)?["']?([\w.:-]*\w(?: +"[\w-]+")*)`)
	})
	// lastName matches the name before a brace.
	lastName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.-]+$`) })
	// channelAddress matches the channel of a minor, as an upgrade plan names it.
	channelAddress = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`update\.(k3s|rke2)\.io/v1-release/channels/(v1\.\d+)`)
	})
	identifier = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[A-Za-z_]\w*(?:(?:\.|::|["']?\]?\[["'])[A-Za-z_]\w*)*`)
	})
)

// definitionsIn returns those of a line whose value has a version, a moving label or an expression. In a
// text that uses a version, any variable may pass it on. Elsewhere only one that has to do with versions does.
func definitionsIn(line outline.Line, hasUses bool) (found []definition) {
	text := line.String()
	mayDefine := hasNumber(text) || hasExpression(text) && (hasUses || mentionsVersion(text))
	if len(text) > maxLine || !mayDefine || isMessage(text) {
		return nil
	}
	if at := channelAddress().FindStringSubmatchIndex(text); at != nil {
		return []definition{{name: text[at[2]:at[3]] + "_channel", value: line.Slice(at[4], at[5])}}
	}
	for _, at := range assignment().FindAllStringSubmatchIndex(text, -1) {
		key, operator := text[max(at[2], at[4]):max(at[3], at[5])], text[max(at[6], 0):max(at[7], 0)]
		rest := line.From(at[1])
		if strings.HasPrefix(rest.String(), "=") || strings.HasSuffix(text[:at[0]], "--") && !strings.Contains(key, "version") {
			continue
		}
		d := definition{value: valueAt(rest), isDefault: operator == ":-" || operator == "?=" || strings.HasSuffix(text[:at[0]], "${")}
		if d.value.Len() == 0 {
			continue
		}
		var declared bool
		d.name, declared = fullName(key, text[:at[0]], line.Outer)
		d.isDefault = d.isDefault || declared
		found = append(found, d)
		if number := defaultIn(d.value); number.Len() > 0 {
			found = append(found, definition{name: d.name, value: number, isDefault: true})
		}
	}
	return found
}

func hasExpression(line string) bool {
	return signs.ContainsAny(line, []string{"$", "{", "var.", "local.", "latest", "stable"})
}

func mentionsVersion(line string) bool {
	return containsFold(line, "ver") || containsFold(line, "release") || containsFold(line, "minor") || containsFold(line, "channel")
}

// hasNumber reports whether a text has what could be a version of Kubernetes, as opposed to a part of an address.
func hasNumber(text string) bool {
	for at := 0; ; at += len("1.") {
		next := strings.Index(text[at:], "1.")
		if next < 0 {
			return false
		}
		at += next
		if rest := text[at+len("1."):]; (at == 0 || !isDigit(text[at-1]) && text[at-1] != '.') && rest != "" && (rest[0] == '9' || len(rest) > 1 && isDigit(rest[0]) && isDigit(rest[1])) {
			return true
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// valueAt returns the version, label or expression that a text starts with, or empty text.
func valueAt(rest source.Text) source.Text {
	rest = rest.From(rest.Len() - len(strings.TrimLeft(rest.String(), `"'\`)))
	word := rest.Slice(0, wordLength(rest.String()))
	switch text := word.String(); {
	case Minor(text) != 0, text == "latest", text == "stable", leadingExpression().MatchString(text) && text[0] != '[':
		return word
	case strings.HasPrefix(text, "var."), strings.HasPrefix(text, "local."), strings.HasPrefix(text, "ENV"), strings.Contains(text, "("):
		return rest
	}
	return source.Text{}
}

// defaultIn returns the version that an expression falls back on, or empty text.
func defaultIn(expression source.Text) source.Text {
	if text := expression.String(); Minor(text) == 0 && hasNumber(text) {
		for _, at := range fallback().FindAllStringIndex(text, -1) {
			if end := at[1] + wordLength(text[at[1]:]); Minor(text[at[1]:end]) != 0 {
				return expression.Slice(at[1], end)
			}
		}
	}
	return source.Text{}
}

// maxName is the length of the longest name that is read.
const maxName = 80

// fullName adds to a key what it needs of the keys around it, which may stand before it on its line. The key
// "default" stands for the variable that it is declared in.
func fullName(key, before string, outer []source.Text) (name string, declared bool) {
	var around []string
	for _, line := range outer {
		if match := blockName().FindStringSubmatch(line.String()[:min(line.Len(), maxLine)]); match != nil {
			around = append(around, match[1])
		}
	}
	var open []string
	for at, c := range before {
		if c == '{' {
			open = append(open, lastName().FindString(strings.TrimRight(before[max(0, at-maxName):at], `"':= `)))
		} else if c == '}' && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	around = append(around, slices.DeleteFunc(open, func(name string) bool { return name == "" })...)
	if declared = key == "default" && len(around) > 0; declared {
		key, around = around[len(around)-1], around[:len(around)-1]
	}
	// The version of a provider, of a test matrix or of a cloud's own cluster is told only by what it lies in.
	if at := slices.IndexFunc(around, isOtherBlock); at >= 0 {
		return strings.Join(append(around[at:], key), "."), declared
	}
	for name = key; len(around) > 0 && saysLittle(name); around = around[:len(around)-1] {
		name = around[len(around)-1] + "." + name
	}
	return name, declared
}

func isOtherBlock(name string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return word == "provider" || word == "providers" || word == "matrix" || isManaged(word)
	})
}

// saysLittle reports whether a name could be that of any product's version.
func saysLittle(name string) bool {
	return !slices.ContainsFunc(wordsOf(name), func(word string) bool {
		role := roleOf(word)
		return role != ofVersion && role != ofForm && role != ofPart && len(word) > 1
	}) && !strings.Contains(name, "_")
}

// handle returns the end of a name by which an expression reads it: k8s_version for var.k8s_version, and k8s.version for all["k8s"]["version"].
func handle(name string) string {
	keys := strings.FieldsFunc(name, func(c rune) bool { return strings.ContainsRune(`.:[]"'`, c) })
	if len(keys) > 1 && (keys[0] == "var" || keys[0] == "local" || keys[0] == "locals") {
		keys = keys[1:]
	}
	if len(keys) > 1 && saysLittle(keys[len(keys)-1]) {
		return strings.Join(keys[len(keys)-2:], ".")
	}
	return strings.TrimPrefix(strings.Join(keys[max(len(keys)-1, 0):], ""), "TF_VAR_")
}

// readsOf returns the handles of the names in an expression.
func readsOf(value string) (handles []string) {
	if Minor(value) == 0 {
		for _, name := range identifier().FindAllString(value, -1) {
			// The last of several keys may be a method, as in k8s_version.split('.').
			handles = append(handles, handle(name), handle(name[:max(strings.LastIndexByte(name, '.'), 0)]))
		}
	}
	return slices.DeleteFunc(handles, func(handle string) bool { return handle == "" })
}
