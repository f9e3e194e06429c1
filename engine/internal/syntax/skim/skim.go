// Package skim reads lines of configuration without parsing it, so that it works on broken files and templates too.
package skim

import (
	"iter"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// ContentLines yields the lines that are not blank, a comment, or a template's.
func ContentLines(content string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// systemd also takes a lone CR for a line end.
		for line := range strings.FieldsFuncSeq(content, func(r rune) bool { return r == '\n' || r == '\r' }) {
			trimmed := strings.TrimSpace(line)
			if trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';' || source.StartsWithHole(trimmed) || startsWithAny(trimmed, "{{", "{%", "{#", "%{", "${", "<%") {
				continue
			}
			if !yield(strings.TrimRight(line, " \t")) {
				return
			}
		}
	}
}

// FirstLine returns the first of those lines, trimmed.
func FirstLine(content string) string {
	for line := range ContentLines(strings.TrimPrefix(content, string(source.UTF8))) {
		return strings.TrimSpace(line)
	}
	return ""
}

// NoBreakSpace comes with text that is copied from a web page.
const NoBreakSpace = "\u00a0"

// KeyOf splits a line of YAML or JSON such as "kind: Pod".
func KeyOf(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(strings.ReplaceAll(line, NoBreakSpace, " "), ":")
	if !ok || value != "" && value[0] != ' ' && value[0] != '\t' && !strings.HasSuffix(key, `"`) {
		return "", "", false
	}
	value, _, _ = strings.Cut(value, " #")
	return strings.Trim(key, " \t\"'"), strings.Trim(value, " \t\"',"), true
}

// IsIdentifier reports whether a text is made of letters, digits and underscores.
func IsIdentifier(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
}

func startsWithAny(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
