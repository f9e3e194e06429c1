package secret

import (
	"slices"
	"strings"
	"time"
)

type suspicion uint8

const (
	harmless suspicion = iota
	// likely is a name such as token_id, whose value may well be a path or a number.
	likely
	// certain is a name such as password.
	certain
)

const (
	shortestName = len("pass")
	longestName  = 80
)

var (
	secretEndings = []string{
		"token", "password", "passwd", "passphrase", "secret", "keydata", "apikey", "accesskey", "secretkey",
		"privatekey", "certificatekey", "encryptionkey", "accountkey", "authkey", "_pass", "_pwd",
	}
	secretParts     = []string{"token", "passw", "secret", "credential"}
	harmlessEndings = []string{
		"file", "path", "dir", "name", "names", "ref", "url", "config", "type", "strategy", "policy", "provider",
		"providers", "audience", "audiences", "namespace", "tokens", "secrets", "version", "mode", "auth",
	}
)

func suspect(name string) suspicion {
	if len(name) < shortestName || len(name) > longestName {
		return harmless
	}
	lower := strings.ToLower(name)
	joined := strings.ReplaceAll(strings.ReplaceAll(lower, "-", ""), "_", "")
	ends := func(ending string) bool { return strings.HasSuffix(joined, ending) || strings.HasSuffix(lower, ending) }
	switch {
	case ends("initialclustertoken"): // names an etcd cluster, often as "etcd"
		return harmless
	case slices.ContainsFunc(secretEndings, ends):
		return certain
	case slices.ContainsFunc(secretParts, func(part string) bool { return strings.Contains(joined, part) }) &&
		!slices.ContainsFunc(harmlessEndings, ends):
		return likely
	}
	return harmless
}

// Named reports whether a value is a secret, to judge by the name that it has.
func Named(name, value string) bool { return suspect(name).hides(value) }

func (s suspicion) hides(value string) bool {
	if s == harmless || value == "" || isReference(value) {
		return false
	}
	switch strings.ToLower(value) {
	case "true", "false", "yes", "no", "null", "~", "{}", "[]", Mask:
		return false
	}
	// A key's path has a dot or is short; a key in base64 that starts with a slash is found by its shape.
	if value[0] == '/' && strings.Count(value, "/") > 1 {
		return false
	}
	_, err := time.ParseDuration(value)
	return s == certain || err != nil && strings.Trim(value, digits+"-") != "" && !strings.ContainsAny(value[:1], "[{")
}

// referenceMarks open and close an expression of a template or a shell.
var referenceMarks = [][2]string{{"{{", "}}"}, {"${", "}"}, {"$(", ")"}, {"<%", "%>"}}

// isReference reports whether a value only says where the secret comes from.
func isReference(value string) bool {
	for _, pair := range referenceMarks {
		if strings.HasPrefix(value, pair[0]) && strings.HasSuffix(value, pair[1]) {
			return !strings.Contains(value, "default") && !strings.Contains(value, ":-") // which give a fallback
		}
	}
	return len(value) > 1 && value[0] == '$' && value == strings.ToUpper(value) && skip(value, 1, inName) == len(value)
}

// byName finds the values of secret names, in YAML, JSON, env files, command
// lines and manifests alike. It reads lines and not documents, since the
// text may be a template or may not parse.
func byName(text, separators string) []stretch {
	var found []stretch
	done := 0
	runs(text, inName, func(name stretch) {
		if name.start < done {
			return
		}
		level := suspect(text[name.start:name.end])
		if level == harmless {
			return
		}
		for _, value := range valuesAfter(text, name, separators) {
			if level.hides(text[value.start:value.end]) {
				found = append(found, value)
			}
			// A harmless value is not skipped if it is short, as another secret may lie in it.
			if value.end-value.start > longestName {
				done = value.end
			}
		}
	})
	return found
}

