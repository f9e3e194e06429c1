package helper

import (
	"encoding/asn1"
	"encoding/base64"
	"encoding/pem"
)

var (
	_ = predicate("base64", func(text string) bool { _, ok := base64Size(text); return ok })
	_ = unary("base64_size", base64Size)
	_ = predicate("pem_certificate", isPEMCertificate)
)

// base64Size gives the length alone, so that no rule can put a key into a message by accident.
func base64Size(text string) (int64, bool) {
	data, err := base64.StdEncoding.DecodeString(text)
	return int64(len(data)), err == nil
}

// isPEMCertificate checks only a certificate's outer structure, since releases of Go differ on which contents they accept.
func isPEMCertificate(text string) bool {
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		var outline struct{ Body, Algorithm, Signature asn1.RawValue }
		if _, err := asn1.Unmarshal(block.Bytes, &outline); err == nil && block.Type == "CERTIFICATE" {
			return true
		}
	}
	return false
}
