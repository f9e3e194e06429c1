# METADATA
# title: The user data of an EKS node does not reach the kubelet
# description: |
#   nodeadm reads the first document of each MIME part of the type `application/node.eks.aws`, and only
#   Amazon Linux 2023 has it. That image has no working `bootstrap.sh`. It is an error where the user data is refused,
#   and a warning where the node starts without these settings.
# custom:
#   level: error
#   components: [eks]
#   triggers: [facts.ineffectiveUserData]
package rules.ineffective_user_data

findings contains {"message": message, "level": level, "blame": [["facts.ineffectiveUserData", i]]} if {
	some i, part in input.facts.ineffectiveUserData
	[level, problem, remedy] := verdicts(object.get(part, "value", ""))[part.cause]
	message := $"{problem}. {remedy}"
}

verdicts(value) := {
	"content-type": [
		"warning",
		$`This part has a NodeConfig, but its type is "{value}": nodeadm ignores it`,
		"Write Content-Type: application/node.eks.aws.",
	],
	"no-blank-line": [
		"error",
		"No blank line parts the NodeConfig from the headers: nodeadm takes it for more headers",
		"Add one above this line.",
	],
	"unclosed": [
		"warning",
		"The user data ends without its closing boundary: nodeadm refuses it, unless another tool adds one",
		"End it with the boundary between -- and --.",
	],
	"later-document": [
		"warning",
		"This NodeConfig follows another in the same part: nodeadm reads only the first",
		"Merge them, or give each its own MIME part.",
	],
	"no-nodeadm": [
		"warning",
		$"The image of the family {value} has no nodeadm: nothing reads this NodeConfig",
		"Use Amazon Linux 2023, or that image's own format.",
	],
	"no-bootstrap-script": [
		"warning",
		$"On the image of the family {value}, /etc/eks/bootstrap.sh only fails: its options never reach the kubelet",
		"Give them in a NodeConfig.",
	],
	"not-node-config": [
		"error",
		"On Amazon Linux 2023 overrideBootstrapCommand is a NodeConfig: eksctl refuses a script, as for bootstrap.sh",
		"Write a NodeConfig, and move other commands to preBootstrapCommands.",
	],
}
