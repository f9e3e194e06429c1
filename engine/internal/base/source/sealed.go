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

// IsSealed reports whether a file's real content is hidden, because it is encrypted as a whole or is a Git LFS pointer.
func IsSealed(content string) bool {
	content = strings.TrimSpace(content)
	return slices.ContainsFunc(sealedStarts, func(start string) bool { return strings.HasPrefix(content, start) })
}
