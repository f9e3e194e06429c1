package model

import "strings"

// IsManifest reports whether the kubelet runs the launch as the component's own static pod.
// A second etcd or scheduler that is meant to run has a file of another name.
func (l *Launch) IsManifest() bool {
	return l.Launcher == ByPod && l.From.IsManifest() && strings.HasPrefix(l.From.Name, string(l.Component)+".") && !l.Dormant
}
