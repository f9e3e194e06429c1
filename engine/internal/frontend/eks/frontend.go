// Package eks is the front end for the nodes of Amazon EKS, where only the kubelet can be configured.
//
// A node's image has one of two programs that start the kubelet: nodeadm, which reads NodeConfig documents, or
// bootstrap.sh. Each NodeConfig and each run of that script gives a start: a [model.Launch] of the component eks that
// holds the user's flags and fields. What encloses a start takes it and merges it with its own settings, as MIME user
// data, eksctl and Karpenter do. Planning turns the starts that nothing took into nodes of their own.
package eks

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
)

// FrontEnd reads nodeadm, bootstrap.sh, eksctl and Karpenter. It comes first, to take user data for nodeadm whatever its first line looks like.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words:    []string{nodeConfigGroup, eksctlGroup, nodeClassGroup, bootstrapPath},
		Groups:   []string{nodeConfigGroup + "/", eksctlGroup + "/", nodeClassGroup + "/"},
		Nested:   []string{nodeConfigGroup, eksctlGroup + "/", nodeClassGroup + "/v", "amiSelectorTerms", "amiFamily"},
		Commands: []string{bootstrapPath, extraArgsOption},
	},
	Takes:    isMultipart,
	ReadFile: readMultipart,
	Shapes: []*frontend.Shape{
		{Match: isNodeConfig, Read: readNodeConfig, ReadNested: readNodeConfig, LooksOurs: mayHideKubelet},
		{Match: isClusterConfig, Read: readClusterConfig, ReadNested: readClusterConfig, LooksOurs: mayHideKubelet},
		{Match: isNodeClass, Read: readNodeClass, ReadNested: readNodeClass, LooksOurs: mayHideKubelet},
		{Match: isNodePool, Read: readNodePool, ReadNested: readNodePool, LooksOurs: namesKubelet, Use: frontend.General},
	},
	ReadOther:  readStack,
	ReadInner:  readChartValues,
	ReadScript: readScript,
	Plan:       plan,
}

// mayHideKubelet accepts any broken document, but a template only if it has to do with the kubelet.
func mayHideKubelet(h frontend.Header, content string) bool {
	statements, _ := placeholder.ControlFlow(source.Plain(content))
	return statements == 0 || namesKubelet(h, content)
}

func namesKubelet(_ frontend.Header, content string) bool {
	return strings.Contains(content, "kubelet")
}
