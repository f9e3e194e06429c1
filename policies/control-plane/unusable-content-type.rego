# METADATA
# title: The client and the API server share no media type
# description: |
#   A component does not check these settings when it starts. With an unknown content type it can encode no request,
#   and if it accepts no type that the API server has, it gets no answer. The types are `application/json`,
#   `application/yaml`, `application/cbor` and `application/vnd.kubernetes.protobuf`.
# custom:
#   level: error
#   components: [kube-controller-manager, kube-scheduler, kubelet]
#   triggers: [--kube-api-content-type, config.contentType, config.clientConnection]
package rules.unusable_content_type

import data.lib.media
import data.lib.startup

types := {"application/json", "application/yaml", "application/cbor", "application/vnd.kubernetes.protobuf"}

remedy := "Use application/vnd.kubernetes.protobuf or application/json."

sent["--kube-api-content-type"] := input.flags["kube-api-content-type"] if input.component == "kube-controller-manager"

sent["config.clientConnection.contentType"] := input.config.clientConnection.contentType

sent["config.contentType"] := input.config.contentType if not startup.empty("--kubeconfig")

findings contains {"message": message, "blame": [name]} if {
	some name, text in sent
	text != ""
	not media.bare(text) in types
	message := $"\{{name}} is \"{text}\", so {input.component} can write nothing to the API server. {remedy}"
}

findings contains {"message": message, "blame": [name]} if {
	name := "config.clientConnection.acceptContentTypes"
	text := input.config.clientConnection.acceptContentTypes
	text != ""
	every item in split(text, ",") {
		not media.bare(item) in (types | {"*", "*/*", "application/*"})
	}
	message := $"\{{name}} is \"{text}\", so {input.component} can read nothing from the API server. {remedy}"
}
