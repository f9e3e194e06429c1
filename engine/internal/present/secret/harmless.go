package secret

import (
	"net/netip"
	"path"
	"slices"
	"strings"
	"time"
)

const (
	shortestPassword = 6
	// passwordSymbols are seldom found in names, addresses and paths.
	passwordSymbols = "!#%&*+^~"
)

// numberedWords removes common technical terms that contain a digit, so that they do not make a word look like a
// password.
var numberedWords = strings.NewReplacer("k8s", "", "K8s", "", "k3s", "", "IPv4", "", "IPv6", "", "ipv4", "", "ipv6", "")

var keyFileEndings = []string{".key", ".pem", ".crt", ".pub", ".csv", ".conf", ".json", ".yaml", ".yml"}

// hides reports whether a value is a secret, under a name of this suspicion.
func (s suspicion) hides(value string) bool {
	switch {
	case s == harmless, value == Mask, isPlain(value):
		return false
	case s == possible:
		return looksLikePassword(value)
	case s == likely:
		return !isMeasure(value) && !slices.Contains(keyFileEndings, path.Ext(value))
	}
	return true
}

// isPlain reports whether a value is no secret under any name: it is nothing, a switch, a path or a reference.
func isPlain(value string) bool {
	switch strings.ToLower(value) {
	case "", "true", "false", "yes", "no", "null", "~", "{}", "[]", "undef", "nil":
		return true
	}
	return isPath(value) || isReference(value)
}

// isPath reports whether a value is an absolute path, or one below a folder that a variable names.
func isPath(value string) bool {
	below := afterReference(value, 0)
	rest := value[below:]
	// A key in base64 may start with a slash too, and is found by its shape.
	return len(rest) > 1 && rest[0] == '/' && !isUpper(rest[1]) && (below > 0 || strings.Count(rest, "/") > 1) &&
		wordEnd(rest, 0, " \t\n"+passwordSymbols) == len(rest) &&
		!slices.ContainsFunc(strings.Split(rest, "/"), func(part string) bool { return part != strings.ToLower(part) && looksLikePassword(part) })
}

// isMeasure reports whether a value is a number, a duration or an address.
func isMeasure(value string) bool {
	_, notDuration := time.ParseDuration(value)
	_, notAddress := netip.ParseAddr(value)
	return notDuration == nil || notAddress == nil || strings.Trim(value, digits+"-") == ""
}

// looksLikePassword reports whether a word mixes letters with digits or symbols in a way that names, sizes and
// addresses do not.
func looksLikePassword(word string) bool {
	hasCapitals := word != strings.ToLower(word)
	switch {
	case len(word) < shortestPassword, word == strings.ToUpper(word), strings.ContainsAny(word, " \t\n/$<>(){}[]"), isMeasure(word),
		strings.HasPrefix(word, "-"), strings.HasPrefix(word, "VersionTLS"):
		return false
	case strings.ContainsAny(word[1:], passwordSymbols):
		return true
	}
	// A size has its digits first, and a host or a version has separators and no capitals.
	return strings.ContainsAny(numberedWords.Replace(strings.TrimLeft(word, digits+".")), digits) && (hasCapitals || !strings.ContainsAny(word, ".:-_,="))
}
