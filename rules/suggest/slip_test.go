package suggest_test

import (
	"slices"
	"testing"

	"github.com/kubevet/kubevet/rules/suggest"
)

func TestIsSlip(t *testing.T) {
	isWord := func(word string) bool {
		return slices.Contains([]string{"pod", "pods", "port", "post", "enabled"}, word)
	}
	for want, pairs := range map[bool][][2]string{
		true: {
			{"nodeip", "node-ip"}, {"max_pods", "max-pods"}, {"maxpods", "maxPods"}, {"TlsCertFile", "tlsCertFile"},
			{"max-podz", "max-pods"}, {"max-pod", "max-pods"}, {"leader-elcet", "leader-elect"}, {"root-dri", "root-dir"},
			{"ContextualLoging", "ContextualLogging"}, {"hostname-overrride", "hostname-override"},
		},
		false: {
			{"no-anonymous-auth", "anonymous-auth"}, {"anonymous-auth", "no-anonymous-auth"}, {"fail-swap-off", "fail-swap-on"},
			{"fail-swap-no", "fail-swap-on"}, {"tls-max-version", "tls-min-version"}, {"insecure-port", "secure-port"},
			{"unprofiling", "profiling"}, {"async-frequency", "sync-frequency"}, {"disable-server", "enable-server"},
			{"node-id", "node-ip"}, {"mask-size-ipv6", "mask-size-ipv4"}, {"max-size-mb", "max-size-kb"}, {"timeout-s", "timeout"},
			{"healthz-post", "healthz-port"}, {"enabled-server", "enable-server"}, {"OpenAPIV2", "OpenAPIV3"}, {"CPUManager2", "CPUManager"},
			{"leadr-elcet", "leader-elect"}, {"eviction-soft", "eviction-hard"},
		},
	} {
		for _, pair := range pairs {
			if got := suggest.IsSlip(pair[0], pair[1], isWord); got != want {
				t.Errorf("IsSlip(%s, %s) = %t", pair[0], pair[1], got)
			}
		}
	}
}
