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

// byShape finds what looks like a secret under any name, a misspelt one included.
func byShape(text string) []stretch {
	found := slices.Concat(privateKeys(text), urlPasswords(text), authorizations(text))
	runs(text, func(c byte) bool { return inName(c) || c == '.' }, func(s stretch) {
		word := text[s.start:s.end]
		isJWT := strings.HasPrefix(word, "eyJ") && strings.Count(word, ".") >= 2
		if isJWT || strings.HasSuffix(text[:s.start], "Bearer ") && len(word) >= distinctiveLength {
			found = append(found, s)
		}
	})
	runs(text, isAlnum, func(s stretch) {
		word := text[s.start:s.end]
		if id := s.start - 1 - tokenIDLength; len(word) == tokenSecretLength && id >= 0 && isTokenID(text, id) {
			found = append(found, stretch{id, s.end})
		} else if isHexKey(word) && !strings.HasSuffix(text[:s.start], "sha256:") {
			found = append(found, s)
		}
	})
	runs(text, inBase64, func(s stretch) {
		word := text[s.start:s.end]
		if len(word) >= shortestKey && (isRandom(word) || encodesText(word)) && !strings.HasSuffix(text[:s.start], "sha256:") {
			found = append(found, stretch{s.start, skip(text, s.end, func(c byte) bool { return c == '=' })})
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

// isRandom tells base64 from names and paths, which seldom change between
// capitals, small letters and digits except to start a word.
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

// encodesText reports whether a word is text in base64, such as a file that may hold secrets.
func encodesText(word string) bool {
	const group = 4
	data, err := base64.StdEncoding.DecodeString(word[:len(word)-len(word)%group])
	return err == nil && !slices.ContainsFunc(data, func(c byte) bool { return c > '~' || c < ' ' && !unicode.IsSpace(rune(c)) })
}

// privateKeys finds what stands between the first and last lines of a private key in PEM.
func privateKeys(text string) []stretch {
	const header, footer = "PRIVATE KEY-----", "-----END"
	var found []stretch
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
			found = append(found, stretch{start, start + len(strings.TrimSpace(line))})
			at += len(line)
		}
	}
}

// urlPasswords finds the password in scheme://user:password@host.
func urlPasswords(text string) []stretch {
	var found []stretch
	for at := 0; ; {
		next := strings.Index(text[at:], "://")
		if next < 0 {
			return found
		}
		start := at + next + len("://")
		at = skip(text, start, func(c byte) bool { return strings.IndexByte("/ \t\r\n\"'", c) < 0 })
		authority := text[start:at]
		if colon, end := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@'); 0 <= colon && colon < end {
			found = append(found, stretch{start + colon + 1, start + end})
		}
	}
}

// authorizations finds the credentials in an HTTP header, as a flag, a map or a list gives it.
func authorizations(text string) []stretch {
	const header = "Authorization"
	var found []stretch
	for at := 0; ; {
		next := strings.Index(text[at:], header)
		if next < 0 {
			return found
		}
		partOfName := at+next > 0 && isAlnum(text[at+next-1])
		at = skip(text, at+next+len(header), func(c byte) bool { return c == '"' || c == '\'' })
		if partOfName || !strings.HasPrefix(text[at:], ":") {
			continue
		}
		at = skip(text, at+1, func(c byte) bool { return strings.IndexByte(" \t\r\n\"'[-", c) >= 0 })
		if scheme := skip(text, at, isAlnum); slices.Contains([]string{"basic", "bearer", "token"}, strings.ToLower(text[at:scheme])) {
			at = skip(text, scheme, isBlank)
		}
		start := at
		at = skip(text, at, func(c byte) bool { return inBase64(c) || strings.IndexByte("-_.~=", c) >= 0 })
		found = append(found, stretch{start, at})
	}
}
