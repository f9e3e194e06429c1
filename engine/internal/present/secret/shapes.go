package secret

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
)

const (
	tokenIDLength     = 6
	tokenSecretLength = 16
	// shortestKey is 16 bytes in base64, without the padding.
	shortestKey    = 22
	shortestHexKey = 32
)

var authorizationSchemes = []string{"basic", "bearer", "token", "apikey", "digest", "negotiate", "ntlm"}

// byShape finds what looks like a secret under any name, a misspelt one included.
func byShape(text string) []byteRange {
	found := slices.Concat(privateKeys(text), authorizations(text))
	runs(text, func(c byte) bool { return inName(c) || c == '.' }, func(s byteRange) {
		word := text[s.start:s.end]
		isJWT := strings.HasPrefix(word, "eyJ") && strings.Count(word, ".") >= 2
		if isJWT || strings.HasSuffix(text[:s.start], "Bearer ") && len(word) >= distinctiveLength {
			found = append(found, s)
		}
	})
	runs(text, isAlnum, func(s byteRange) {
		word := text[s.start:s.end]
		if strings.HasPrefix(word, "K10") && strings.HasPrefix(text[s.end:], "::") {
			// A token of k3s or RKE2: the hash of a certificate, and then a user and a password.
			found = append(found, byteRange{s.start, skip(text, s.end, func(c byte) bool { return c > ' ' && c != '"' && c != '\'' })})
		}
		if id := s.start - 1 - tokenIDLength; len(word) == tokenSecretLength && id >= 0 && isTokenID(text, id) {
			found = append(found, byteRange{id, s.end})
		} else if isHexKey(word) && !strings.HasSuffix(text[:s.start], "sha256:") {
			found = append(found, s)
		}
	})
	runs(text, inBase64, func(s byteRange) {
		word := text[s.start:s.end]
		if len(word) >= shortestKey && (isRandom(word) || encodesText(word) || isPaddedKey(word, text[s.end:])) && !strings.HasSuffix(text[:s.start], "sha256:") {
			found = append(found, byteRange{s.start, skip(text, s.end, func(c byte) bool { return c == '=' })})
		}
	})
	return found
}

// isTokenID reports whether the first half of a bootstrap token, and its dot, start at an offset.
func isTokenID(text string, at int) bool {
	dot := at + tokenIDLength
	alone := at == 0 || !isAlnum(text[at-1]) && text[at-1] != '.'
	// A setting's path, such as config.containerLogSize, has capitals and no digit. A mistyped token has both.
	token := text[at : dot+1+tokenSecretLength]
	return alone && text[dot] == '.' && skip(text, at, isAlnum) == dot &&
		(token == strings.ToLower(token) || strings.ContainsAny(token, digits))
}

func isHexKey(word string) bool {
	return len(word) >= shortestHexKey && strings.Trim(word, digits+"abcdefABCDEF") == ""
}

// isRandom reports whether a word looks like base64. Names and paths, by contrast, seldom switch between capitals,
// small letters and digits except to start a word.
func isRandom(word string) bool {
	changes := 0
	for i := 1; i < len(word); i++ {
		a, b := word[i-1], word[i]
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || isLower(a) && isUpper(b)) {
			changes++
		}
	}
	const charactersPerChange = 4
	hasCapitals := strings.ToLower(word) != word
	return hasCapitals && changes*charactersPerChange >= len(word)
}

// isPaddedKey reports whether a word and what follows it are 32 bytes in base64, which now and then do not look random.
func isPaddedKey(word, rest string) bool {
	rest, padded := strings.CutPrefix(rest, "=")
	return padded && len(word) == base64.RawStdEncoding.EncodedLen(32) && strings.IndexAny(rest+" ", spaces+quotes+`,]}\`) == 0
}

// encodesText reports whether a word is text in base64, such as a file that may hold secrets.
func encodesText(word string) bool {
	const group = 4
	data, err := base64.StdEncoding.DecodeString(word[:len(word)-len(word)%group])
	return err == nil && !slices.ContainsFunc(data, func(c byte) bool { return c > '~' || c < ' ' && !unicode.IsSpace(rune(c)) })
}

// privateKeys finds what stands between the first and last lines of a private key in PEM.
func privateKeys(text string) []byteRange {
	const header, footer = "PRIVATE KEY-----", "-----END"
	var found []byteRange
	for at := 0; ; {
		next := strings.Index(text[at:], header)
		if next < 0 {
			return found
		}
		at += next + len(header)
		if !strings.Contains(text[max(at-longestName/2, 0):at], "-----BEGIN") {
			continue
		}
		body, _, _ := strings.Cut(text[at:], footer)
		for line := range strings.Lines(body) {
			start := skip(text, at, isBlank)
			found = append(found, byteRange{start, start + len(strings.TrimSpace(line))})
			at += len(line)
		}
	}
}

// authorizations finds the credentials in an HTTP header, as a flag, a map or a list gives it.
func authorizations(text string) []byteRange {
	const header = "Authorization"
	var found []byteRange
	done := 0
	runs(text, isAlnum, func(name byteRange) {
		at := skip(text, name.end, oneOf(quotes))
		if !strings.EqualFold(name.of(text), header) || name.start < done || strings.IndexAny(text[at:min(at+1, len(text))], ":=") != 0 {
			return
		}
		at = skip(text, at+1, oneOf(spaces+quotes+"[-"))
		scheme := skip(text, at, isAlnum)
		if slices.Contains(authorizationSchemes, strings.ToLower(text[at:scheme])) && skip(text, scheme, isBlank) > scheme {
			at = skip(text, scheme, isBlank)
		} else if name.of(text) != header {
			return // the kubelet's field of that name
		}
		if done = wordEnd(text, at, spaces+quotes+",]}"); !isPlain(text[at:done]) {
			found = append(found, byteRange{at, done})
		}
	})
	return found
}
