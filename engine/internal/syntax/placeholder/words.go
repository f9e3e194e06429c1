package placeholder

import (
	"slices"
	"strconv"
	"strings"
)

// word reads a placeholder that has no delimiters: __X__, MASTER_ENDPOINT or x.x.x.x.
func (s *scanner) word(at int) token {
	word := leadingWord(s.text[at:])
	after := s.text[at+len(word):]
	if found := enclosed(word, "__", "__", isName); found.treatment == fill {
		return hole(len(word), found.name)
	}
	if length := secretLength(s.text[at:]); length > 0 && s.syntax == Data {
		return hole(length, "secret"+strconv.Itoa(at))
	}
	if length := maskedAddress(s.text[at:]); length > 0 {
		return hole(length, "address")
	}
	if length := s.changeMeLength(at, word); length > 0 {
		return hole(length, s.text[at:at+length])
	}
	if marker := s.marker(at); marker != "" {
		return hole(len(marker), marker)
	}
	if !isBareName(strings.Trim(word, "_")) && !s.isAddressName(at, word) || isKey(after) {
		return token{length: len(word)}
	}
	if s.syntax == Shell && s.before(at) != '=' || s.syntax == Service && s.assigns(word) {
		return token{length: len(word)}
	}
	return bare(word)
}

// isBareName reports whether a word in capitals looks like a placeholder, such as NODE_IP, and not like a real value,
// such as RBAC, IPVS or the name of a cipher suite.
func isBareName(word string) bool {
	if !isUpper(word) || isCipherSuite(word) || isYesOrNo(word) {
		return false
	}
	if strings.Contains(word, "_") {
		return true
	}
	if word = strings.TrimRight(word, "0123456789"); word[0] == 'X' && !strings.HasSuffix(word, "XXX") {
		word = strings.TrimRight(word, "X") // as in XVERSIONX
	}
	for ending := range strings.FieldsSeq(nameEndings) {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}

// isAddressName reports whether a value starts with a word such as master_ip. No real address or host name looks like
// that, so it is a placeholder.
func (s *scanner) isAddressName(at int, word string) bool {
	separator := strings.LastIndexByte(word, '_')
	if separator < 1 || !s.startsValue(at) {
		return false
	}
	ending := strings.ToLower(strings.TrimRight(word[separator+1:], "0123456789"))
	return slices.Contains([]string{"ip", "vip", "addr", "address", "cidr", "subnet", "port"}, ending)
}

func (s *scanner) startsValue(at int) bool {
	return strings.IndexByte("= \"'[", s.before(at)) >= 0 || strings.HasSuffix(s.text[:at], "://")
}

// changeMeLength returns the length of a dummy value such as changeme, your-token-here or xxxx, or 0 if there is none.
func (s *scanner) changeMeLength(at int, word string) int {
	if len(word) >= len("xxxx") && strings.Trim(word, "x") == "" {
		return len(word)
	}
	if strings.IndexByte("yYcCrR", word[0]) < 0 || !s.startsValue(at) {
		return 0
	}
	end := at
	for end < min(len(s.text), at+maxLength) && (isWordByte(s.text[end]) || s.text[end] == '-') {
		end++
	}
	phrase := strings.ToLower(strings.ReplaceAll(s.text[at:end], "_", "-"))
	if strings.HasPrefix(phrase, "your-") || slices.Contains([]string{"changeme", "change-me", "replaceme", "replace-me", "redacted"}, phrase) {
		return end - at
	}
	return 0
}

// isCipherSuite also accepts misspelt ones, and OpenSSL's names for them.
func isCipherSuite(word string) bool {
	return strings.Contains(word, "_SHA") && strings.Count(word, "_") > 2 || strings.HasPrefix(word, "TLS_") && strings.Count(word, "_") > 3
}

const nameEndings = "IP ADDR ADDRESS CIDR SUBNET RANGE HOST SERVER NAME PORT PODS DRIVER DNS DOMAIN ENDPOINT URL PATH DIR FILE VERSION " +
	"TOKEN HASH KEY SECRET CHANGEME REPLACEME PLACEHOLDER REDACTED TODO XXX"

// isKey reports whether a word is a key or an assigned variable, judging by the text after it.
func isKey(after string) bool {
	return strings.HasPrefix(strings.TrimLeft(after, " +"), "=") || after == ":" ||
		len(after) > 1 && after[0] == ':' && strings.IndexByte(" \t\r\n", after[1]) >= 0
}

// assigns reports whether the text sets a variable. If so, its bare name is a reference that lacks its dollar sign, and
// not a placeholder.
func (s *scanner) assigns(name string) bool {
	if s.assigned == nil {
		s.assigned = map[string]bool{}
		for at := 0; at < len(s.text); at++ {
			word := leadingWord(s.text[at:])
			at += len(word)
			// NODE_IP=NODE_IP does not count: there the value is a placeholder.
			if value, ok := strings.CutPrefix(s.text[at:], "="); ok && leadingWord(strings.TrimPrefix(value, `"`)) != word {
				s.assigned[word] = true
			}
		}
	}
	return s.assigned[name]
}

// maskedAddress returns the length of an address such as 10.x.x.x at the start of s, or 0.
func maskedAddress(s string) int {
	length, masked := 0, false
	for part := range 4 {
		if part > 0 {
			if !strings.HasPrefix(s[length:], ".") {
				return 0
			}
			length++
		}
		digits := length
		for digits < len(s) && digits < length+3 && strings.IndexByte("0123456789xX", s[digits]) >= 0 {
			masked = masked || s[digits] > '9'
			digits++
		}
		if digits == length {
			return 0
		}
		length = digits
	}
	if !masked || length < len(s) && isWordByte(s[length]) {
		return 0
	}
	return length
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_'
}

func leadingWord(s string) string {
	for i := range len(s) {
		if !isWordByte(s[i]) {
			return s[:i]
		}
	}
	return s
}

func isNotBlank(s string) bool { return strings.TrimSpace(s) != "" }

func isName(s string) bool { return s != "" && s[0] > '9' && leadingWord(s) == s }

func isUpper(s string) bool {
	return isName(s) && s[0] <= 'Z' && !strings.ContainsFunc(s, func(r rune) bool { return 'a' <= r && r <= 'z' })
}

// isPath accepts a name with dots and dashes, such as .cluster.api-port.
func isPath(s string) bool { return madeOf(strings.TrimPrefix(s, "."), ".-") }

// isPhrase accepts what people write between angle brackets, such as "your node's IP".
func isPhrase(s string) bool { return madeOf(s, ".-/' ") && !strings.HasSuffix(s, " ") }

func madeOf(s, punctuation string) bool {
	for i := range len(s) {
		if !isWordByte(s[i]) && strings.IndexByte(punctuation, s[i]) < 0 {
			return false
		}
	}
	return isName(leadingWord(s))
}

// secretLength returns the length of a value that SOPS has encrypted, or of a reference that 1Password's op or vals resolves, or 0.
func secretLength(text string) int {
	ends := " \t\r\n\"',]}"
	switch {
	case strings.HasPrefix(text, "ENC[AES256_GCM,"):
		line, _, _ := strings.Cut(text, "\n")
		return strings.IndexByte(line, ']') + 1
	case strings.HasPrefix(text, "op://"), strings.HasPrefix(text, "ref+") && strings.Contains(text[:min(len(text), len("ref+azurekeyvault://"))], "://"):
		if length := strings.IndexAny(text, ends); length >= 0 {
			return length
		}
		return len(text)
	}
	return 0
}
