package secret

import (
	"net/url"
	"strings"
)

// addresses hides the credentials in scheme://user:password@host, and in user:password@host.
// A URL's parser cannot say where they end: a password with / # or @ in it makes another URL, or none.
func (f *finder) addresses() {
	text := f.file.Content
	for at := 0; ; {
		next := strings.IndexByte(text[at:], '@')
		if next < 0 {
			return
		}
		sign := at + next
		at = sign + 1
		lead := leadOf(text, sign)
		if rest := restOf(text, at); rest == "" || strings.HasPrefix(rest, "sha256:") {
			continue
		}
		if password, found := passwordBefore(lead, restOf(text, at)); found {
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
	user := scheme + len("://")
	colon := wordEnd(lead, user, ":/ \t["+quotes)
	if colon == len(lead) {
		return user, looksLikePassword(lead[user:]) || len(lead)-user >= shortestKey // a token in place of a user
	}
	if lead[colon] == ':' && (isProxy(lead[:scheme]) && !strings.ContainsAny(lead[colon:], " \t") || !isSoundAddress(lead, user, colon)) {
		return colon + 1, !strings.Contains(lead[colon:], " --") && nextEntry(strings.ReplaceAll(lead[colon:], `"`, ""), ' ') == len(strings.ReplaceAll(lead[colon:], `"`, ""))
	}
	end := wordEnd(lead, user, " \t"+quotes)
	start, found = bareAddress(lead[end:], rest)
	return end + start, found
}

// isSoundAddress reports whether the colon after the start of a URL's authority is that of a port.
func isSoundAddress(lead string, authority, colon int) bool {
	end := wordEnd(lead, colon+1, "/, \t"+quotes)
	if end == len(lead) {
		return false
	}
	_, err := url.Parse("//host" + lead[colon:end])
	return colon > authority && end > colon+1 && (err == nil || afterReference(lead, colon+1) == end)
}

// bareAddress finds the password in an address without a scheme. Many things
// have a colon and an @ in them, so its name, its port or the password must give it away.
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
	return colon + 1, hasPort || isProxy(lead[:colon]) || looksLikePassword(strings.ReplaceAll(lead[colon+1:], "/", ""))
}

// isProxy reports whether a text ends in the name of a proxy's address, and perhaps the start of that.
func isProxy(text string) bool {
	name := text[:max(strings.LastIndexAny(text, "=:"), 0)]
	return strings.HasSuffix(strings.ToLower(strings.TrimRight(name, quotes+" ")), "proxy")
}
