package secret

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// rubyVariable matches the text before an @ that starts a Ruby variable, or is a shell's $@.
	rubyVariable = regexp.MustCompile(`(?:%=|[#$]\{\w*\[?|<%[^>]*[([]| |"\$|^)$`)
	// nextWord starts another flag or assignment, and so cannot be part of a password.
	nextWord = regexp.MustCompile(` (?:--|"?\w+=)`)
	// userPrefixes start user names that contain a colon and an @, such as oidc:jane@example.com, and so hold no
	// password.
	userPrefixes = []string{"system", "oidc", "mailto", "arn", "user", "group", "serviceAccount"}
)

// addresses hides the credentials in scheme://user:password@host, and in user:password@host. A URL parser is of no use
// here: a password that contains / # or @ parses as a different URL, or not at all.
func (f *finder) addresses() {
	text := f.file.Content
	for at := 0; ; {
		next := strings.IndexByte(text[at:], '@')
		if next < 0 {
			return
		}
		sign := at + next
		at = sign + 1
		lead := lineBefore(text, sign)
		rest := lineFrom(text, at)
		if rest == "" || strings.HasPrefix(rest, "sha256:") || rubyVariable.MatchString(lead[max(len(lead)-longestName, 0):]) {
			continue
		}
		if password, found := passwordBefore(lead, rest); found {
			f.assign(certain, f.file.Text().Slice(sign-len(lead)+password, sign))
		}
	}
}

// passwordBefore returns where the password starts in what leads up to an @.
func passwordBefore(lead, rest string) (start int, found bool) {
	scheme := strings.LastIndex(lead, "://")
	if scheme < 0 {
		return bareAddress(lead, rest)
	}
	if outer := strings.LastIndex(lead[:scheme], "://"); outer >= 0 && !strings.ContainsAny(lead[outer:scheme], "@,;= \t"+quotes) {
		scheme = outer // the password has :// in it
	}
	user := scheme + len("://")
	colon := wordEnd(lead, user, ":/ \t["+quotes)
	if colon == len(lead) {
		return user, strings.HasSuffix(strings.TrimSuffix(lead[:scheme], "s"), "http") // a token in place of a user
	}
	end := wordEnd(lead, user, " \t")
	// A password may have spaces in it, but not once an @ has ended it.
	unbroken := end == len(lead) || !strings.Contains(lead[user:end], "@") && !nextWord.MatchString(lead[colon:])
	if lead[colon] == ':' && unbroken && (isProxy(lead[:scheme]) && end == len(lead) || !isPortColon(lead, user, colon)) {
		return colon + 1, true
	}
	start, found = bareAddress(lead[end:], rest)
	return end + start, found
}

// isPortColon reports whether the first colon in a URL's authority starts a port, and not a password.
func isPortColon(lead string, authority, colon int) bool {
	end := wordEnd(lead, colon+1, "/, \t"+quotes)
	if end == len(lead) {
		return false
	}
	return colon > authority && end > colon+1 && (skip(lead, colon+1, isDigit) == end || afterReference(lead, colon+1) == end)
}

// bareAddress finds the password in an address without a scheme.
func bareAddress(lead, rest string) (start int, found bool) {
	word := 0
	for at := 0; at < len(lead); at++ {
		if at = wordEnd(lead, at, " \t"); at < len(lead) {
			word = at + 1
		}
	}
	colon := wordEnd(lead, word, ":")
	if colon == word || colon >= len(lead)-1 {
		return 0, false
	}
	host, port, _ := strings.Cut(rest[:wordEnd(rest, 0, "/, \t"+quotes)], ":")
	hasPort := port != "" && isDigit(port[0]) || strings.HasPrefix(host, "tcp(")
	user := lead[max(strings.LastIndexAny(lead[:colon], "=[,"+quotes)+1, word):colon]
	return colon + 1, hasPort || isProxy(lead[:colon]) || isAlnum(rest[0]) && (!slices.Contains(userPrefixes, user) || looksLikePassword(lead[colon+1:]))
}

// isProxy reports whether a text ends in a setting such as https_proxy=, perhaps followed by the start of its value.
func isProxy(text string) bool {
	name := text[:max(strings.LastIndexAny(text, "=:"), 0)]
	return strings.HasSuffix(strings.ToLower(strings.TrimRight(name, quotes+" ")), "proxy")
}
