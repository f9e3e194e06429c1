package kubeadm

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
)

// kubeletFiles are those that the phase kubelet-start of kubeadm init and kubeadm join writes.
// Source: kubeadm init phase kubelet-start --help.
var kubeletFiles = []string{"/var/lib/kubelet/config.yaml", "/var/lib/kubelet/kubeadm-flags.env"}

// overwritten returns the files that a command writes anew, if it is kubeadm init or kubeadm join.
func overwritten(words []source.Text) (installs []string, by string) {
	if words, _ = command.Unwrap(words, nil); len(words) < 2 || path.Base(words[0].String()) != "kubeadm" {
		return nil, ""
	}
	verb := words[1].String()
	leavesThem := func(word source.Text) bool {
		s := word.String()
		return s == "phase" || s == "--help" || strings.HasPrefix(s, "--dry-run") || strings.Contains(s, "kubelet-start") || strings.Contains(s, kubeletFiles[0])
	}
	if verb != "init" && verb != "join" || slices.ContainsFunc(words, leavesThem) {
		return nil, ""
	}
	return kubeletFiles, "kubeadm " + verb
}
