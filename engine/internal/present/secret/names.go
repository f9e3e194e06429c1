package secret

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// suspicion is how much a name says that its value is a secret.
type suspicion uint8

const (
	harmless suspicion = iota
	// possible is a name such as key, whose value is a secret only if it looks like a password.
	possible
	// likely is a name such as token_id, whose value may well be a duration or a number.
	likely
	// certain is a name such as password.
	certain
)

const longestName = 80

var (
	// secretEndings mark a name as a secret's even without a word break before them, as in PGPASSWORD.
	secretEndings = []string{
		"token", "password", "passwd", "pswd", "passphrase", "passcode", "pass", "pwd", "pw", "psk", "secret", "keydata", "apikey",
		"accesskey", "secretkey", "privatekey", "certificatekey", "certkey", "encryptionkey", "accountkey", "authkey", "joinkey",
		"presharedkey", "activationcode",
	}
	// likelyEndings end the names of keys that may also be given as files, and of the halves of credentials.
	likelyEndings = []string{"sshkey", "serverkey", "userkey", "accesskeyid", "activationid"}
	secretParts   = []string{"token", "passw", "secret", "credential"}
	secretWords   = []string{"pass", "pw", "pwd", "cred", "creds", "pat", "jwt"}
	possibleWords = []string{"key", "auth", "authorization", "bearer", "cookie", "login", "salt", "sas", "sig", "signature", "code"}
	// harmlessEndings end names that are about a secret without holding it, such as token-file.
	harmlessEndings = []string{
		"file", "path", "dir", "name", "names", "ref", "url", "config", "type", "strategy", "policy", "provider", "providers",
		"audience", "audiences", "namespace", "version", "mode", "bypass", "compass", "multipass",
		"certhash", "certhashes", "caverification", // how kubeadm join checks the cluster's CA, which is public
		"initialclustertoken", // names an etcd cluster, often as "etcd"
	}
	// switchWords start the name of something that is on or off.
	switchWords = []string{"enable", "disable", "use", "allow", "skip"}
)

// suspect judges a name in any case style.
func suspect(name string) suspicion {
	if len(name) > longestName {
		return harmless
	}
	words := wordsOf(name)
	if len(words) == 0 {
		return harmless
	}
	joined, last := strings.Join(words, ""), words[len(words)-1]
	ends := func(ending string) bool { return strings.HasSuffix(joined, ending) }
	level := harmless
	switch {
	case slices.ContainsFunc(secretEndings, ends):
		level = certain
	case strings.HasSuffix(name, "_AUTH") && !ends("certauth") && !ends("anonymousauth"):
		level = likely
	case last == "auth" || last == "tokens" || last == "secrets":
		level = possible
	case hasSecretWord(words), strings.HasSuffix(name, "_KEY"), isMisspelt(last), slices.ContainsFunc(likelyEndings, ends):
		level = likely
	case slices.Contains(possibleWords, last):
		level = possible
	}
	switch {
	case level == harmless || slices.ContainsFunc(harmlessEndings, ends):
		return harmless
	case slices.Contains(switchWords, words[0]):
		return possible
	}
	return level
}

// hasSecretWord reports whether a name is about a secret, as DB_PASS_OLD is and credential_provider_images is not.
func hasSecretWord(words []string) bool {
	for i, word := range words {
		isSecret := slices.Contains(secretWords, word) || slices.ContainsFunc(secretParts, func(part string) bool { return strings.Contains(word, part) })
		if isSecret && (i+1 == len(words) || !slices.Contains(harmlessEndings, words[i+1])) {
			return true
		}
	}
	return false
}

// wordsOf splits a name into its words, in lower case and without digits.
func wordsOf(name string) []string {
	var words []string
	runs(name, isLetter, func(s byteRange) {
		for at := s.start + 1; at < s.end; at++ {
			if isLower(name[at-1]) && isUpper(name[at]) {
				words, s.start = append(words, strings.ToLower(name[s.start:at])), at
			}
		}
		words = append(words, strings.ToLower(name[s.start:s.end]))
	})
	return words
}

// isMisspelt reports whether a word is a misspelling of token, password or secret. That matters because a misspelt name
// causes a finding, which shows its line.
func isMisspelt(word string) bool {
	return slices.ContainsFunc([]string{"token", "password", "secret"}, func(right string) bool { return resembles(word, right) })
}

// resembles reports whether a word is another, but for one letter or the order of its letters.
func resembles(word, right string) bool {
	if word == "" || word[0] != right[0] || len(word) < len(right)-1 || len(word) > len(right)+1 {
		return false
	}
	sorted := func(s string) []byte { return slices.Sorted(slices.Values([]byte(s))) }
	return levenshtein.ComputeDistance(word, right) <= 1 || slices.Equal(sorted(word), sorted(right))
}

// holdsPasswords reports whether a name is that of a map whose every value is a secret, as in passwords: {admin: x}.
func holdsPasswords(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), "s")
	return strings.HasSuffix(name, "password") || strings.HasSuffix(name, "passphrase")
}
