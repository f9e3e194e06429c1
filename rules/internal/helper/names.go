package helper

import "strings"

const (
	lowerOrDigit  = "abcdefghijklmnopqrstuvwxyz" + digits
	letterOrDigit = "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + lowerOrDigit

	maxLabel     = 63
	maxSubdomain = 253
)

var (
	_ = predicate("dns_label", isDNSLabel)
	_ = predicate("dns_subdomain", isDNSSubdomain)
	_ = predicate("qualified_name", isQualifiedName)
	_ = predicate("label_value", isLabelValue)
)

// isWord reports whether text is made of letters, with joiners allowed between its ends.
func isWord(text, letters, joiners string) bool {
	return text != "" && strings.Trim(text, letters+joiners) == "" && strings.Trim(text, joiners) == text
}

func isDNSLabel(text string) bool { return len(text) <= maxLabel && isWord(text, lowerOrDigit, "-") }

// isDNSSubdomain does not limit the length of each label, since Kubernetes does not.
func isDNSSubdomain(text string) bool {
	for label := range strings.SplitSeq(text, ".") {
		if !isWord(label, lowerOrDigit, "-") {
			return false
		}
	}
	return len(text) <= maxSubdomain
}

func isQualifiedName(text string) bool {
	prefix, name, hasPrefix := strings.Cut(text, "/")
	if !hasPrefix {
		name = text
	}
	return (!hasPrefix || isDNSSubdomain(prefix)) && name != "" && isLabelValue(name)
}

func isLabelValue(text string) bool {
	return text == "" || len(text) <= maxLabel && isWord(text, letterOrDigit, "-_.")
}
