package source

import (
	"slices"
	"strings"
)

// sealedStarts are how the files of ansible-vault, git-crypt, OpenSSL, GnuPG, age and Git LFS begin.
var sealedStarts = []string{
	"$ANSIBLE_VAULT", "\x00GITCRYPT", "U2FsdGVk", "-----BEGIN PKCS7", "-----BEGIN CMS", "-----BEGIN PGP MESSAGE",
	"-----BEGIN AGE ENCRYPTED", "age-encryption.org/", "version https://git-lfs",
}

// IsSealed reports whether a checkout holds a file only in a form that says
// nothing of its content: encrypted as a whole, or as a pointer of Git LFS.
func IsSealed(content string) bool {
	content = strings.TrimSpace(content)
	return slices.ContainsFunc(sealedStarts, func(start string) bool { return strings.HasPrefix(content, start) })
}
