# METADATA
# title: The issuer of a JWT authenticator is incomplete or malformed
# description: |
#   Each authenticator in `jwt` has an `issuer` with an `https` URL of its own, without a user name, a query or a
#   fragment, and at least one audience. Several audiences need `audienceMatchPolicy: MatchAny`.
#   `certificateAuthority` holds PEM text, and not a path. 1.29 takes exactly one authenticator, with one audience.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [documents.AuthenticationConfiguration]
package rules.invalid_jwt_issuer

import data.lib.document
import data.lib.startup

root := "documents.AuthenticationConfiguration"

config := input.documents.AuthenticationConfiguration

issuers[[root, "jwt", i, "issuer"]] := authenticator.issuer if some i, authenticator in config.jwt

findings contains document.required(root, config, "jwt", "The AuthenticationConfiguration") if input.minor == 29

findings contains document.at_most(root, config, "jwt", most_authenticators)

findings contains document.at_most(at, issuer, "audiences", 1) if {
	input.minor == 29
	some at, issuer in issuers
}

findings contains document.required([root, "jwt", i], authenticator, "issuer", "A JWT authenticator") if {
	some i, authenticator in config.jwt
}

findings contains document.required(at, issuer, key, "The issuer") if {
	some at, issuer in issuers
	some key in ["url", "audiences"]
}

findings contains startup.refusal([[at, key]], $"The issuer's {key} {fault}", "Give a plain https URL.") if {
	some at, issuer in issuers
	some key in ["url", "discoveryURL"]
	issuer[key] != ""
	fault := startup.issuer_fault(issuer[key])
}

findings contains startup.refusal(
	[[root, "jwt", later, "issuer", key], [root, "jwt", first, "issuer", key]],
	$"Two issuers have the same {key}",
	"Merge them, and list the audiences of both.",
) if {
	some key in ["url", "discoveryURL"]
	urls := [document.known(document.known(item, "issuer"), key) | some item in config.jwt]
	some [later, first] in kube.repeats(urls)
}

findings contains startup.refusal(
	[[at, "discoveryURL"], [at, "url"]],
	"discoveryURL is the same as the issuer's url",
	"Remove it, or give the full address of the discovery document.",
) if {
	some at, issuer in issuers
	issuer.url != ""
	trim_right(issuer.discoveryURL, "/") == trim_right(issuer.url, "/")
}

findings contains startup.refusal(
	[[at, "url"], ["--service-account-issuer", i]],
	"The issuer's url is also a --service-account-issuer",
	"Give service accounts an issuer of their own.",
) if {
	input.minor >= 30
	some at, issuer in issuers
	some i, url in input.flags["service-account-issuer"]
	url == issuer.url
}

findings contains startup.refusal([[at, "audiences", i]], "An item of audiences is empty", "Remove it.") if {
	some at, issuer in issuers
	some i, audience in issuer.audiences
	audience == ""
}

findings contains finding if {
	some at, issuer in issuers
	some finding in document.listed_twice(at, issuer, "audiences")
}

findings contains startup.mended(finding, edit) if {
	input.minor >= 30
	some at, issuer in issuers
	count(issuer.audiences) > 1
	not document.filled(issuer, "audienceMatchPolicy")
	finding := startup.refusal(
		[[at, "audienceMatchPolicy"], [at, "audiences", 1]],
		"The issuer has several audiences but no audienceMatchPolicy",
		"Set it to MatchAny.",
	)
	edit := {"op": "set", "setting": [at, "audienceMatchPolicy"], "value": "MatchAny"}
}

findings contains document.one_of(at, issuer, key, allowed) if {
	some at, issuer in issuers
	some key, allowed in {"audienceMatchPolicy": ["MatchAny"], "egressSelectorType": ["controlplane", "cluster"]}
}

findings contains startup.refusal(
	[[at, "certificateAuthority"]],
	"certificateAuthority holds no PEM certificate",
	"Paste the certificate itself, with its line breaks, and not a path or base64.",
) if {
	some at, issuer in issuers
	issuer.certificateAuthority != ""
	kube.is_pem_certificate(issuer.certificateAuthority) == false
}

findings contains startup.refusal(
	[[at, "egressSelectorType"], $"gates.{gate}"],
	$"egressSelectorType needs the feature gate {gate}, which is off",
	"Turn the gate on, or remove the field.",
) if {
	gate := "StructuredAuthenticationConfigurationEgressSelector"
	input.gates[gate] == false
	some at, issuer in issuers
	issuer.egressSelectorType != ""
}

most_authenticators := 1 if {
	input.minor == 29
} else := 64
