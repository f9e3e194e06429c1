// Package named reads the values that are known only by their names, because the role or module that takes them is not in the tree.
package named

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Flags tells from a name such as kubelet_custom_flags whose flags a variable holds. The function writes its value with one flag a line.
func Flags(name string) (catalog.Component, func(*eval.Run, eval.Value) source.Text) {
	rest := strings.ToLower(name)
	for _, prefix := range []string{"kubernetes_", "k8s_", "kube_", "kubeadm_"} {
		rest = strings.TrimPrefix(rest, prefix)
	}
	holds := flagLines
	subject, found := strings.CutSuffix(rest, "_feature_gates")
	if found {
		holds = gateLine
	}
	for _, suffix := range []string{"_args", "_flags", "_opts", "_options"} {
		if !found {
			subject, found = strings.CutSuffix(rest, suffix)
		}
	}
	subject = strings.TrimSuffix(strings.TrimSuffix(subject, "_extra"), "_custom")
	if subject == "controller" {
		subject = "controller_manager"
	}
	component, byAlias := naming.Guess(strings.Split(subject, "_")...)
	// Only a prefix makes an alias Kubernetes' own, and k8s_proxy_args may still be about an HTTP proxy.
	hasPrefix := rest != strings.ToLower(name) && (subject != "proxy" || strings.HasPrefix(name, "kube_"))
	isNamed := subject == string(component) || byAlias && hasPrefix
	if !found || !isNamed || !signs.IsKubernetes(component) {
		return "", nil
	}
	return component, holds
}

// flagLines writes a string, a list of flags or a map of flags to values with one flag a line.
func flagLines(r *eval.Run, v eval.Value) source.Text {
	var lines []eval.Value
	for _, entry := range v.Map.Entries() {
		dashes := source.Plain("--")
		if strings.HasPrefix(entry.Key.String(), "-") {
			dashes = source.Text{}
		}
		if entry.Value.Kind < eval.List && entry.Value.Kind != eval.Null {
			lines = append(lines, eval.NewString(r.Concat(dashes, entry.Key.Text, source.Plain("="), entry.Value.Text)))
		}
	}
	for _, item := range append(slices.Clone(v.Items()), v) {
		if item.Kind == eval.String && strings.HasPrefix(item.String(), "-") {
			lines = append(lines, eval.NewString(r.Replace(item.Text, " --", "\n--", -1)))
		}
	}
	return r.Join(lines, source.Plain("\n"))
}

func gateLine(r *eval.Run, v eval.Value) source.Text {
	gates := slices.Clone(v.Items())
	for _, entry := range v.Map.Entries() {
		gates = append(gates, eval.NewString(r.Concat(entry.Key.Text, source.Plain("="), entry.Value.Text)))
	}
	if len(gates) == 0 || slices.ContainsFunc(gates, func(gate eval.Value) bool { return gate.Kind >= eval.List }) {
		return source.Text{}
	}
	return r.Concat(source.Plain("--feature-gates="), r.Join(gates, source.Plain(",")))
}