// valuesAfter finds what is assigned to a name: one stretch, or one for each line of a block.
func valuesAfter(text string, name stretch, separators string) []stretch {
	at := skip(text, name.end, func(c byte) bool { return c == '"' || c == '\'' || c == '\\' })
	next := skip(text, at, isBlank)
	rest := text[next:]
	switch {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"):
		return nil
	case strings.HasPrefix(rest, "=>"):
		return []stretch{valueAt(text, skip(text, next+2, isBlank), ",\r\n")}
	case strings.HasPrefix(rest, "=") && next > at:
		return []stretch{valueAt(text, skip(text, next+1, isBlank), "\r\n")}
	case strings.HasPrefix(rest, "="):
		return []stretch{valueAt(text, next+1, wordEnds(text, name, next+1))}
	case !strings.Contains(separators, ":"):
		return nil
	case strings.HasPrefix(rest, ":"):
		return yamlValue(text, name.start, next+1)
	}
	// What remains is "--token VALUE", on one line or in a list, and "name: token" with its "value:".
	next = skip(text, at, func(c byte) bool { return strings.IndexByte(" \t\r\n,\\", c) >= 0 })
	if key := strings.TrimLeft(text[next:], `"'`); strings.HasPrefix(key, "value") {
		if colon := skip(text, len(text)-len(key)+len("value"), func(c byte) bool { return c == '"' || c == '\'' }); strings.HasPrefix(text[colon:], ":") {
			return yamlValue(text, next, colon+1)
		}
	}
	if strings.HasPrefix(text[next:], "- ") {
		next = skip(text, next+1, isBlank)
	}
	value := valueAt(text, next, " \t\r\n\"'")
	if !strings.HasPrefix(text[name.start:], "--") || next == at || strings.HasPrefix(text[value.start:], "-") {
		return nil
	}
	return []stretch{value}
}

// wordEnds gives the characters that end the unquoted value that starts at an offset, after "name=".
func wordEnds(text string, name stretch, value int) string {
	word, before := text[name.start:name.end], "\n"
	if name.start > 0 {
		before = text[name.start-1 : name.start]
	}
	switch {
	case word[0] == '-', strings.HasPrefix(text[value:], "$"):
		return " \t\r\n\"'"
	case word != strings.ToUpper(word):
		return " \t\r\n\"'," // an entry of a list, such as a feature gate
	case strings.ContainsAny(before, "\n\"'"):
		return "\r\n" + before // a line of an env file, or an assignment in quotes
	}
	return " \t\r\n\"'"
}

// valueAt returns a quoted value without its quotes, a template expression, or a word.
func valueAt(text string, at int, ends string) stretch {
	if strings.HasPrefix(text[at:], `\"`) {
		return stretch{at + 2, skip(text, at+2, func(c byte) bool { return c != '\\' && c != '\n' })}
	}
	if at < len(text) && (text[at] == '"' || text[at] == '\'') {
		end := at + 1
		for end < len(text) && text[end] != text[at] && text[end] != '\n' {
			if text[end] == '\\' && end+1 < len(text) {
				end++
			}
			end++
		}
		return stretch{at + 1, end}
	}
	end := at
	window, _, _ := strings.Cut(text[at:min(len(text), at+longestName)], "\n")
	for _, pair := range referenceMarks {
		if closing := strings.Index(window, pair[1]); closing > 0 && strings.HasPrefix(window, pair[0]) {
			end += closing + len(pair[1])
		}
	}
	return stretch{at, skip(text, end, func(c byte) bool { return strings.IndexByte(ends, c) < 0 })}
}

// yamlValue finds the scalar that follows the colon of the key at an offset.
func yamlValue(text string, key, at int) []stretch {
	ends := "\r\n"
	if lead := strings.TrimRight(text[max(key-longestName, 0):key], " \t\"'"); lead != "" && strings.ContainsAny(lead[len(lead)-1:], "{[,") {
		ends += ",]}" // the key is in a map in braces
	}
	value := valueAt(text, afterProperties(text, at), ends)
	if value.start > 0 && (text[value.start-1] == '"' || text[value.start-1] == '\'') {
		return []stretch{value}
	}
	written, _, _ := strings.Cut(" "+text[value.start:value.end], " #")
	written = strings.Trim(written, " \t")
	if strings.Trim(written, "|>+-") != "" {
		return []stretch{{value.start, value.start + len(strings.TrimSuffix(written, ","))}}
	}
	indent := key - strings.LastIndexByte(text[max(key-longestName, 0):key], '\n') - max(key-longestName, 0) - 1
	var lines []stretch
	at = value.end
	for line := range strings.Lines(text[at:]) {
		content := strings.TrimLeft(line, " \t")
		start := at + len(line) - len(content)
		content = strings.TrimRight(content, " \t\r\n")
		nested := written == "" && (strings.Contains(content+" ", ": ") || strings.HasPrefix(content, "#"))
		if content != "" && (start-at <= indent || nested) {
			break
		}
		lines, at = append(lines, stretch{start, start + len(content)}), at+len(line)
	}
	return lines
}

// afterProperties skips blanks, and the anchor or tag that may stand before a value in YAML.
func afterProperties(text string, at int) int {
	at = skip(text, at, isBlank)
	if strings.HasPrefix(text[at:], "&") || strings.HasPrefix(text[at:], "!!") {
		if end := skip(text, at+1, func(c byte) bool { return inName(c) || c == '!' }); end < len(text) && isBlank(text[end]) {
			return skip(text, end, isBlank)
		}
	}
	return at
}
